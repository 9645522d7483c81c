"""JSON Lines as a Document: an object for each segment, to which we add the key "mtqa"."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.document import Document, NotBilingual, ReadOptions, Remark, Source, WriteOptions
from mtqa_plugin.formats.flat import Edit, EncodedText, edited, make_segment, paired, read_whole
from mtqa_plugin.formats.layout import ColumnPair, Layout
from mtqa_plugin.formats.lines import WHOLE_LINE
from mtqa_plugin.formats.properties import with_properties
from mtqa_plugin.formats.scores import VERSION
from mtqa_plugin.segment import Assessment, Comment, Probability, Segment, Tag

KEY = "mtqa"
NO_OBJECT = "this line is not one JSON object"
_OWN_KEYS = {KEY, "lp", "source_tags", "target_tags", "protected"}
_SURROGATE = re.compile("[\ud800-\udfff]")


class JsonRecord(NamedTuple):
    line: int
    fields: dict[str, Any]
    start: int
    end: int  # Just after the closing brace.


def parse_records(text: str, path: Path) -> Iterator[JsonRecord]:
    for number, line in enumerate(WHOLE_LINE.finditer(text), 1):
        if not line[0].strip():
            continue
        if (fields := parse_object(line[0])) is None:
            raise MtqaError(NO_OBJECT, path, number)
        yield JsonRecord(number, fields, line.start(), line.start() + len(line[0].rstrip()))


def parse_object(line: str) -> dict[str, Any] | None:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None


class JsonLinesDocument(Document):
    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._path, self._options = source.path, options
        self._text = EncodedText(read_whole(source), self._path, options.encoding)
        self._pairs: dict[tuple[str, ...], list[ColumnPair]] = {}
        if first := next(self._records(), None):
            self._layout(tuple(first.fields), first.line)

    def segments(self) -> Iterator[Segment]:
        return (assessment.segment for assessment in self.assessments())

    def assessments(self) -> Iterator[Assessment]:
        for number, record in enumerate(self._records(), 1):
            yield from self.assessments_in(record, number)

    def assessments_in(self, record: JsonRecord, number: int) -> Iterator[Assessment]:
        for pair in self._pairs_of(record):
            try:
                stored = record.fields.get(KEY + pair.suffix, record.fields.get(KEY))
                yield _stored(self._segment(record, number, pair), stored)
            except (TypeError, KeyError, ValueError, AttributeError) as error:
                message = f'the tags, comments or "{KEY}" here are not laid out as mtqa writes them'
                raise MtqaError(message, self._path, record.line) from error

    def remarks(self) -> list[Remark]:
        return self._text.remarks

    def annotate(self, out: BinaryIO, assessments: Iterable[Assessment], options: WriteOptions) -> None:
        by_record = groupby(paired(self._places(), assessments, self._path), key=lambda item: item[0][1])
        edits = [
            self._edit(record, {KEY + pair.suffix: _stored_form(a) for (*_, pair), a in items})
            for record, items in by_record
        ]
        self._text.write(out, edited(self._text.text, edits))

    def clean(self, out: BinaryIO) -> int:
        edits = [self._edit(r, dict.fromkeys(ours)) for r in self._records() if (ours := _ours(r.fields))]
        self._text.write(out, edited(self._text.text, edits))
        return len(edits)

    def _records(self) -> Iterator[JsonRecord]:
        return parse_records(self._text.text, self._path)

    def _places(self) -> Iterator[tuple[int, JsonRecord, ColumnPair]]:
        for number, record in enumerate(self._records(), 1):
            yield from ((number, record, pair) for pair in self._pairs_of(record))

    def _pairs_of(self, record: JsonRecord) -> list[ColumnPair]:
        names = tuple(record.fields)
        if names not in self._pairs:
            self._pairs[names] = self._layout(names, record.line).pairs(self._options)
        return self._pairs[names]

    def _edit(self, record: JsonRecord, changes: Mapping[str, dict[str, Any] | None]) -> Edit:
        """Set our keys, or take out those that are None. Another language's key stays."""
        line, ours = self._text.text[record.start : record.end], _ours(record.fields)
        for key in changes.keys() & record.fields.keys() - ours.keys():
            raise MtqaError(f'the key "{key}" is needed for the notes; rename it', self._path, record.line)
        if ours:
            theirs = {key: value for key, value in record.fields.items() if key not in ours}
            # Another program may have moved our keys from the end, or spaced them otherwise.
            shorter = line.rpartition(f', "{next(iter(ours))}": ')[0] + "}"
            line = shorter if _means(shorter, theirs) else json.dumps(theirs, ensure_ascii=line.isascii())
        if added := {key: value for key, value in {**ours, **changes}.items() if value}:
            line = f"{line[:-1]}, {json.dumps(added, ensure_ascii=line.isascii())[1:]}"
        return record.start, record.end, line

    def _segment(self, record: JsonRecord, number: int, pair: ColumnPair) -> Segment:
        fields, (columns, languages, _) = record.fields, pair
        names, contents = tuple(fields), list(fields.values())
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
        segment = make_segment(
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
        if not self._options.properties:
            return segment
        taken = {name for at, name in enumerate(names) if at in columns.values()} | _OWN_KEYS
        others = ((name, value) for name, value in fields.items() if name not in taken and value is not None)
        return with_properties(
            segment, ((n, v if isinstance(v, str) else json.dumps(v, ensure_ascii=False)) for n, v in others)
        )

    def _layout(self, names: tuple[str, ...], line: int) -> Layout:
        try:
            return Layout(names, self._path, line)
        except NotBilingual:
            if "source" not in names or not self._pairs:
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


def _ours(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key.partition("_")[0] == KEY and _is_ours(value)}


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
