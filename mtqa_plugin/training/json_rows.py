"""Labelled segments as JSON Lines, plain or gzipped."""

import gzip
import json
import math
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.files import decode, read_bytes
from mtqa_plugin.segment import Segment
from mtqa_plugin.training.rows import Mark, Row, split_pair


def read_records(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each JSON object of the file, with its line number."""
    data = read_bytes(path)
    if path.suffix.lower() == ".gz":
        try:
            data = gzip.decompress(data)
        except (OSError, EOFError, zlib.error) as error:
            raise MtqaError(f"cannot unpack: {error}", path) from error
    for number, line in enumerate(decode(data, path)[0].split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise MtqaError("this line is not one JSON object", path, number) from error
        if not isinstance(record, dict):
            raise MtqaError("this line is not one JSON object", path, number)
        yield number, record


def row_of(record: Mapping[str, Any], line: int | None = None) -> Row:
    """One record as a row. Raises ValueError where it is not laid out as one."""
    for name in ("source", "target"):
        if not isinstance(record.get(name), str):
            raise ValueError(f'"{name}" must be there, as text')
    if not isinstance(record.get("errors"), list):
        raise ValueError('"errors" must be there, as a list; a sound translation has an empty one')
    source_language, target_language = split_pair(str(record.get("lp") or ""))
    metrics = record.get("metrics") or {}
    if not isinstance(metrics, dict) or not all(isinstance(v, int | float | None) for v in metrics.values()):
        raise ValueError('"metrics" must give a number for each name')
    return Row(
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


def _mark(error: Any) -> Mark:
    if isinstance(error, str):
        return Mark(error)
    if not isinstance(error, dict) or not isinstance(error.get("category"), str | None):
        raise ValueError('each of "errors" must be a label, or an object whose "category" is one')
    return Mark(
        error.get("category"),
        None if error.get("severity") is None else str(error["severity"]),
        error.get("start"),
        error.get("end"),
        str(error.get("rater") or ""),
        error.get("source_start"),
        error.get("source_end"),
        bool(error.get("span_lost")),
    )


def rows_of_records(records: Iterable[tuple[int, Mapping[str, Any]]], path: Path) -> Iterator[Row]:
    for number, record in records:
        try:
            yield row_of(record, number)
        except ValueError as error:
            raise MtqaError(str(error), path, number) from error
