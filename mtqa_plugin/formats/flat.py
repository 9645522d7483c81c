"""What the formats without XML share: their text, the names of their fields, and segments made of them."""

import codecs
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO, get_args

from mtqa_plugin import files, limits
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import notes
from mtqa_plugin.formats.document import NotBilingual, ReadOptions, Source, file_changed, refuse_long_segment
from mtqa_plugin.formats.xml.languages import settle
from mtqa_plugin.language.codes import best_matches, recognise
from mtqa_plugin.segment import Assessment, Origin, Segment, Skip, State
from mtqa_plugin.tables.sheets import column_key

# Each field, and the other names under which people and programs give it. An earlier name wins.
FIELDS = {
    "source": ("source_text", "source_segment", "src", "original", "zdroj", "zdrojový_text", "originál"),
    "target": (
        "target_text",
        "target_segment",
        "tgt",
        "trg",
        "translation",
        "preklad",
        "cieľ",
        "cieľový_text",
    ),
    "raw_mt": ("mt", "machine_translation", "mt_output", "hypothesis", "hyp", "strojový_preklad"),
    "reference": ("ref", "reference_translation"),
    "id": ("segment_id", "seg_id", "seg", "key", "no", "no.", "#"),
    "source_language": ("source_lang", "src_lang"),
    "target_language": ("target_lang", "tgt_lang", "trg_lang"),
    "state": ("status",),
    "origin": (),
    "locked": (),
    "comments": ("comment", "notes", "note", "translator_comments", "komentár", "poznámka"),
    "part": (),
}
_FIELD_OF = {name: field for field, others in FIELDS.items() for name in (field, *others)}
_NAME_AND_LANGUAGE = re.compile(r"(.+?)\s*[(\[:]\s*(.+?)\s*[)\]]?|(.+?)[\s_-]+(.+)")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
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


class Text:
    """A file's text, which goes back in the encoding that it came in."""

    def __init__(self, data: bytes, path: Path, declared: str = "") -> None:
        try:
            text, encoding = (data.decode(declared), declared) if declared else files.decode(data, path)
        except LookupError as error:
            raise MtqaError(f'the charset "{declared}" is unknown', path) from error
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise MtqaError(f"the text is not in {declared}, as the file says", path, line) from error
        self.text = text.removeprefix("\ufeff")
        self._mark, self._encoding = next(
            (mark for mark in _MARKS if data.startswith(mark[0])), (b"", encoding)
        )

    def seal(self, note: str) -> str:
        """A note as the encoding can hold it; a character lost after sealing would break the seal."""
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


class Layout:
    """Which of a table's columns, or of a JSON object's keys, holds which field."""

    def __init__(self, names: Sequence[str], path: Path, line: int) -> None:
        self._names, self._path, self._line = names, path, line
        self._columns: dict[str, int] = {}
        self._languages: dict[int, str] = {}
        keys = [column_key(name) for name in names]
        for name, field in _FIELD_OF.items():
            if keys.count(name) > 1 and field in ("source", "target"):
                raise MtqaError(f'two columns are called "{name}"', path, line)
            if name in keys:
                self._columns.setdefault(field, keys.index(name))
        if "source" not in self._columns or "target" not in self._columns:
            for column, name in enumerate(names):
                if keys[column] not in _FIELD_OF and 0 < len(name) < 60:
                    self._read_language(column, name.strip())
        if "target" not in self._columns and "raw_mt" in self._columns:
            self._columns["target"] = self._columns.pop("raw_mt")
        named = [self._columns[side] for side in ("source", "target") if side in self._columns]
        self.is_explicit = bool(named)
        if len({*named, *self._languages}) < 2:
            message = 'found no fields named "source" and "target", or after two languages'
            raise NotBilingual(message, path, line)

    def _read_language(self, column: int, name: str) -> None:
        """A name such as "Slovak", "sk-SK" or "Target (Slovak)"."""
        parts = _NAME_AND_LANGUAGE.fullmatch(name)
        field = _FIELD_OF.get(column_key(parts[1] or parts[3])) if parts else None
        if parts and field and (code := recognise(parts[2] or parts[4])):
            if field in ("source", "target", "raw_mt"):
                self._languages[column] = code
                self._columns.setdefault(field, column)
            elif field == "reference":
                self._columns.setdefault(field, column)
        elif code := recognise(name):
            self._languages[column] = code

    def resolve(self, options: ReadOptions) -> tuple[dict[str, int], dict[str, str]]:
        """The column of each field, and the languages that the columns' names give."""
        columns = dict(self._columns)
        wanted = {"source": options.source_language, "target": options.target_language}
        # The side that an option names goes first, which leaves the other column for the other side.
        for side in sorted(wanted.keys() - columns.keys(), key=lambda side: (not wanted[side], side)):
            free = {
                column: code for column, code in self._languages.items() if column not in columns.values()
            }
            matches = best_matches(wanted[side] or "", free.values()) if wanted[side] else free.values()
            fitting = [column for column, code in free.items() if code in matches]
            if not fitting or (len(fitting) > 1 and (side == "target" or wanted[side])):
                offered = ", ".join(self._names[column] for column in free)
                message = f"choose the {side} column among {offered} with --{side}-lang"
                raise MtqaError(message, self._path, self._line)
            columns[side] = fitting[0]
        return columns, {f"{side}_language": self._languages.get(columns[side], "") for side in wanted}


def make_segment(
    values: Mapping[str, str], options: ReadOptions, path: Path, line: int, **more: Any
) -> Segment:
    """A segment from the text of its FIELDS, with `more` as it is."""
    source, target = values.get("source", ""), values.get("target", "")
    refuse_long_segment((source, target), path, line)
    skip: Skip | None = None
    if values.get("locked", "").strip().lower() in ("yes", "true", "1", "x", "locked", "áno", "pravda"):
        skip = "locked"
    elif not source.strip():
        skip = "no-source"
    elif not target.strip():
        skip = "not-translated"
    source_label = options.source_language or values.get("source_language", "").strip()
    target_label = options.target_language or values.get("target_language", "").strip()
    return Segment(
        source,
        target,
        settle("source", source_label, None, not skip, path, line),
        settle("target", target_label, None, not skip, path, line),
        values["id"].strip(),
        values["reference"] if values.get("reference", "").strip() else None,
        skip=skip,
        state=_one_of(values.get("state", ""), _STATES),
        origin=_one_of(values.get("origin", ""), _ORIGINS),
        raw_mt=values.get("raw_mt") or None,
        part=values.get("part", ""),
        line=line,
        **more,
    )


_STATES, _ORIGINS = get_args(State), get_args(Origin)


def _one_of(text: str, known: Sequence[str]) -> Any:
    text = text.strip().lower()
    return text if text in known else "unknown"
