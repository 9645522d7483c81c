"""From labelled rows to the arrays that fitting and evaluation take."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mtqa_plugin.engine.measuring import measure_segments
from mtqa_plugin.engine.progress import Progress, no_progress
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.language.words import count_words
from mtqa_plugin.measures.measurer import Measurer
from mtqa_plugin.training.data import TrainingData
from mtqa_plugin.training.dataset import Dataset
from mtqa_plugin.training.labels import LabelMapping
from mtqa_plugin.training.rows import LabelledSegment, outcomes_of

ENOUGH_DOCUMENTS = 8


@dataclass(frozen=True)
class Resources:
    cache: bool = True
    workers: int | None = None
    encoder: Path | None = None
    progress: Progress = no_progress


def measure(
    dataset: Dataset, predictors: Sequence[str], external: Collection[str], resources: Resources
) -> np.ndarray:
    """A row of `predictors` for each row of the dataset, which loses the rows that cannot be measured."""
    own = [name for name in predictors if name not in external]
    if Measurer(own).needs_reference:
        dataset.keep([row for row in dataset.rows if row.segment.reference], "have no reference translation")
    for name in external:
        dataset.keep([row for row in dataset.rows if name in row.metrics], f'have no score "{name}"')
    columns = {name: np.array([row.metrics[name] for row in dataset.rows], dtype=float) for name in external}
    if own:
        with resources.progress("Measuring", len(dataset.rows)) as advance:
            measurements = measure_segments(
                [row.segment for row in dataset.rows],
                own,
                cache=resources.cache,
                encoder_folder=resources.encoder,
                workers=resources.workers,
                progress=advance,
            )
        columns |= dict(zip(own, np.array([each.values for each in measurements]).T, strict=True))
    if not columns:
        raise MtqaError("there is no predictor to measure")
    return np.column_stack([columns[name] for name in predictors])


def training_data(
    dataset: Dataset,
    mapping: LabelMapping,
    predictors: Sequence[str],
    external: Collection[str],
    resources: Resources,
) -> TrainingData:
    values = measure(dataset, predictors, external, resources)
    dataset.note_unlisted(mapping)
    rows = dataset.rows
    groups = [row.doc for row in rows]
    if len(set(groups)) < ENOUGH_DOCUMENTS and any(row.doc != row.segment.source for row in rows):
        dataset.notes.append(
            f"with fewer than {ENOUGH_DOCUMENTS} documents, source segments are held out and resampled in "
            "their place; expect less on a new document"
        )
        groups = [row.segment.source for row in rows]
    numbers: dict[str, int] = {}
    return TrainingData(
        values,
        list(predictors),
        outcomes_of(rows, mapping),
        np.array([numbers.setdefault(group, len(numbers)) for group in groups]),
        np.array([count_words(row.segment.target) for row in rows]),
        sets=[row.set for row in rows],
        external=external,
    )


def parts_of(rows: Sequence[LabelledSegment]) -> dict[str, np.ndarray]:
    """Which rows each evaluation covers: all, and then each set and language pair where there are several."""
    names = np.array([f"{row.set} {row.pair}".strip() for row in rows])
    parts = {str(name): names == name for name in np.unique(names)}
    return parts if len(parts) == 1 else {"all": np.ones(len(rows), dtype=bool), **parts}
