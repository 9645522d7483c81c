"""Pairing raw machine translation with its post-edit: in two files, in one, or as lines of text."""

import pickle
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, cast

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.files import read_text
from mtqa_plugin.formats import is_text_name, open_document
from mtqa_plugin.formats.aligned_text import AlignedTextDocument, partners, without_note
from mtqa_plugin.formats.document import Document, ReadOptions
from mtqa_plugin.formats.flat import make_segment
from mtqa_plugin.formats.lines import split_lines
from mtqa_plugin.jobs.references import ByLine, source_key, unit_name
from mtqa_plugin.language.codes import normalise
from mtqa_plugin.reports.labels import counted
from mtqa_plugin.segment import Assessment, Segment

_NOT_FOR_EDITING = ("locked", "do-not-translate", "filtered")


class EditPair(NamedTuple):
    raw: Assessment  # With the note and scores that the file holds. Its target is empty if there was none.
    edited: Segment


class _Lines:
    """Line-aligned texts under any names, read as a document is. The source may be lacking."""

    def __init__(self, path: Path, source: Path | None, options: ReadOptions) -> None:
        self._remarks: list[str] = []
        targets = list(map(without_note, split_lines(read_text(path, options.encoding, self._remarks))))
        sources = [""] * len(targets)
        if source:
            sources = split_lines(read_text(source, options.encoding, self._remarks))
        for longer, other in ((sources, targets), (targets, sources)):
            while len(longer) > len(other) and not longer[-1].strip():
                longer.pop()
        if len(sources) != len(targets):
            raise MtqaError(f"has {len(sources):,} lines, but {path} has {len(targets):,}", source)
        self._path, self._options, self._texts = path, options, list(zip(sources, targets, strict=True))

    def segments(self) -> Iterator[Segment]:
        for line, (source, target) in enumerate(self._texts, 1):
            values = {"id": str(line), "source": source, "target": target}
            yield make_segment(values, self._options, self._path, line)

    def assessments(self) -> Iterator[Assessment]:
        return map(Assessment, self.segments())

    def remarks_about(self, path: Path) -> list[str]:
        return self._remarks


