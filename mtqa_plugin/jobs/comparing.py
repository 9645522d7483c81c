"""Comparing the segments of all the files of a run, before any is checked."""

from bisect import bisect_right
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from itertools import count, groupby
from pathlib import Path

from mtqa_plugin.checks.running import Checks
from mtqa_plugin.engine.intake import narrowed
from mtqa_plugin.engine.settings import Settings
from mtqa_plugin.engine.store import Store
from mtqa_plugin.jobs.plan import Job
from mtqa_plugin.jobs.reading import JobReader
from mtqa_plugin.segment import Finding

Compared = dict[tuple[Path, Hashable], Iterable[tuple[int, Finding]]]


def compare_jobs(jobs: Sequence[Job], reading: JobReader, checks: Checks, settings: Settings) -> Compared:
    """The findings of each file that could be read, by its path and version."""
    if len(jobs) < 2 or not checks.span_files:
        return {}  # A lone file is compared as it is checked.
    store, positions = Store(), count()
    starts: list[int] = []
    versions: dict[int, tuple[Path, Hashable]] = {}
    has_clear_names = len({job.name for job in jobs}) == len(jobs)
    with checks.compare(spanning=True) as comparisons:
        for number, job in enumerate(jobs):
            starts.append(next(positions) + 1)
            comparisons.begin((job.name if has_clear_names else job.path).as_posix())
            with suppress(Exception):  # A faulty file is reported when its turn comes.
                if job.path.is_file():
                    version, document = reading.open(job)
                    for segment in narrowed(document.segments(), settings):
                        comparisons.add(next(positions), segment)
                    versions[number] = job.path, version
        by_file = groupby(comparisons.findings(), lambda found: bisect_right(starts, found[0]) - 1)
        kept = {
            number: store.keep((position - starts[number], finding) for position, finding in found)
            for number, found in by_file
        }
    return {version: kept.get(number, ()) for number, version in versions.items()}
