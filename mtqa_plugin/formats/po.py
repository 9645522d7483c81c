"""Gettext PO as a Document. A note is a translator's comment, and the scores are an extracted one."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import BinaryIO, NamedTuple

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import notes
from mtqa_plugin.formats import properties as names
from mtqa_plugin.formats.document import Document, ReadOptions, Remark, Source, WriteOptions
from mtqa_plugin.formats.flat import EncodedText, edited, make_segment, paired, read_whole
from mtqa_plugin.formats.lines import LINE_END, WHOLE_LINE
from mtqa_plugin.formats.scores import read_scores, write_scores
from mtqa_plugin.segment import GETTEXT, Assessment, Comment, Plural, Segment, State

_CHARSET = re.compile(rb'(?:"|\\n)Content-Type:[^"]*charset=([\w.:-]+)')
# What GNOME and KDE programs look up to show their translators' names.
CREDITS = {"translator-credits", "translator_credits", "Your names", "Your emails"}
_STRING = re.compile(r'(msgctxt|msgid|msgid_plural|msgstr(?:\[\d+\])?)?\s*"((?:[^"\\]++|\\.)*+)"')
_PLURAL_FORMS = re.compile(r"nplurals\s*=\s*([0-9]{1,2})\s*;\s*plural\s*=([^;]+)")
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{1,2}|[0-7]{1,3}|.)")
_ESCAPED = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_OBSOLETE = re.compile(r"#~(?<=[\r\n]..)")
_END = r"(?:\r\n?|\n|\Z)"
_TRANSLATOR_LINES = re.compile(rf"(?<![^\r\n])(?:#(?:[ \t][^\r\n]*)?{_END})+")
# Some tools wrap long comments.
_SCORES = re.compile(rf"(?<![^\r\n])#\. mtqa-scores: ([^\r\n]*{_END}(?:#\.(?: [a-z]+=\S+)+ ?{_END})*)")


@dataclass
class PoEntry:
    start: int
    line: int = 0  # Of its first keyword.
    comments_end: int = 0
    place: int | None = None  # Where our lines go: after the translator's own.
    strings: dict[str, str] = field(default_factory=dict)

    @property
    def translations(self) -> list[str]:
        return [text for keyword, text in self.strings.items() if keyword.startswith("msgstr")]

    @property
    def is_header(self) -> bool:
        return not self.strings.get("msgid") and "msgctxt" not in self.strings


def parse_entries(text: str, path: Path) -> Iterator[PoEntry]:
    """The entries in force, the header too. Obsolete ones are passed over."""
    entry, keyword = PoEntry(0), ""
    for number, found in enumerate(WHOLE_LINE.finditer(text), 1):
        line = found[0].strip()
        if not line:
            continue
        string = None if line[0] == "#" else _STRING.fullmatch(line)
        if line[0] != "#" and not (string and (string[1] or keyword)):
            raise MtqaError("this line is neither a comment nor a quoted string of a PO file", path, number)
        if keyword.startswith("msgstr") and (not string or string[1] in ("msgctxt", "msgid")):
            yield entry
            entry, keyword = PoEntry(found.start()), ""
        if keyword and not string:
            raise MtqaError("an entry has no msgstr before this comment", path, number)
        if line.startswith("#~"):
            entry = PoEntry(found.end())
            continue
        if entry.place is None and line[:2] not in ("#", "# ", "#\t"):
            entry.place = found.start()
        if string:
            if not keyword:
                entry.line, entry.comments_end = number, found.start()
            keyword = string[1] or keyword
            if string[1] in entry.strings or (keyword.startswith("msgstr") and "msgid" not in entry.strings):
                raise MtqaError(f"an entry is incomplete before this {keyword}", path, number)
            piece = _ESCAPE.sub(_unescape, string[2]) if "\\" in line else string[2]
            entry.strings[keyword] = entry.strings.get(keyword, "") + piece
    if keyword.startswith("msgstr"):
        yield entry
    elif keyword:
        raise MtqaError("the last entry has no msgstr", path, entry.line)


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    if code[0] in "01234567" or len(code) > 1:
        return chr(int(code[1:], 16) if code[0] == "x" else int(code, 8))
    return _ESCAPED.get(code, code)


class PoDocument(Document):
    format_name = "po"

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._path, self._options = source.path, options
        data = read_whole(source)
        charset = _CHARSET.search(data)
        declared = charset[1].decode() if charset else ""
        self._file = EncodedText(
            data, self._path, options.encoding, "" if declared.upper() == "CHARSET" else declared
        )

    def remarks(self) -> list[Remark]:
        return self._file.remarks

    def segments(self) -> Iterator[Segment]:
        return (assessment.segment for assessment in self.assessments())

    def assessments(self) -> Iterator[Assessment]:
        text = self._file.text
        header: dict[str, str] = {}
        number = 0
        of_file: list[names.Property] = [(names.OBSOLETE, None)] if _OBSOLETE.search(text) else []
        for entry in parse_entries(text, self._path):
            above = text[entry.start : entry.comments_end]
            if entry.is_header:
                remarks = _uncommented("".join(_TRANSLATOR_LINES.findall(above)))
                of_file.append((names.PO_HEADER, entry.translations[0]))
                of_file += [(names.PO_HEADER_COMMENTS, remarks)] if remarks else []
                header = dict(re.findall(r"^([\w-]+):[ \t]*(.*)", entry.translations[0], re.MULTILINE))
                continue
            number += 1
            for form, assessment in enumerate(self._assessments_of(entry, above, header, number)):
                if self._options.properties and (found := (*of_file, *_properties(entry, above, form))):
                    of_file.clear()
                    assessment = replace(assessment, segment=names.with_properties(assessment.segment, found))
                yield assessment

    def annotate(self, out: BinaryIO, assessments: Iterable[Assessment], options: WriteOptions) -> None:
        text = self._cleaned()[0]
        line_end = first[0] if (first := LINE_END.search(text)) else "\n"
        places = (e.place for e in parse_entries(text, self._path) if not e.is_header for _ in e.translations)
        edits = []
        for place, group in groupby(paired(places, assessments, self._path), key=lambda pair: pair[0]):
            own = [assessment for _, assessment in group]
            note, scores = notes.join_notes([a.note.strip() for a in own]), write_scores(own)
            lines = (note and f"# {self._file.seal(note)}{line_end}") + (
                scores and f"#. mtqa-scores: {scores}{line_end}"
            )
            edits.append((place, place, lines))
        self._file.write(out, edited(text, edits))

    def clean(self, out: BinaryIO) -> int:
        text, places = self._cleaned()
        self._file.write(out, text)
        lines = enumerate(WHOLE_LINE.findall(text), 1) if notes.AUTHOR in text else ()
        self.rewritten = [number for number, line in lines if line[:1] == "#" and notes.is_rewritten(line)]
        return places + len(self.rewritten)

    def _cleaned(self) -> tuple[str, int]:
        text, places = _SCORES.subn("", self._file.text)
        edits = [
            (block.start(), block.end(), _without_note(block[0]))
            for block in _TRANSLATOR_LINES.finditer(text)
            if notes.split(_uncommented(block[0])).ours
        ]
        return edited(text, edits), places + len(edits)

    def _assessments_of(
        self, entry: PoEntry, above: str, header: dict[str, str], number: int
    ) -> list[Assessment]:
        remarks = _read_comments(above) if "#" in above else _NO_COMMENTS
        name, targets = entry.strings.get("msgctxt") or str(number), entry.translations
        singular = entry.strings["msgid"]
        plural = entry.strings.get("msgid_plural", singular)
        assessments = []
        own_notes = notes.part_notes(remarks.note, len(targets))
        for form, (target, note) in enumerate(zip(targets, own_notes, strict=True)):
            values = {
                "id": f"{name}[{form}]" if len(targets) > 1 else name,
                "source": singular if form == 0 and len(targets) > 1 else plural,
                "target": target,
                # Gettext's messages are English unless the file says otherwise.
                "source_language": header.get("X-Source-Language") or "en",
                "target_language": header.get("Language", "").partition("@")[0],
                "state": _state(target, targets[0], remarks),
            }
            segment = make_segment(
                values,
                self._options,
                self._path,
                entry.line,
                comments=remarks.comments,
                flags=(GETTEXT, *remarks.flags),
                variant=entry.strings.get("msgctxt", ""),
                plural=_plural(entry, form, header),
            )
            if singular in CREDITS:
                segment = replace(segment, skip="do-not-translate")
            elif remarks.is_stale and not segment.skip:
                segment = replace(segment, skip="not-translated")
            assessments.append(Assessment(segment, note=note, flagged=bool(note)))
        return read_scores(remarks.scores, assessments)


class EntryComments(NamedTuple):
    """What the comment lines above an entry say."""

    note: str = ""
    scores: str = ""
    comments: tuple[Comment, ...] = ()
    flags: tuple[str, ...] = ()
    is_stale: bool = False  # The entry is fuzzy, and its text is the translation of an earlier source.


_NO_COMMENTS = EntryComments()


def _state(target: str, first_form: str, remarks: EntryComments) -> State:
    """msgfmt takes a message by its first form, and ships any other as it is, even empty."""
    if "fuzzy" in remarks.flags:
        return "draft" if target else "new"
    return "translated" if target or first_form else "new"


def _plural(entry: PoEntry, form: int, header: dict[str, str]) -> Plural | None:
    if "msgid_plural" not in entry.strings:
        return None
    sources = entry.strings["msgid"], entry.strings["msgid_plural"]
    if not (formula := _PLURAL_FORMS.search(header.get("Plural-Forms", ""))):
        return Plural(str(form), sources=sources)
    is_miscounted = form + 1 == len(entry.translations) != int(formula[1])
    return Plural(str(form), sources=sources, formula=formula[2], declared=int(formula[1]) * is_miscounted)


def _read_comments(above: str) -> EntryComments:
    typed = notes.split(_uncommented("".join(_TRANSLATOR_LINES.findall(above))))
    others = [line.strip() for line in WHOLE_LINE.findall(_SCORES.sub("", above))]
    extracted = "\n".join(line[2:].strip() for line in others if line.startswith("#."))
    comments = (Comment(typed.theirs.strip()), Comment(extracted, "developer"))
    flags = tuple(
        flag for line in others if line[:2] in ("#,", "#=") for flag in re.findall(r"[\w-]+(?::\d+)?", line)
    )
    return EntryComments(
        typed.ours,
        ";".join(_SCORES.findall(above)),
        tuple(comment for comment in comments if comment.text),
        flags,
        "fuzzy" in flags and any(line.startswith("#|") for line in others),
    )


def _properties(entry: PoEntry, above: str, form: int) -> Iterator[names.Property]:
    if "msgctxt" in entry.strings:
        yield names.PO_CONTEXT, entry.strings["msgctxt"]
    if "msgid_plural" in entry.strings:
        yield names.PO_FORM, str(form)
        if len(entry.translations) == 1:
            yield names.PO_SINGULAR, entry.strings["msgid"]
    if "#" not in above:
        return
    lines = WHOLE_LINE.findall(above)
    for name, mark in names.PO_MARKS.items():
        if marked := [line[2:].strip() for line in lines if line.startswith(mark)]:
            yield name, "\n".join(marked)


def _uncommented(lines: str) -> str:
    return "\n".join(line[1:].strip() for line in WHOLE_LINE.findall(lines)).strip()


def _without_note(block: str) -> str:
    """A translator's comment lines without our note, which an editor may have wrapped or typed into."""
    lines = WHOLE_LINE.findall(block)

    def holds_note(start: int, stop: int) -> bool:
        return bool(notes.split(_uncommented("".join(lines[start:stop]))).ours)

    while holds_note(0, len(lines)):
        stop = bisect_left(range(len(lines)), True, key=partial(holds_note, 0))
        start = bisect_left(range(stop), True, key=lambda first: not holds_note(first, stop)) - 1
        theirs = " ".join(notes.split(_uncommented("".join(lines[start:stop]))).theirs.split())
        line_end = lines[stop - 1][len(lines[stop - 1].rstrip("\r\n")) :]
        lines[start:stop] = [f"# {theirs}{line_end}"] if theirs else []
    return "".join(lines)
