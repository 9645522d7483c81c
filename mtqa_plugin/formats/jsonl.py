"""JSON Lines as a Document: an object for each segment, to which we add the key "mtqa"."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.document import Document, NotBilingual, ReadOptions, Source, WriteOptions
from mtqa_plugin.formats.flat import Edit, Layout, Text, edited, make_segment, paired, read_whole
from mtqa_plugin.formats.lines import WHOLE_LINE
from mtqa_plugin.formats.scores import VERSION
from mtqa_plugin.segment import Assessment, Comment, Probability, Segment, Tag

KEY = "mtqa"
_SURROGATE = re.compile("[\ud800-\udfff]")
_OUR_KEY = f', "{KEY}": '


class Record(NamedTuple):
    line: int
    fields: dict[str, Any]
    start: int
    end: int  # Just after the closing brace.


def parse_records(text: str, path: Path) -> Iterator[Record]:
    for number, line in enumerate(WHOLE_LINE.finditer(text), 1):
        if not line[0].strip():
            continue
        try:
            fields = json.loads(line[0])
        except (ValueError, RecursionError) as error:
            raise MtqaError("this line is not one JSON object", path, number) from error
        if not isinstance(fields, dict):
            raise MtqaError("this line is not one JSON object", path, number)
        yield Record(number, fields, line.start(), line.start() + len(line[0].rstrip()))


class JsonLinesDocument(Document):
    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._path, self._options = source.path, options
        self._text = Text(read_whole(source), self._path)
        self._layouts: dict[tuple[str, ...], tuple[dict[str, int], dict[str, str]]] = {}
        if first := next(self._records(), None):
            self._layout(tuple(first.fields), first.line)

    def segments(self) -> Iterator[Segment]:
        return (assessment.segment for assessment in self.assessments())

    def assessments(self) -> Iterator[Assessment]:
        for number, record in enumerate(self._records(), 1):
            try:
                yield _stored(self._segment(record, number), record.fields.get(KEY))
            except (TypeError, KeyError, ValueError, AttributeError) as error:
                message = f'the tags, comments or "{KEY}" here are not laid out as mtqa writes them'
                raise MtqaError(message, self._path, record.line) from error

    def annotate(self, out: BinaryIO, assessments: Iterable[Assessment], options: WriteOptions) -> None:
        edits = [
            self._edit(record, _stored_form(a))
            for record, a in paired(self._records(), assessments, self._path)
        ]
        self._text.write(out, edited(self._text.text, edits))

    def clean(self, out: BinaryIO) -> int:
        edits = [self._edit(record, None) for record in self._records() if _is_ours(record.fields.get(KEY))]
        self._text.write(out, edited(self._text.text, edits))
        return len(edits)

    def _records(self) -> Iterator[Record]:
        return parse_records(self._text.text, self._path)

    def _edit(self, record: Record, ours: dict[str, Any] | None) -> Edit:
        line = self._text.text[record.start : record.end]
        if KEY in record.fields:
            if not _is_ours(record.fields[KEY]):
                raise MtqaError(
                    f'the key "{KEY}" is needed for the notes; rename it', self._path, record.line
                )
            theirs = {key: value for key, value in record.fields.items() if key != KEY}
            # Another program may have moved our key from the end, or spaced it otherwise.
            shorter = line.rpartition(_OUR_KEY)[0] + "}"
            line = shorter if _means(shorter, theirs) else json.dumps(theirs, ensure_ascii=line.isascii())
        if ours:
            line = f"{line[:-1]}{_OUR_KEY}{json.dumps(ours, ensure_ascii=line.isascii())}}}"
        return record.start, record.end, line

    def _segment(self, record: Record, number: int) -> Segment:
        fields = record.fields
        names, contents = tuple(fields), list(fields.values())
        if names not in self._layouts:
            self._layouts[names] = self._layout(names, record.line).resolve(self._options)
        columns, languages = self._layouts[names]
        values = {"id": str(number), **languages}
        if isinstance(fields.get("lp"), str) and fields["lp"].count("-") == 1:
            values["source_language"], values["target_language"] = fields["lp"].split("-")
        comments: Any = ()
        for field, column in columns.items():
            content = contents[column] if column < len(contents) else None
            if field == "comments":
                comments = content if isinstance(content, list) else [content] if content else []
            elif isinstance(content, dict | list) and field in ("source", "target"):
                raise MtqaError(f'"{names[column]}" must be text', self._path, record.line)
            elif content is not None and content != "" and not isinstance(content, dict | list):
                values[field] = _SURROGATE.sub("\ufffd", str(content))
        source, target = values.get("source", ""), values.get("target", "")
        return make_segment(
            values,
            self._options,
            self._path,
            record.line,
            source_tags=_tags(fields.get("source_tags"), source),
            target_tags=_tags(fields.get("target_tags"), target),
            protected=tuple((int(start), int(end)) for start, end in fields.get("protected") or ()),
            comments=tuple(
                Comment(str(c["text"]), str(c.get("author", ""))) if isinstance(c, dict) else Comment(str(c))
                for c in comments
            ),
        )

    def _layout(self, names: tuple[str, ...], line: int) -> Layout:
        try:
            return Layout(names, self._path, line)
        except NotBilingual:
            if "source" not in names or not self._layouts:
                raise
            return Layout((*names, "target"), self._path, line)  # A segment that is not translated yet.


def _means(line: str, fields: Mapping[str, Any]) -> bool:
    try:
        return list(json.loads(line)) == list(fields)
    except ValueError:
        return False


def _tags(listed: Any, text: str) -> tuple[Tag, ...]:
    tags = [
        Tag(tag["position"], tag["kind"], str(tag["key"]), str(tag.get("code", ""))) for tag in listed or ()
    ]
    if not all(
        tag.position in range(len(text) + 1) and tag.kind in ("open", "close", "empty") for tag in tags
    ):
        raise ValueError(tags)
    return tuple(sorted(tags, key=lambda tag: tag.position))


def _is_ours(value: Any) -> bool:
    return isinstance(value, dict) and "version" in value


def _stored_form(assessment: Assessment) -> dict[str, Any] | None:
    if not (assessment.note or assessment.probabilities):
        return None
    probabilities = {
        outcome: {name: round(value, 3) for name, value in probability._asdict().items()}
        for outcome, probability in assessment.probabilities.items()
    }
    return {
        "version": VERSION,
        "note": assessment.note,
        "flagged": assessment.flagged,
        "model": assessment.model,
        "probabilities": probabilities,
    }


def _stored(segment: Segment, ours: Any) -> Assessment:
    if not _is_ours(ours):
        return Assessment(segment)
    probabilities = {
        outcome: Probability(*(float(values[name]) for name in Probability._fields))
        for outcome, values in ours.get("probabilities", {}).items()
    }
    note, model = str(ours.get("note", "")), str(ours.get("model", ""))
    return Assessment(segment, probabilities, flagged=bool(ours.get("flagged")), note=note, model=model)
