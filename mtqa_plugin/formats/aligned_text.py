"""Line-aligned text as a Document: job.sk.txt beside job.en.txt. A note follows its line after a tab."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import BinaryIO, NamedTuple

from mtqa_plugin import files
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.document import NOTE_PREFIX, Document, ReadOptions, Remark, Source, WriteOptions
from mtqa_plugin.formats.flat import EncodedText, make_segment, paired, read_whole
from mtqa_plugin.formats.lines import LINE_END, read_lines, split_lines
from mtqa_plugin.language.codes import best_matches, recognise, same_language
from mtqa_plugin.segment import Assessment, Comment, Segment

_NAME = re.compile(
    r"((?:.*?[._-])??)([a-z]{2}(?:[-_](?:[A-Z]{2}|[A-Z][a-z]{3}))?|source|src|target|tgt)((?i:\.txt)?)"
)
_SOURCE_NAMES = {"target": "source", "tgt": "src"}
_NOTE = re.compile(rf"\t({NOTE_PREFIX}[^\r\n]*\[#[0-9a-f-]+\][^\r\n]*)")


class SideName(NamedTuple):
    """A file name that says which side it holds."""

    before: str
    side: str  # A language code, or a word such as "target".
    after: str


def parse_name(path: Path) -> SideName | None:
    found = _NAME.fullmatch(path.name)
    is_side = found and (found[2] in (*_SOURCE_NAMES, *_SOURCE_NAMES.values()) or recognise(found[2]))
    return SideName(*found.groups()) if found and is_side else None


def partners(path: Path) -> dict[str, Path]:
    """The files beside `path` whose names differ from its own only in the side."""
    own = parse_name(path)
    if not own:
        return {}
    beside = (other for other in sorted(path.parent.iterdir()) if other.name.startswith(own.before))
    named = ((parse_name(other), other) for other in beside if other.name != path.name)
    return {name.side: other for name, other in named if name and name._replace(side=own.side) == own}


def find_source(path: Path, options: ReadOptions) -> tuple[Path, dict[str, str]]:
    """The file that `path` translates, and the languages that the two names give."""
    own, beside, wanted = parse_name(path), partners(path), options.source_language
    if own and _SOURCE_NAMES.get(own.side) in beside:
        return beside[_SOURCE_NAMES[own.side]], {}
    beside = {side: other for side, other in beside.items() if len(side.replace("_", "-").split("-")[0]) == 2}
    if not own or not beside:
        advice = "name the translation and its source alike, such as job.sk.txt beside job.en.txt"
        raise MtqaError(f"found no source for these lines; {advice}, or put a tab between them", path)
    sides = best_matches(wanted, beside) if wanted else list(beside)
    # Without a word from the user, an English file is more likely the source, given by mistake.
    in_doubt = same_language(own.side, "en") and not (wanted or options.target_language)
    if len(sides) != 1 or in_doubt:
        message = f"give the file of the translation, and choose its source among {', '.join(beside)}"
        raise MtqaError(f"{message} with --source-lang", path)
    return beside[sides[0]], {"source_language": sides[0], "target_language": own.side}


def without_note(line: str) -> str:
    return _NOTE.split(line)[0]


def open_text(source: Source, options: ReadOptions) -> Document:
    """One of a pair of files, or else a single file with a tab between source and target."""
    document = AlignedTextDocument(source, options)
    if partners(source.path):
        return document
    if document.is_xml:  # Qt's ".ts" looks like a language code.
        from mtqa_plugin.formats.xml.document import XmlDocument

        return XmlDocument(source, options)
    if not document.has_columns:
        return document
    from mtqa_plugin.formats.table import TableDocument

    return TableDocument(source, options)


class AlignedTextDocument(Document):
    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._path, self._options = source.path, options
        self._file = EncodedText(read_whole(source), self._path, options.encoding)

    @property
    def inputs(self) -> list[Path]:
        return [find_source(self._path, self._options)[0]]

    def remarks(self) -> Iterator[Remark]:
        yield from self._file.remarks
        source = find_source(self._path, self._options)[0]
        for remark in EncodedText(files.read_bytes(source), source, self._options.encoding).remarks:
            yield Remark(f"{source.name} {remark.text}")

    @property
    def is_xml(self) -> bool:
        return self._file.text.startswith("<?xml")

    @property
    def has_columns(self) -> bool:
        lines = [line for line in split_lines(self._file.text[:100_000]) if line.strip()]
        return 2 * sum("\t" in _NOTE.sub("", line) for line in lines) > len(lines)

    def segments(self) -> Iterator[Segment]:
        return (assessment.segment for assessment in self.assessments())

    def assessments(self) -> Iterator[Assessment]:
        source_path, languages = find_source(self._path, self._options)
        sources, targets = read_lines(source_path, self._options.encoding), split_lines(self._file.text)
        shared = min(len(sources), len(targets))
        if "".join(sources[shared:] + targets[shared:]).strip():
            message = f"has {len(targets):,} lines, but {source_path.name} has {len(sources):,}"
            raise MtqaError(f"{message}; `mtqa align` pairs texts that are not in step", self._path)
        for number, (source, line) in enumerate(zip(sources, targets, strict=False), 1):
            target, *remark = _NOTE.split(line)
            note, typed = self._file.split("".join(remark))
            values = {"id": str(number), "source": source, "target": target, **languages}
            comments = (Comment(typed),) if typed else ()
            segment = make_segment(values, self._options, self._path, number, comments=comments)
            yield Assessment(segment, note=note, flagged=bool(note))

    def annotate(self, out: BinaryIO, assessments: Iterable[Assessment], options: WriteOptions) -> None:
        text = self._file.text
        written = [assessment.note for _, assessment in paired(self.segments(), assessments, self._path)]
        pieces = []
        for line, end, note in zip_longest(split_lines(text), LINE_END.findall(text), written, fillvalue=""):
            target, *remark = _NOTE.split(line)
            typed = self._file.split("".join(remark)).theirs
            # A person's words are found again by the note before them, so that note cannot go.
            ours = f"{self._file.seal(note)} {typed}".strip() if note else "".join(remark) if typed else ""
            pieces += [target, ours and f"\t{ours}", end]
        self._file.write(out, "".join(pieces))

    def clean(self, out: BinaryIO) -> int:
        def strip(remark: re.Match[str]) -> str:
            typed = self._file.split(remark[1]).theirs
            return typed and f"\t{typed}"

        text, places = _NOTE.subn(strip, self._file.text)
        self.rewritten = [number for number, line in enumerate(split_lines(text), 1) if _NOTE.search(line)]
        self._file.write(out, text)
        return places
