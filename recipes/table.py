"""The measurements that the shipped regressions are fitted on. No head has learnt from these rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np

from mtqa_plugin.engine.measuring import measure_segments
from mtqa_plugin.jobs.shifts import likeness
from mtqa_plugin.language.words import count_words
from mtqa_plugin.segment import Segment
from recipes.data import kept
from recipes.examples import Example, annotated_examples
from recipes.pair import corpora

SHIFT_MARGIN = 30  # On the scale of `likeness`, from 0 to 100.


@dataclass(frozen=True)
class Table:
    examples: Sequence[Example]
    predictors: Sequence[str]
    values: np.ndarray

    def where(self, keep: Sequence[bool]) -> "Table":
        examples = [each for each, wanted in zip(self.examples, keep, strict=True) if wanted]
        return Table(examples, self.predictors, self.values[keep])

    def columns(self, names: Sequence[str]) -> np.ndarray:
        return self.values[:, [self.predictors.index(name) for name in names]]

    @property
    def words(self) -> np.ndarray:
        return np.array([count_words(each.target) for each in self.examples])


def segment_of(example: Example) -> Segment:
    return Segment(example.source, example.target, *example.pair.split("-"), reference=example.reference)


def measured(examples: Sequence[Example], predictors: Sequence[str]) -> Table:
    """The result cache keeps what is measured, so an interrupted run goes on."""
    measurements = measure_segments(map(segment_of, examples), predictors)
    return Table(examples, predictors, np.stack([each.values for each in measurements]))


@cache
def development_examples() -> list[Example]:
    """Labelled machine translations, model-written pairs, and sound text by people."""

    def held_out(examples: Sequence[Example], most: int | None = None) -> list[Example]:
        every = [each for each in examples if each.split == "dev"]
        return Random(0).sample(every, min(most, len(every))) if most else every

    return [
        *held_out(corpora.machine_examples(corpora.given_rows())),
        *held_out([each for versions in corpora.written() for each in versions], 1500),
        *held_out(corpora.sound_versions("reference")),
        *held_out(corpora.prose("sk"), 200),
        *(each for language in ("cs", "pl", "ru") for each in held_out(corpora.prose(language), 60)),
        *(
            each
            for language in ("sk", "cs", "pl", "ru", "de")
            for each in held_out(corpora.interface(language), 60)
        ),
        *held_out(corpora.catalogue_strings("sk"), 500),
    ]


def without_shifted_references(examples: Sequence[Example]) -> list[Example]:
    """A few of QRev's references belong to the row before or after."""

    def is_shifted(at: int, each: Example) -> bool:
        own = likeness(each.target, each.reference or "")
        nearby = (other for other in examples[max(at - 3, 0) : at + 4] if other.source != each.source)
        return any(likeness(each.target, other.reference or "") > own + SHIFT_MARGIN for other in nearby)

    return [each for at, each in enumerate(examples) if each.reference and not is_shifted(at, each)]


def qrev_examples() -> list[Example]:
    """QRev outside its test part, where a row has its own reference."""
    examples = kept("rated", annotated_examples)
    return without_shifted_references(
        [each for each in examples if each.set == "qrev" and each.split != "test"]
    )
