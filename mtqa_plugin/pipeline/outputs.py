"""Writing one job's result, and going on to the next job when one fails."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path
from typing import BinaryIO, TypeVar

from mtqa_plugin.errors import MtqaError, as_failure
from mtqa_plugin.files import write_atomically
from mtqa_plugin.formats import open_document
from mtqa_plugin.formats.document import Document, ReadOptions
from mtqa_plugin.pipeline.jobs import DEFAULT_OUTPUT, Job, require_writable
from mtqa_plugin.pipeline.workers import FatalError

T = TypeVar("T")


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


def refuse_to_replace_edits(job: Job, document: Document, options: ReadOptions) -> None:
    """People post-edit the copy in the default folder, and may then check the original once more.

    Such a copy is newer than the input and has its sources, but other targets, states or comments.
    """
    copy = job.output
    if not copy or copy == job.path or not copy.is_relative_to(DEFAULT_OUTPUT) or not copy.is_file():
        return
    if copy.stat().st_mtime_ns <= job.path.stat().st_mtime_ns:
        return
    work, edited = attrgetter("target", "state", "comments"), False
    try:
        for ours, theirs in zip(document.segments(), open_document(copy, options).segments(), strict=False):
            if ours.source != theirs.source:
                break
            edited |= work(ours) != work(theirs)
    except MtqaError:
        return
    if edited:
        advice = "check it with --in-place, or delete it, or give -o"
        raise MtqaError(f"has edits that {job.path} lacks, and they would be lost; {advice}", copy)


def copy_companion(job: Job) -> None:
    assert job.output
    with job.path.open("rb") as original, write_atomically(job.output) as out:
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
