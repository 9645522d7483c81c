"""What the formats without XML share: their text, and segments made of named fields."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, get_args

from mtqa_plugin import files, limits
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import notes
from mtqa_plugin.formats.document import ReadOptions, Remark, Source, file_changed, refuse_long_segment
from mtqa_plugin.formats.sizes import typed_limit
from mtqa_plugin.formats.xml.languages import side_language
from mtqa_plugin.segment import Assessment, Origin, Segment, Skip, State
from mtqa_plugin.tables.columns import yes_or_no

# The code pages that a file with our notes may have been read in when they were written.
_CODE_PAGES = (
    *(f"cp{number}" for number in (*range(1250, 1259), 850, 852, 932, 949, 950)),
    *("iso8859-2", "iso8859-15", "mac-roman", "gb18030"),
)

Edit = tuple[int, int, str]


def read_whole(source: Source) -> bytes:
    try:
        with source.open() as stream:
            if stream.seek(0, 2) > limits.MAX_FLAT_FILE_BYTES:
                size = limits.MAX_FLAT_FILE_BYTES // limits.MEBIBYTE
                raise MtqaError(f"the file is larger than {size:,} MB; split it", source.path)
            stream.seek(0)
            return stream.read()
    except OSError as error:
        raise MtqaError(f"cannot read: {error.strerror or error}", source.path) from error


class EncodedText:
    """A file's text, which goes back in the encoding that it came in."""

    def __init__(self, data: bytes, path: Path, legacy: str | None, declared: str = "") -> None:
        if declared:
            text, encoding = files.decode_as(data, declared, path), declared
        else:
            text, encoding = files.decode(data, path, legacy)
        self.text = text.removeprefix("\ufeff")
        self.remarks = list(map(Remark, files.on_guess(encoding, declared or legacy)))
        marks = (mark for mark in files.BYTE_ORDER_MARKS.items() if data.startswith(mark[0]))
        self._mark, self._encoding = next(marks, (b"", encoding))

    def split(self, comment: str) -> notes.CommentParts:
        """As `notes.split`, also for a note sealed while the file was taken for another code page."""
        if not files.is_unicode(self._encoding) and notes.is_rewritten(comment):
            raw = comment.encode(self._encoding, "replace")
            for page in _CODE_PAGES:
                with suppress(UnicodeError):
                    if (parts := notes.split(raw.decode(page))).ours:
                        return notes.CommentParts(
                            *(part.encode(page).decode(self._encoding) for part in parts)
                        )
        return notes.split(comment)

    def seal(self, note: str) -> str:
        """The sealed note, in the characters that the encoding has. Losing one later would break the seal."""
        return notes.seal("".join(map(self._spell, note))) if note.strip() else ""

    def _spell(self, character: str) -> str:
        """The character, or else the plainest form of it that an old code page has."""
        if character.encode(self._encoding, "ignore"):
            return character
        plain = '"' if character in "„“”«»" else unicodedata.normalize("NFKD", character)
        return plain.encode(self._encoding, "ignore").decode(self._encoding) or "?"

    def write(self, out: BinaryIO, text: str) -> None:
        out.write(self._mark + text.encode(self._encoding, "replace"))


def edited(text: str, edits: Iterable[Edit]) -> str:
    """`text` with each (start, end, replacement) made. The edits come in order."""
    pieces, done = [], 0
    for start, end, replacement in edits:
        pieces += [text[done:start], replacement]
        done = end
    return "".join([*pieces, text[done:]])


def paired(
    items: Iterable[Any], assessments: Iterable[Assessment], path: Path
) -> Iterator[tuple[Any, Assessment]]:
    try:
        yield from zip(items, assessments, strict=True)
    except ValueError as error:
        raise file_changed(path) from error


def make_segment(
    values: Mapping[str, str], options: ReadOptions, path: Path, line: int, **more: Any
) -> Segment:
    """A segment from the text of its fields, with `more` as it is."""
    source, target, raw_mt = values.get("source", ""), values.get("target", ""), values.get("raw_mt")
    if values.get("post_edit", "").strip():
        target, raw_mt = values["post_edit"], raw_mt or target
    refuse_long_segment((source, target), path, line)
    skip: Skip | None = None
    if (locked := values.get("locked")) and (yes_or_no(locked) or locked.strip().lower() == "locked"):
        skip = "locked"
    elif not source.strip():
        skip = "no-source"
    elif not target.strip():
        skip = "not-translated"
    source_label = options.source_language or values.get("source_language", "").strip()
    target_label = options.target_language or values.get("target_language", "").strip()
    if not (skip or source_label or target_label):
        raise MtqaError("the file names no languages; give --source-lang and --target-lang", path, line)
    return Segment(
        source,
        target,
        side_language("source", source_label, None, not skip, path, line),
        side_language("target", target_label, None, not skip, path, line),
        values["id"].strip(),
        values["reference"] if values.get("reference", "").strip() else None,
        skip=skip,
        state=_one_of(values.get("state", ""), _STATES),
        origin=_one_of(values.get("origin", ""), _ORIGINS),
        raw_mt=raw_mt or None,
        part=values.get("part", ""),
        line=line,
        limits=typed_limit(values["max_length"]) if "max_length" in values else (),
        **more,
    )


_STATES, _ORIGINS = get_args(State), get_args(Origin)


def _one_of(text: str, known: Sequence[str]) -> Any:
    text = text.strip().lower()
    return text if text in known else "unknown"
