"""Writing one job's result, and going on to the next job when one fails."""

import filecmp
import shutil
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeVar

from mtqa_plugin import guard, stamps
from mtqa_plugin.archive import content_of
from mtqa_plugin.engine.workers import FatalError
from mtqa_plugin.errors import MtqaError, as_failure
from mtqa_plugin.files import version_of
from mtqa_plugin.formats.document import Source
from mtqa_plugin.jobs.plan import Job

T = TypeVar("T")


@contextmanager
def write_result(job: Job, version: tuple[int, int], annotated: bool = True) -> Iterator[BinaryIO]:
    """Open the job's output. It is refused if the input has changed since `version`, when it was read."""
    assert job.output
    adds_nothing = partial(_adds_nothing_to, job.path)
    with guard.write_copy(job.output, job.path, annotated=annotated, holds_no_work=adds_nothing) as out:
        yield out
        if version_of(job.path) != version:
            raise MtqaError("the file changed while mtqa was reading it; run again", job.path)


def refuse_to_replace_edits(job: Job) -> None:
    """Refuse before the check if the output holds edits, as when a person post-edits mtqa's copy."""
    adds_nothing = partial(_adds_nothing_to, job.path)
    if job.output and job.output != job.path and not guard.may_replace(job.output, "copy", adds_nothing):
        raise guard.refusal(job.output, "check it with --in-place, ")


def _adds_nothing_to(original: Path, copy: Path) -> bool:
    """Whether the two differ in nothing but mtqa's notes and scores, so that no work is lost with `copy`."""
    if filecmp.cmp(original, copy, shallow=False):
        return True
    with copy.open("rb") as stream:
        if stamps.state(stream, copy, "copy") == "broken":
            return False
    try:
        return _without_notes(original) == _without_notes(copy)
    except MtqaError:
        return False


def _without_notes(path: Path) -> Hashable:
    from mtqa_plugin.formats.cleaning import cleaned  # A first run, and most later ones, never need it.

    with cleaned(Source.of(path)) as cleaning:
        return content_of(cleaning.stream, path)


def copy_companion(job: Job) -> None:
    with write_result(job, version_of(job.path), annotated=False) as out, job.path.open("rb") as original:
        shutil.copyfileobj(original, out)


def do_each(jobs: Iterable[Job], do: Callable[[Job], T], failures: list[MtqaError]) -> list[T]:
    """The results of the jobs that succeed. The others add a line to `failures`."""
    results = []
    for job in jobs:
        try:
            if job.path.exists() and not job.path.is_file():
                raise MtqaError("this is not a regular file; `-` reads a pipe", job.path)
            version_of(job.path)
            if job.output:
                guard.require_writable(job.output)
                guard.sweep(job.output)
            results.append(do(job))
        except FatalError:
            raise
        except Exception as error:
            failures.append(as_failure(error, job.path))
    return results
