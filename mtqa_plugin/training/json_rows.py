"""Labelled segments as JSON Lines, plain or gzipped."""

import gzip
import math
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.files import text_of
from mtqa_plugin.formats.jsonl import parse_records
from mtqa_plugin.limits import MAX_FLAT_FILE_BYTES, MEBIBYTE
from mtqa_plugin.segment import Segment
from mtqa_plugin.training.rows import LabelledSegment, MarkedError, split_pair


def read_records(
    path: Path, encoding: str | None, remarks: list[str]
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each JSON object of the file, with its line number."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as stream:
            data = stream.read(MAX_FLAT_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise MtqaError(f"cannot read: {getattr(error, 'strerror', None) or error}", path) from error
    if len(data) > MAX_FLAT_FILE_BYTES:
        raise MtqaError(f"holds more than {MAX_FLAT_FILE_BYTES // MEBIBYTE:,} MB; split it", path)
    records = parse_records(text_of(data, path, encoding, remarks), path)
    return ((record.line, record.fields) for record in records)


def row_of(
    record: Mapping[str, Any], line: int | None = None, scores: Collection[str] = ()
) -> LabelledSegment:
    """One record as a row. Raises ValueError where it is not laid out as one.

    `scores` names keys that count as its metrics too.
    """
    for name in ("source", "target"):
        if not isinstance(record.get(name), str):
            raise ValueError(f'"{name}" must be there, as text')
    if not isinstance(record.get("errors"), list):
        raise ValueError('"errors" must be there, as a list; a sound translation has an empty one')
    source_language, target_language = split_pair(str(record.get("lp") or ""))
    metrics = record.get("metrics") or {}
    if isinstance(metrics, dict):
        metrics = metrics | {name: record[name] for name in scores if name in record}
    if not isinstance(metrics, dict) or not all(isinstance(v, int | float | None) for v in metrics.values()):
        raise ValueError('"metrics" must give a number for each name')
    return LabelledSegment(
        Segment(
            record["source"],
            record["target"],
            str(record.get("source_language") or source_language),
            str(record.get("target_language") or target_language),
            id=str(record.get("seg") or record.get("id") or ""),
            reference=str(record["reference"]) if record.get("reference") else None,
            line=line,
        ),
        set=str(record.get("set") or ""),
        doc=str(record.get("doc") or record["source"]),
        marks=tuple(map(_mark, record["errors"])),
        raters=tuple(record["raters"]) if isinstance(record.get("raters"), list) else (),
        system=str(record.get("system") or ""),
        human=record.get("human") is True,
        score=record.get("score"),
        metrics={
            name: value for name, value in metrics.items() if value is not None and math.isfinite(value)
        },
    )


def _mark(error: Any) -> MarkedError:
    if isinstance(error, str):
        return MarkedError(error)
    if not isinstance(error, dict) or not isinstance(error.get("category"), str | None):
        raise ValueError('each of "errors" must be a label, or an object whose "category" is one')
    return MarkedError(
        error.get("category"),
        None if error.get("severity") is None else str(error["severity"]),
        error.get("start"),
        error.get("end"),
        str(error.get("rater") or ""),
        error.get("source_start"),
        error.get("source_end"),
    )


def rows_of_records(
    records: Iterable[tuple[int, Mapping[str, Any]]], path: Path, scores: Collection[str]
) -> Iterator[LabelledSegment]:
    for number, record in records:
        try:
            yield row_of(record, number, scores)
        except ValueError as error:
            raise MtqaError(str(error), path, number) from error
