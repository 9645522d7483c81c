"""Writing one job's result, and going on to the next job when one fails."""

import filecmp
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import zip_longest
from operator import attrgetter
from pathlib import Path
from typing import BinaryIO, TypeVar

from mtqa_plugin.engine.workers import FatalError
from mtqa_plugin.errors import MtqaError, as_failure
from mtqa_plugin.files import write_atomically
from mtqa_plugin.formats import open_document
from mtqa_plugin.formats.document import Document, ReadOptions
from mtqa_plugin.jobs.plan import Job, require_writable

T = TypeVar("T")

# A copy that keeps edits has these nanoseconds in its time of change, until someone saves it.
OUR_MARK, MILLISECOND = 123_400, 1_000_000


def version_of(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


@contextmanager
def write_result(job: Job, version: tuple[int, int]) -> Iterator[BinaryIO]:
    """`version` is from before the input was first read. Work saved since then must not be lost."""
    assert job.output
    with write_atomically(job.output) as out:
        yield out
        if version_of(job.path) != version:
            raise MtqaError("the file changed while mtqa was reading it; run again", job.path)
    if job.keeps_edits:
        with suppress(OSError):
            written = job.output.stat().st_mtime_ns
            os.utime(job.output, ns=(written, written - written % MILLISECOND + OUR_MARK))


def refuse_to_replace_edits(
    job: Job, document: Document | None = None, options: ReadOptions | None = None
) -> None:
    """People post-edit the copy where mtqa put it, and then check the original or a job of its name."""
    copy = job.output
    if not (copy and job.keeps_edits and copy.is_file()):
        return
    saved = copy.stat().st_mtime_ns
    # A disk with a coarse clock keeps no mark, and there only a newer copy is taken for edited.
    if saved % MILLISECOND == OUR_MARK or (not saved % MILLISECOND and saved <= job.path.stat().st_mtime_ns):
        return
    if filecmp.cmp(job.path, copy, shallow=False) or (
        document and options and _same_work(document, copy, options)
    ):
        return
    advice = "check it with --in-place, or move it away"
    raise MtqaError(f"has edits that {job.path} lacks, and they would be lost; {advice}", copy)


def _same_work(document: Document, copy: Path, options: ReadOptions) -> bool:
    work = attrgetter("source", "target", "target_tags", "state", "comments")
    try:
        sides = (map(work, each.segments()) for each in (document, open_document(copy, options)))
        return all(ours == theirs for ours, theirs in zip_longest(*sides))
    except MtqaError:
        return False


def copy_companion(job: Job) -> None:
    refuse_to_replace_edits(job)
    with write_result(job, version_of(job.path)) as out, job.path.open("rb") as original:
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
                require_writable(job.output)
            results.append(do(job))
        except FatalError:
            raise
        except Exception as error:
            failures.append(as_failure(error, job.path))
    return results
