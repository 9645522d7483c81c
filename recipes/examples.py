"""Training examples for the heads, and those that people's annotations give."""

import random
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from mtqa_plugin.segment import CATEGORIES
from mtqa_plugin.training.json_rows import row_of
from mtqa_plugin.training.labels import load_mapping
from mtqa_plugin.training.rows import outcomes_of
from recipes.data import Row, labelled_rows
from recipes.splits import document_number, split_of

# Translations into English are half of the data but say least about inflected languages.
SYSTEMS_INTO_ENGLISH = 4
FOLDS = 5
MAJOR_PENALTY = 5
MAPPING = load_mapping()
MAPPING.expresses["written"] = CATEGORIES


class Span(NamedTuple):
    in_source: bool
    start: int
    end: int
    categories: tuple[str, ...]  # Those known to apply.
    maybe: tuple[str, ...] = ()  # Those that a coarse label leaves open.
    rater: str = ""
    major: bool = False


@dataclass
class Example:
    source: str
    target: str
    pair: str
    set: str
    doc: str
    split: str
    spans: list[Span] = field(default_factory=list)
    planted: bool = False
    anchor: bool = False  # Planted, yet it also sets the level of the channels that people's marks train.
    raters: int = 1
    outcomes: tuple[float, ...] = ()  # Any error, then each category; NaN where unknown.
    expressible: tuple[str, ...] = CATEGORIES
    penalty: float = 0.0  # MQM points, averaged over the raters.
    share: float = 0.0  # Of the raters, those who marked anything.
    major_share: float = 0.0  # Those who marked a major error.
    human: bool = False
    reference: str | None = None

    @property
    def fold(self) -> int:
        return document_number(self.doc) % FOLDS


def example_of(record: Row, split: str) -> Example:
    row = row_of(record)
    spans, points, found_major = [], defaultdict(int), set()
    for mark in row.marks:
        meaning = MAPPING.meaning(row.set, mark.label, mark.severity)
        if not meaning.is_error:
            continue
        major = bool(MAPPING.major(mark.severity))
        points[mark.rater] += MAJOR_PENALTY if major else 1
        found_major |= {mark.rater} if major else set()
        maybe = CATEGORIES if meaning.kind in ("untyped", "unlisted") else tuple(meaning.one_of)
        for in_source, start, end in (
            (False, mark.start, mark.end),
            (True, mark.source_start, mark.source_end),
        ):
            if start is not None:
                spans.append(Span(in_source, start, end, tuple(meaning.categories), maybe, mark.rater, major))
    has_error, _, *categories = outcomes_of([row], MAPPING)[0].tolist()
    raters = max(len(record["raters"]), len(points), 1)
    return Example(
        *(record[key] for key in ("source", "target", "lp", "set", "doc")),
        split=split,
        spans=spans,
        raters=raters,
        outcomes=(has_error, *categories),
        expressible=MAPPING.expressible(row.set, record["lp"]),
        penalty=sum(points.values()) / raters,
        share=len(points) / raters,
        major_share=len(found_major) / raters,
        human=record["human"],
        reference=record["reference"],
    )


def chosen_rows() -> list[Row]:
    by_source = defaultdict(list)
    for row in labelled_rows():
        if row["source"].strip() and row["target"].strip():
            by_source[row["set"], row["lp"], row["source"]].append(row)
    chance = random.Random(0)
    chosen = []
    for (name, pair, _), rows in by_source.items():
        distinct = rows if name == "qrev" else list({row["target"]: row for row in rows}.values())
        limit = SYSTEMS_INTO_ENGLISH if pair.endswith("-en") else len(distinct)
        chosen += chance.sample(distinct, min(limit, len(distinct)))
    return chosen


def annotated_examples() -> list[Example]:
    """A source in two documents goes with the stricter split, so that none is both learnt and tested."""
    rows = chosen_rows()
    strictness = ("train", "dev", "test").index
    strictest: dict[str, str] = {}
    for row in rows:
        strictest[row["source"]] = max(split_of(row), strictest.get(row["source"], "train"), key=strictness)
    return [example_of(row, split_of(row)) for row in rows if split_of(row) == strictest[row["source"]]]
