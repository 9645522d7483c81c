"""The table of predictor families, and measuring a batch with those that a model needs."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np

from mtqa_plugin.encoder.loading import load_encoder
from mtqa_plugin.encoder.spec import EncoderSpec
from mtqa_plugin.errors import unknown
from mtqa_plugin.measures.family import Batch, Family
from mtqa_plugin.measures.measurement import Measurement
from mtqa_plugin.segment import Segment

# Modules under measures/, each with a FAMILY. The cheap ones come first: a lookup stops at its family.
FAMILIES = [
    "surface",
    "pair_errors",
    "cues",
    "similarity",
    "word_errors",
    "reference.scorers",
    "reference.bertscore",
    "reference.parts_of_speech",
]

CHARACTERS_AT_ONCE = 30_000  # The states of this much text take about 50 MB.


def families() -> Iterator[Family]:
    return (import_module(f"mtqa_plugin.measures.{name}").FAMILY for name in FAMILIES)


@cache
def family_of(predictor: str) -> Family:
    for family in families():
        if predictor in family.predictors:
            return family
    raise unknown("predictor", predictor, [name for family in families() for name in family.predictors])


def describe(predictor: str) -> str:
    return family_of(predictor).predictors[predictor]


def signature_of(predictor: str) -> str:
    return family_of(predictor).signature


def available(encoders: Collection[EncoderSpec], reference: bool) -> list[str]:
    """The predictors that can be measured with these encoders, and with or without a reference."""
    return [
        predictor
        for family in families()
        if set(family.encoders).issubset(encoders) and (reference or not family.needs_reference)
        for predictor in family.predictors
    ]


class Measurer:
    """A call takes one core. Calls may run side by side, in threads or in other processes."""

    def __init__(self, predictors: Sequence[str], encoder_folder: Path | None = None):
        self.predictors = tuple(predictors)
        self.encoder_folder = encoder_folder
        self.encoders = tuple(dict.fromkeys(spec for family in self.families for spec in family.encoders))
        self.needs_encoder = bool(self.encoders)
        self.needs_reference = any(family.needs_reference for family in self.families)
        self.signature = " ".join([*(family.signature for family in self.families), *self.predictors])
        measured = [name for family in self.families for name in family.predictors]
        self.columns = [measured.index(predictor) for predictor in self.predictors]

    @property
    def families(self) -> list[Family]:
        return list({family.name: family for family in map(family_of, self.predictors)}.values())

    def prepare(self) -> None:
        """Fetch and load the encoders now, instead of inside the first batch."""
        for spec in self.encoders:
            load_encoder(spec, self.encoder_folder)

    def measure(self, segments: Sequence[Segment]) -> list[Measurement]:
        measurements: list[Measurement] = []
        start = characters = 0
        for end, segment in enumerate(segments, 1):
            characters += len(segment.source) + len(segment.target) + len(segment.reference or "")
            if end == len(segments) or (self.needs_encoder and characters >= CHARACTERS_AT_ONCE):
                measurements += self.measure_together(segments[start:end])
                start, characters = end, 0
        return measurements

    def measure_together(self, segments: Sequence[Segment]) -> list[Measurement]:
        with_references = any(family.encoders and family.needs_reference for family in self.families)
        batch = Batch(segments, self.encoder_folder, with_references)
        rows = enumerate(self.values(batch))
        return [Measurement(row, batch.suspects.get(at, ()), batch.links(at)) for at, row in rows]

    def values(self, batch: Batch) -> np.ndarray:
        blocks = [np.empty((len(batch.segments), 0)), *(family.measure(batch) for family in self.families)]
        return np.concatenate(blocks, axis=1, dtype=np.float32)[:, self.columns]