class Pairing:
    """Pairs the raw and the edited segments of one job, and counts those that it leaves out."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._left_out: Counter[str] = Counter()
        self._remarks: list[str] = []

    def notes(self, path: Path) -> list[str]:
        """How the files were read, and what was left out of the job at `path`."""
        counts = (+self._left_out).items()
        return self._remarks + [
            f"{path}: left out {counted(count, 'segment')} {why}" for why, count in counts
        ]

    def of_one_file(self, path: Path, advice: str) -> Iterator[EditPair]:
        document, keeps_raw = open_document(path, self._options), False
        for segment in document.segments():
            keeps_raw |= bool(segment.raw_mt)
            if segment.skip:
                continue
            # A target that still has a machine as its origin is its own raw translation.
            if not segment.raw_mt and segment.origin != "machine":
                self._left_out["without a raw translation"] += 1
                continue
            # The raw text has no tags, and nobody had confirmed it.
            bare = replace(segment, source_tags=(), target_tags=(), raw_mt=None)
            raw = replace(bare, target=segment.raw_mt or segment.target, state="unknown")
            yield EditPair(Assessment(raw), bare)
        if not keeps_raw:
            raise MtqaError(f"keeps no raw machine translation to compare with; {advice}", path)
        self._remarks += document.remarks_about(path)

    def of_two_files(self, path: Path, post_edit: Path, source: Path | None = None) -> Iterator[EditPair]:
        is_lines = source or (self._is_plain(path) and not partners(path).keys() - _sides(post_edit, path))
        document = (
            cast(Document, _Lines(path, source, self._options))
            if is_lines
            else open_document(path, self._options)
        )
        by_line = source or self._is_plain(post_edit)
        for raw, edited in (self._by_line if by_line else self._by_source)(document, path, post_edit):
            if raw.segment.skip in _NOT_FOR_EDITING:
                continue
            if edited and edited.target.strip():
                yield EditPair(raw, edited)
            elif raw.segment.target.strip():
                self._left_out["without a post-edit"] += 1
        self._remarks += document.remarks_about(path)

    def _is_plain(self, path: Path) -> bool:
        """Whether the file has a text a line, and no source beside each."""
        return is_text_name(path) and isinstance(open_document(path, self._options), AlignedTextDocument)

    def _by_line(
        self, document: Document, path: Path, post_edit: Path
    ) -> Iterator[tuple[Assessment, Segment | None]]:
        with closing(ByLine(post_edit, self._options.encoding)) as lines:
            lines.require_fit(document, path, only_job=True)
            self._remarks += lines.remarks
            for raw, found in zip(document.assessments(), lines.attach(document), strict=True):
                # Where the line is empty, a reference of the segment's own stays.
                text = "" if found.reference is raw.segment.reference else found.reference or ""
                tags = raw.segment.target_tags if text == raw.segment.target.strip() else ()
                yield raw, replace(raw.segment, target=without_note(text), target_tags=tags, state="unknown")

    def _by_source(
        self, document: Document, path: Path, post_edit: Path
    ) -> Iterator[tuple[Assessment, Segment | None]]:
        other = open_document(post_edit, self._options)
        with closing(_Edited(other.segments())) as edits:
            self._remarks += other.remarks_about(post_edit)
            found = total = 0
            for raw in document.assessments():
                edited = edits.take(raw.segment)
                if not raw.segment.skip:
                    found, total = found + (edited is not None), total + 1
                yield raw, edited
            if total and not found:
                raise MtqaError(f"no source text of {path} is here in the same languages", post_edit)
            if post_edit.suffix.lower() == ".tmx" != path.suffix.lower():
                return  # A memory holds other jobs too, and may lack much of this one.
            if 2 * found < total:
                message = f"does not line up with {path}: it has only {found:,} of its {total:,} source texts"
                raise MtqaError(message, post_edit)
            self._left_out["that only the post-edit has"] += edits.untaken()


def _sides(post_edit: Path, path: Path) -> set[str]:
    """The post-edit's name may pass for that of a source, as in job.mt.txt and job.pe.txt."""
    return {side for side, other in partners(path).items() if other.samefile(post_edit)}


class _Edited:
    """A post-edited file's segments, by their source. It moves to disk once it outgrows a few megabytes."""

    def __init__(self, segments: Iterable[Segment]) -> None:
        self._database = database = sqlite3.connect("")
        database.execute("CREATE TABLE units (source BLOB, language, name, taken, is_open, segment BLOB)")
        rows = ((*_key(each), not each.skip, pickle.dumps(each)) for each in segments)
        database.executemany("INSERT INTO units VALUES (?, ?, ?, 0, ?, ?)", rows)
        database.execute("CREATE INDEX by_unit ON units (source, language, name, taken)")
        database.execute("CREATE INDEX by_language ON units (source, language, taken)")
        database.execute("CREATE INDEX by_source ON units (source, taken)")

    def close(self) -> None:
        self._database.close()

    def take(self, raw: Segment) -> Segment | None:
        """Of several with this source, the same unit's wins, then the same regional variant's next one.

        One that was taken serves again only where none is left, as in a memory, which keeps no repeats.
        """
        key = _key(raw)
        for taken, length in ((0, 3), (0, 2), (0, 1), (1, 2), (1, 1)):
            wanted = " AND ".join(("source = ?", "language = ?", "name = ?")[:length])
            query = f"SELECT rowid, segment FROM units WHERE {wanted} AND taken = ? ORDER BY rowid LIMIT 1"
            for row, segment in self._database.execute(query, (*key[:length], taken)).fetchall():
                self._database.execute("UPDATE units SET taken = 1 WHERE rowid = ?", (row,))
                return pickle.loads(segment)
        return None

    def untaken(self) -> int:
        return self._database.execute("SELECT count(*) FROM units WHERE is_open AND NOT taken").fetchone()[0]


def _key(segment: Segment) -> tuple[bytes, str, str]:
    return source_key(segment), normalise(segment.target_language), unit_name(segment)
