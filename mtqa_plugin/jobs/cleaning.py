"""Taking all that mtqa wrote out of files and folders, and naming what stays."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from mtqa_plugin import guard
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.files import UNFINISHED, remove_abandoned, version_of
from mtqa_plugin.formats import is_job_name
from mtqa_plugin.formats.cleaning import cleaned
from mtqa_plugin.formats.document import Source
from mtqa_plugin.formats.traces import Trace, is_whole
from mtqa_plugin.jobs.outputs import do_each, write_result
from mtqa_plugin.jobs.plan import Job, JobPlan


class Cleaned(NamedTuple):
    path: Path
    output: Path | None
    removed: int  # How many places were taken out, or would be.
    remains: Sequence[Trace]
    is_job: bool  # It was named, or has the name of a bilingual file.

    @property
    def whole(self) -> str:
        """For a file that is all mtqa's, "report" or "dismissals"; for any other, empty."""
        return next((k for k in ("report", "dismissals") if is_whole(self.remains, self.path, k)), "")

    @property
    def kept(self) -> list[Trace]:
        """What is mtqa's and could not be taken out."""
        return [trace for trace in self.remains if not trace.why]

    @property
    def unread(self) -> list[Trace]:
        return [trace for trace in self.remains if trace.why]

    @property
    def places(self) -> int:
        return self.removed + len(self.kept)


def remove_unfinished(paths: Iterable[Path]) -> None:
    """Delete what killed runs left anywhere in these folders."""
    for folder in {part.parent for path in paths if path.is_dir() for part in path.rglob(UNFINISHED)}:
        remove_abandoned(folder)


def clean_all(planned: JobPlan, force: bool = False) -> tuple[list[Cleaned], list[MtqaError]]:
    failures = list(planned.failures)
    with guard.guarded(force=force):
        return do_each(planned.jobs, clean_job, failures), failures


def clean_job(job: Job) -> Cleaned:
    """A job without an output is only counted, and a file that is clean already is not rewritten."""
    is_job = job.is_named or is_job_name(job.path)
    version = version_of(job.path)
    with cleaned(Source.of(job.path), strict=is_job) as cleaning:
        result = Cleaned(job.path, None, cleaning.removed, cleaning.remains, is_job)
        is_withheld = result.whole or (result.kept and not cleaning.was_read)
        if not job.output or is_withheld or (job.output == job.path and not cleaning.is_changed):
            return result
        with write_result(job, version, annotated=False) as out:
            shutil.copyfileobj(cleaning.stream, out)
    return result._replace(output=job.output)
