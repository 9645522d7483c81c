"""One run of the check over files: read each, have it assessed, write it, report."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from mtqa_plugin.engine.checker import Assessor
from mtqa_plugin.engine.progress import Progress, no_progress
from mtqa_plugin.engine.settings import StrPath
from mtqa_plugin.engine.store import Store
from mtqa_plugin.errors import MtqaError, as_failure
from mtqa_plugin.formats import FORMATS, open_document
from mtqa_plugin.formats.document import WriteOptions
from mtqa_plugin.guard import guarded
from mtqa_plugin.jobs.comparing import Compared, compare_jobs
from mtqa_plugin.jobs.dismissals import file_beside, read_dismissals, with_code
from mtqa_plugin.jobs.notices import Notices, passed_over
from mtqa_plugin.jobs.outputs import copy_companion, do_each, refuse_to_replace_edits, write_result
from mtqa_plugin.jobs.plan import Job, JobPlan, plan
from mtqa_plugin.jobs.reading import JobReader
from mtqa_plugin.jobs.scanning import files_in
from mtqa_plugin.reports import check_report_path, write_report
from mtqa_plugin.reports.results import FileResult, RunResult


class Run:
    """Checks the planned files, and gathers their results and notices. Use a new one for each `check`."""

    def __init__(self, assessor: Assessor, progress: Progress = no_progress):
        self.settings, self.scorer = assessor.settings, assessor.scorer
        self._assessor, self._progress = assessor, progress
        self._results = Store()
        self._compared: Compared = {}
        self._notices = Notices(self.settings, self.scorer)

    def check(
        self, planned: JobPlan, reference: StrPath | None = None, reports: Sequence[Path] = ()
    ) -> RunResult:
        for report in reports:
            check_report_path(report)
        with guarded((job.path for job in planned.jobs), reports):
            return self._check_all(planned, reference, reports)

    def _check_all(self, planned: JobPlan, reference: StrPath | None, reports: Sequence[Path]) -> RunResult:
        failures = list(planned.failures)
        with closing(JobReader(self.settings, self.scorer, planned.jobs, reference)) as reading:
            if self.scorer.termbases:
                self.scorer.termbases.require_use(reading.language_pairs())
            self._compared = compare_jobs(planned.jobs, reading, self.scorer.checks, self.settings)
            files = do_each(planned.jobs, lambda job: self._check_job(job, reading), failures)
        do_each(planned.companions if files else (), copy_companion, failures)
        notices = [*self._notices.sentences(bool(reference)), self._assessor.measuring.cache.problem]
        notices += [*reading.remarks, passed_over(planned.passed_over)]
        run = RunResult(files, failures, list(filter(None, notices)), (), self._notices.uncalibrated())
        return write_reports(under_aliases(run, planned.aliases), reports if files else ())

    def plan(
        self,
        inputs: Sequence[StrPath],
        output: StrPath | None,
        in_place: bool,
        reference: StrPath | None,
        also_written: Sequence[Path],
    ) -> JobPlan:
        """Where results go, such that nothing which the check reads is written over."""
        beside = (path for each in inputs if Path(each).is_file() for path in self._read_with(Path(each)))
        also_read = [*self.files_read(reference), *beside]
        return plan(inputs, output, in_place, also_read=also_read, also_written=also_written)

    def files_read(self, reference: StrPath | None) -> list[Path]:
        """The files that a check reads besides its jobs."""
        settings = self.settings
        named = (reference, settings.model, settings.baseline, *settings.files, *self.scorer.termbases.paths)
        paths = settings.option_files + [Path(each) for each in named if isinstance(each, str | PathLike)]
        references = files_in(Path(reference), None, []) if reference and Path(reference).is_dir() else ()
        return [*(path for path in paths if path.is_file()), *references]

    def _read_with(self, job: Path) -> Iterator[Path]:
        """A job's dismissals and, for line-aligned text, its source."""
        yield file_beside(job)
        if job.suffix.lower() not in FORMATS.keys() - {".txt"}:
            with suppress(MtqaError):
                yield from getattr(open_document(job, self.settings.read_options), "inputs", ())

    def _check_job(self, job: Job, reading: JobReader) -> FileResult:
        version, document = reading.open(job)
        refuse_to_replace_edits(job)
        segments = reading.segments(job, document)
        dismissals = read_dismissals(job.path)
        with self._progress(str(job.name), lambda: reading.count(job)) as advance:
            assessments, dismissed = self._assessor.assess(
                segments,
                dismissals,
                self._results,
                advance,
                self._notices.count,
                compared=self._compared.get((job.path, version)),
            )
        self._notices.bare_dismissals += dismissals.without_code
        if job.output:
            with write_result(job, version) as out:
                document.annotate(out, map(with_code, assessments), WriteOptions(its=self.settings.its))
        return FileResult(job.path, assessments, job.output, dismissed, tuple(document.remarks()))


def under_aliases(run: RunResult, aliases: Mapping[Any, Path]) -> RunResult:
    files = [
        replace(file, path=aliases.get(file.path, file.path), output=aliases.get(file.output, file.output))
        for file in run.files
    ]
    return replace(run, files=files, failures=[failure.renamed(aliases) for failure in run.failures])


def write_reports(run: RunResult, paths: Sequence[Path]) -> RunResult:
    written, failures = [], list(run.failures)
    for path in paths:
        try:
            write_report(path, run)
            written.append(path)
        except Exception as error:
            failures.append(as_failure(error, path))
    return replace(run, reports=written, failures=failures)
