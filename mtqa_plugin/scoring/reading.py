"""Reading a source, a reference or a system's output, from any kind of file."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.files import read_text
from mtqa_plugin.formats import FORMATS, conllu, open_document, sgml
from mtqa_plugin.formats.document import ReadOptions, refuse_long_segment
from mtqa_plugin.formats.lines import split_lines
from mtqa_plugin.language.codes import name_of, primary
from mtqa_plugin.reports.labels import counted

if TYPE_CHECKING:
    from mtqa_plugin.terms import Requirement

_TERM_START = re.compile(r"<term\s+[\w-]+\s*=")
_BILINGUAL_STARTS = ("<?xml", "<xliff", "<tmx")


class TextUnit(NamedTuple):
    text: str
    line: int | None
    id: str = ""
    source: str | None = None  # Only in a bilingual file.
    terms: tuple["Requirement", ...] = ()  # From <term> tags, with their places in `text`.
    tags: tuple[str, ...] | None = None  # Parts of speech, only in CoNLL-U.


@dataclass(frozen=True)
class TextFile:
    path: Path
    units: list[TextUnit]
    kind: str  # "lines", "sgml", "conllu" or "bilingual".
    source_language: str = ""
    target_language: str = ""


def read_text_file(path: Path, options: ReadOptions, remarks: list[str]) -> TextFile:
    """What was guessed or passed over is added to `remarks`."""
    if path.suffix.lower() in FORMATS.keys() - {".txt"}:
        return _read_bilingual(path, options, remarks)
    guessed: list[str] = []  # Not true of XML, which declares its encoding.
    text = read_text(path, options.encoding, guessed)
    if unicodedata.is_normalized("NFD", text):
        # Some programs save accents apart from their letters; no such word would match the other files'.
        text = unicodedata.normalize("NFC", text)
    if path.suffix.lower() == ".conllu":
        sentences = conllu.read_sentences(split_lines(text), path)
        side = TextFile(path, [TextUnit(s.text, s.line, tags=s.tags) for s in sentences], "conllu")
    elif sgml.is_sgml(text):
        side = _read_sgml(text, path)
    elif text.lstrip().startswith(_BILINGUAL_STARTS):
        return _read_bilingual(path, options, remarks)
    else:
        side = TextFile(
            path, [_tagged(line, path, n) for n, line in enumerate(split_lines(text), 1)], "lines"
        )
    remarks += guessed
    for unit in side.units:
        refuse_long_segment([unit.text], path, unit.line)
    return side


def _tagged(text: str, path: Path, line: int, name: str = "") -> TextUnit:
    if "<term" not in text:
        return TextUnit(text, line, name)
    from mtqa_plugin.terms.tags import parse_tags

    plain, terms = parse_tags(text)
    if len(terms) < len(_TERM_START.findall(text)):
        raise MtqaError("a <term> tag is not closed, or lacks quotes around a value", path, line)
    return TextUnit(plain, line, name, terms=tuple(terms))


def _read_sgml(text: str, path: Path) -> TextFile:
    entries = list(sgml.read_entries(text, path))
    units = [_tagged(" ".join(sgml.unescape(e.markup).split()), path, e.line, e.name) for e in entries]
    languages = (entries[0].source_language, entries[0].target_language) if entries else ()
    return TextFile(path, units, "sgml", *languages)


def _read_bilingual(path: Path, options: ReadOptions, remarks: list[str]) -> TextFile:
    document, units, pairs = open_document(path, options), [], {}
    for segment in document.segments():
        target, source = (unicodedata.normalize("NFC", text) for text in (segment.target, segment.source))
        units.append(TextUnit(target, segment.line, segment.id, source))
        if target.strip() and segment.target_language:
            pairs[primary(segment.target_language)] = segment.source_language, segment.target_language
    if len(pairs) > 1:
        raise MtqaError(f"has translations into {', '.join(map(name_of, pairs))}; give --target-lang", path)
    remarks += document.remarks_about(path)
    return TextFile(path, units, "bilingual", *next(iter(pairs.values()), ()))


def accent_note(side: TextFile) -> str | None:
    """A warning if only some accents are stored apart from their letters. Such a file is not normalised."""
    lines = [unit.line for unit in side.units if not unicodedata.is_normalized("NFC", unit.text)]
    if not lines:
        return None
    return (
        f"{side.path} stores accents apart from their letters in {counted(len(lines), 'segment')}, first on "
        f"line {lines[0]}; as in sacrebleu, such a word does not match its composed form."
    )


def distinct_names(paths: Sequence[Path]) -> Iterator[str]:
    """Each file's name, or its whole path where that is needed to tell files apart."""
    names = [path.name for path in paths]
    for place, path in enumerate(paths):
        name = path.name if len({p for p in paths if p.name == names[place]}) == 1 else str(path)
        repeat = paths[:place].count(path)
        yield f"{name} ({repeat + 1})" if repeat else name
