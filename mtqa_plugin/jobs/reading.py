"""The segments of each job as the check sees them: narrowed as asked, and with their references."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mtqa_plugin.engine.intake import narrowed, require_references
from mtqa_plugin.engine.scorer import Scorer
from mtqa_plugin.engine.settings import Settings, StrPath
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.files import version_of
from mtqa_plugin.formats import open_document
from mtqa_plugin.formats.document import Document
from mtqa_plugin.jobs.plan import Job
from mtqa_plugin.language.codes import LanguagePair
from mtqa_plugin.segment import Segment

if TYPE_CHECKING:
    from mtqa_plugin.jobs.references import ByLine, BySource

# Counting segments for the progress bar reads the file once more. Past this size, only a slow model does it.
COUNTED_BYTES = 5_000_000


class JobReader:
    def __init__(self, settings: Settings, scorer: Scorer, jobs: Sequence[Job], reference: StrPath | None):
        self._settings, self._scorer, self._jobs = settings, scorer, jobs
        self._options = settings.read_options
        self._last: tuple[Job, tuple[int, int], Document] | None = None
        self._reference = Path(reference) if reference else None
        self._references: BySource | ByLine | None = None
        self.remarks: list[str] = []  # On how the references were read.
        if self._reference and not self._reference.is_dir():
            self._load_references(self._reference)

    def close(self) -> None:
        if self._references:
            self._references.close()

    def open(self, job: Job) -> tuple[tuple[int, int], Document]:
        """The document, with the version of the file from before it was opened."""
        if not self._last or self._last[0] != job:
            self._last = job, version_of(job.path), open_document(job.path, self._options)
        return self._last[1:]

    def language_pairs(self) -> Iterator[LanguagePair]:
        """Each pair once, read as far as the caller asks. A faulty file is reported when its turn comes."""
        seen = set()
        for job in self._jobs:
            with suppress(MtqaError, OSError):
                for segment in self.open(job)[1].segments() if job.path.is_file() else ():
                    pair = segment.source_language, segment.target_language
                    if not segment.skip and pair not in seen:
                        seen.add(pair)
                        yield pair

    def segments(self, job: Job, document: Document) -> Iterator[Segment]:
        if self._reference and self._reference.is_dir():
            self._load_references(self._reference / job.name)
        if self._references:
            self._references.require_fit(document, job.path, only_job=len(self._jobs) == 1)
            return narrowed(self._references.attach(document), self._settings)
        require_references(self._scorer, document.segments())
        return narrowed(document.segments(), self._settings)

    def count(self, job: Job) -> int | None:
        chosen = self._scorer.chosen
        is_quick = not self._scorer.has_model or (chosen and not chosen.measurer.needs_encoder)
        if is_quick and job.path.stat().st_size > COUNTED_BYTES:
            return None
        return sum(1 for _ in self.open(job)[1].segments())

    def _load_references(self, path: Path) -> None:
        from mtqa_plugin.jobs.references import load_references

        self.close()
        self._references = None
        self._references = load_references(path, self._options)
        self.remarks += [f"Reference {remark}." for remark in self._references.remarks]
