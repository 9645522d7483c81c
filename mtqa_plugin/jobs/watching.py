"""Checking the files that are dropped into a folder."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from mtqa_plugin.engine.checker import Checker
from mtqa_plugin.engine.progress import Progress, no_progress
from mtqa_plugin.engine.settings import Settings, StrPath
from mtqa_plugin.engine.workers import FatalError
from mtqa_plugin.errors import MtqaError, as_failure
from mtqa_plugin.files import version_of
from mtqa_plugin.guard import identity
from mtqa_plugin.jobs.plan import Job, JobPlan, refuse_clashes
from mtqa_plugin.jobs.run import Run
from mtqa_plugin.jobs.scanning import files_in, holds_job
from mtqa_plugin.reports import check_report_path
from mtqa_plugin.reports.results import RunResult


class Watcher:
    def __init__(
        self,
        folder: Path,
        output: Path,
        settings: Settings,
        reference: StrPath | None = None,
        report_formats: Sequence[str] = (),
        progress: Progress = no_progress,
    ):
        self._reference, self._progress = reference, progress
        self._suffixes = [f".{name.lstrip('.')}" for name in report_formats]
        for suffix in self._suffixes:
            check_report_path(Path(f"report{suffix}"))
        self._checker = Checker(settings)
        with self._checker.assessor() as assessor:
            self._files_read = Run(assessor).files_read(reference)
        self._inbox = Inbox(folder, output, self._files_read)

    def close(self) -> None:
        self._checker.close()

    def check_arrivals(self) -> Iterator[RunResult]:
        """A run for each file. A file that fails is tried again when it changes."""
        for job in self._inbox.arrivals():
            planned, reports = JobPlan([job]), [Path(f"{job.output}{suffix}") for suffix in self._suffixes]
            try:
                refuse_clashes(planned, False, self._files_read, reports)
                with self._checker.assessor() as assessor:
                    result = Run(assessor, self._progress).check(planned, self._reference, reports)
                yield result
            except FatalError:
                raise
            except (MtqaError, OSError) as error:
                yield RunResult([], [MtqaError(f"not checked: {as_failure(error)}", job.path)])


class Inbox:
    """Finds a folder's new files by polling, because network and synced folders send no reliable events."""

    def __init__(self, folder: Path, output: Path, not_jobs: Collection[Path] = ()):
        if not folder.is_dir():
            raise MtqaError("no such folder", folder)
        if folder.resolve().is_relative_to(output.resolve()):
            raise MtqaError("results need a folder that does not hold the watched one", output)
        self._folder, self._output, self._not_jobs = folder, output, not_jobs
        self._last_seen = self._look()
        self._handled = {path: version for path, version in self._last_seen.items() if self._is_done(path)}

    def arrivals(self) -> list[Job]:
        """The new or changed files that have stayed the same since the last look, each version once."""
        seen = self._look()
        settled = [
            p for p, version in seen.items() if self._last_seen.get(p) == version != self._handled.get(p)
        ]
        self._last_seen = seen
        self._handled = {p: version for p, version in self._handled.items() if p in seen}
        self._handled |= {path: seen[path] for path in settled}
        passed_over = set(map(identity, self._not_jobs))
        return [self._job(path) for path in settled if identity(path) not in passed_over and holds_job(path)]

    def _look(self) -> dict[Path, tuple[int, int]]:
        versions = {}
        for path in files_in(self._folder, self._output, []):
            with suppress(OSError):  # Gone again, as temporary files are.
                versions[path] = version_of(path)
        return versions

    def _job(self, path: Path) -> Job:
        name = path.relative_to(self._folder)
        return Job(path, self._output / name, name)

    def _is_done(self, path: Path) -> bool:
        """Whether the result is newer than the file. A copied file keeps its mtime, so ctime counts too."""
        with suppress(OSError):
            status, result = path.stat(), self._output / path.relative_to(self._folder)
            return result.stat().st_mtime_ns >= max(status.st_mtime_ns, status.st_ctime_ns)
        return False
