"""Reference translations from a translated file, a translation memory or plain text."""

import sqlite3
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from mtqa_plugin.engine.fingerprint import digest
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import FORMATS, open_document
from mtqa_plugin.formats.document import Document, ReadOptions
from mtqa_plugin.formats.lines import read_lines
from mtqa_plugin.jobs.shifts import SAMPLE, are_unrelated, find_shift
from mtqa_plugin.language.codes import normalise, primary
from mtqa_plugin.segment import Segment


def load_references(path: Path, options: ReadOptions) -> "BySource | ByLine":
    bilingual = path.suffix.lower() in {*FORMATS, ".xml"} - {".txt"}
    return BySource(path, options) if bilingual else ByLine(path, options.encoding)


class BySource:
    """A bilingual file. A reference goes only to a segment with the very same source, so none can shift."""

    def __init__(self, path: Path, options: ReadOptions):
        self.path = path
        document = open_document(path, options)
        self.is_memory = path.suffix.lower() == ".tmx"
        self._database = sqlite3.connect("")  # On disk once it outgrows a few megabytes.
        self._database.execute(
            "CREATE TABLE units (source BLOB, language, id, turn INTEGER, text, "
            "PRIMARY KEY (source, language, id, turn)) WITHOUT ROWID"
        )
        units = (
            (source_key(unit), normalise(unit.target_language), unit_name(unit), turn, unit.target)
            for turn, unit in enumerate(document.segments())
            if unit.source.strip()
        )
        self._database.executemany("INSERT INTO units VALUES (?, ?, ?, ?, ?)", units)
        self.remarks = document.remarks_about(path)

    def close(self) -> None:
        self._database.close()

    def require_fit(self, document: Document, job: Path, only_job: bool) -> None:
        """Refuse a translated file that lacks most of the job, or a memory that lacks all of the only job."""
        found = total = 0
        for segment in document.segments():
            if not segment.skip:
                total += 1
                found += self._find(segment) is not None
                if found and self.is_memory:
                    return
        if total and not found and (only_job or not self.is_memory):
            raise MtqaError(
                f"no source text of {job} is here with a translation into its language", self.path
            )
        if 2 * found < total and not self.is_memory:
            message = f"does not line up with {job}: it has only {found:,} of its {total:,} source texts"
            raise MtqaError(message, self.path)

    def attach(self, document: Document) -> Iterator[Segment]:
        for segment in document.segments():
            yield segment if segment.skip else with_reference(segment, self._find(segment) or "")

    def _find(self, segment: Segment) -> str | None:
        """The translation of the same source. That of the same unit wins, then that of the same region."""
        key = source_key(segment), normalise(segment.target_language), unit_name(segment)
        conditions = ("source = ?", "language = ?", "id = ?")
        found = None
        for length in (3, 2, 1):
            query = f"SELECT text FROM units WHERE {' AND '.join(conditions[:length])} LIMIT 8"
            for (text,) in self._database.execute(query, key[:length]):
                if text.strip():
                    return text
                found = ""
        return found


class ByLine:
    """Plain text with a line for every segment, or for every segment that has a translation to check."""

    def __init__(self, path: Path, encoding: str | None = None):
        self.path = path
        self.remarks: list[str] = []
        self._lines = read_lines(path, encoding, self.remarks)
        self._counts_skipped = True

    def close(self) -> None:
        self._lines = []

    def require_fit(self, document: Document, job: Path, only_job: bool) -> None:
        total = checked = 0
        languages = set()
        for segment in document.segments():
            total, checked = total + 1, checked + (not segment.skip)
            languages.add(segment.target_language)
        if len(languages) > 1:
            raise MtqaError(f"plain text can serve only one language of {job}; give --target-lang", self.path)
        while len(self._lines) not in (total, checked) and self._lines and not self._lines[-1].strip():
            self._lines.pop()
        if len(self._lines) not in (total, checked):
            count = f"{total:,} segments" + (f", {checked:,} of them to check" if checked != total else "")
            raise MtqaError(f"has {len(self._lines):,} lines, but {job} has {count}", self.path)
        self._counts_skipped = len(self._lines) == total
        if shift := find_shift(self._targets(document), self._lines):
            line, distance = shift
            message = f"does not line up with {job}: the translation that belongs here is on line"
            raise MtqaError(f"{message} {line + distance}", self.path, line)
        if are_unrelated(list(islice(self._targets(document), SAMPLE)), self._lines):
            raise MtqaError(f"does not line up with {job}: its lines are unlike the translations", self.path)

    def _targets(self, document: Document) -> Iterator[str]:
        return (segment.target for segment in document.segments() if self._counts_skipped or not segment.skip)

    def attach(self, document: Document) -> Iterator[Segment]:
        lines = iter(self._lines)
        for segment in document.segments():
            yield (
                segment if segment.skip and not self._counts_skipped else with_reference(segment, next(lines))
            )


def with_reference(segment: Segment, text: str) -> Segment:
    return replace(segment, reference=text.strip()) if text.strip() else segment


def source_key(segment: Segment) -> bytes:
    text = " ".join(unicodedata.normalize("NFC", segment.source).split())
    return digest(primary(segment.target_language), text)


def unit_name(segment: Segment) -> str:
    return f"{segment.part}\n{segment.id}"
