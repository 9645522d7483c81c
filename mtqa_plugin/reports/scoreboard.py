"""The result of comparing systems, and its files."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mtqa_plugin.guard import guarded, write_output
from mtqa_plugin.measures.reference.table import Measure
from mtqa_plugin.reports.output import json_object, to_json, write_text
from mtqa_plugin.tables.columns import column_key
from mtqa_plugin.tables.sheets import Cell, write_rows
from mtqa_plugin.tables.workbook import write_workbook

FORMAT_VERSION = 1
_DECIMALS = 4
_TEXT_COLUMNS = ("system", "segment", "id", "source", "target", "reference")


class SystemScores(NamedTuple):
    name: str
    scores: Mapping[str, float]
    intervals: Mapping[str, tuple[float, float]]
    segments: Mapping[str, np.ndarray]  # Each measure's value for every segment; NaN where it has none.


class SystemComparison(NamedTuple):
    system: str
    baseline: str
    measure: str
    difference: float
    p_value: float


class SegmentTexts(NamedTuple):
    number: int
    id: str
    source: str | None
    reference: str
    targets: Sequence[str]  # One for each system.


@dataclass(frozen=True)
class Scoreboard:
    systems: Sequence[SystemScores]  # In the order given; the first is the baseline.
    comparisons: Sequence[SystemComparison]
    measures: Mapping[str, Measure]
    signatures: Mapping[str, str]
    segments: Sequence[SegmentTexts]
    languages: tuple[str, str]
    required_terms: int
    resamples: int
    seed: int
    notes: Sequence[str]

    def ranked(self) -> list[SystemScores]:
        """By term accuracy, best first; as given where there are no terms."""
        return sorted(self.systems, key=lambda system: -system.scores.get("ema", 0))

    def system_rows(self) -> Iterator[list[Cell]]:
        yield ["system", *self.measures]
        for system in self.ranked():
            yield [system.name, *(_rounded(system.scores[name]) for name in self.measures)]

    def segment_rows(self) -> Iterator[list[Cell]]:
        yield [*_TEXT_COLUMNS, *self.measures]
        for index, system in enumerate(self.systems):
            values = np.column_stack([system.segments[name] for name in self.measures])
            for segment, row in zip(self.segments, values, strict=True):
                texts = segment.id, segment.source, segment.targets[index], segment.reference
                yield [system.name, segment.number, *texts, *map(_rounded, row.tolist())]

    def write(self, path: Path, *, force: bool = False) -> None:
        """JSON and a workbook hold all that is known; another table holds the systems' scores."""
        with guarded(force=force):
            if path.suffix.lower() == ".json":
                write_text(path, json_object(self._facts(), "systems", map(_system_json, self.ranked())))
            elif path.suffix.lower() == ".xlsx":
                self._write_workbook(path)
            else:
                write_rows(path, self.system_rows())

    def _facts(self) -> dict[str, Any]:
        return {
            "version": FORMAT_VERSION,
            "source_language": self.languages[0] or None,
            "target_language": self.languages[1] or None,
            "segment_count": len(self.segments),
            "required_terms": self.required_terms,
            "signatures": self.signatures,
            "resamples": self.resamples,
            "seed": self.seed,
            "comparisons": [comparison._asdict() for comparison in self.comparisons],
            "notes": self.notes,
        }

    def _write_workbook(self, path: Path) -> None:

        described = ([name, m.description, self.signatures.get(name)] for name, m in self.measures.items())
        with write_output(path) as out:
            write_workbook(
                out,
                {
                    "Systems": self.system_rows(),
                    "Segments": self.segment_rows(),
                    "Comparisons": [SystemComparison._fields, *self.comparisons],
                    "Measures": [["measure", "meaning", "signature"], *described],
                    "Notes": [["note"], *([note] for note in self.notes)],
                },
            )


def is_segment_column(heading: str) -> bool:
    """Whether the per-segment table has this column for a text or for a model's estimate."""
    return column_key(heading) in _TEXT_COLUMNS or column_key(heading).startswith("expected_")


def _rounded(value: float) -> float | None:
    return None if math.isnan(value) else round(value, _DECIMALS)


def _system_json(system: SystemScores) -> str:
    return to_json({"name": system.name, "scores": system.scores, "intervals": system.intervals})
