"""Taking out all that mtqa wrote."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import open_document
from mtqa_plugin.jobs.dismissals import SUFFIX
from mtqa_plugin.jobs.outputs import copy_companion, do_each, version_of, write_result
from mtqa_plugin.jobs.plan import Job, Plan
from mtqa_plugin.reports.recognising import is_report


class Cleaned(NamedTuple):
    path: Path
    output: Path | None
    places: int  # How many places held something of mtqa's.
    rewritten: Sequence[int] = ()  # The lines of notes that stayed, having been rewritten or moved.


class Discard(io.BytesIO):
    def write(self, data: Any) -> int:
        self.seek(len(data), io.SEEK_CUR)  # A zip writer reads its position back.
        return len(data)


def clean_all(planned: Plan) -> tuple[list[Cleaned], list[MtqaError]]:
    failures = list(planned.failures)
    cleaned = do_each(planned.jobs, clean_job, failures)
    theirs = [job for job in planned.companions if job.path.suffix != SUFFIX and not is_report(job.path)]
    do_each(theirs if cleaned else (), copy_companion, failures)
    return cleaned, failures


def clean_job(job: Job) -> Cleaned:
    """A job without an output is only counted, and a file that is clean already is not rewritten."""
    version, document = version_of(job.path), open_document(job.path)
    if job.output in (None, job.path):
        places = document.clean(Discard())
        if not (places and job.output):
            return Cleaned(job.path, None, places, getattr(document, "rewritten", ()))
    with write_result(job, version) as out:
        places = document.clean(out)
    return Cleaned(job.path, job.output, places, getattr(document, "rewritten", ()))
