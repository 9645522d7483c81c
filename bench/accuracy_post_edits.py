"""What 200, 500 and 1,000 post-edits gain over a shipped model, on the four pairs of MLQE-PE.

    python -m bench.accuracy_post_edits [--base light] [--draws 3] [--pair en-de]

The labels come from the edits, as in `mtqa train`. Each draw tests on the segments that its 1,000 leave
over. Measurements go through the result cache, so only the first run is slow. No model is saved.
"""

import argparse
import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np

from bench.harness import SHARED
from bench.publishing import publish, table
from mtqa_plugin.measures.measurer import Measurer, available
from mtqa_plugin.model import Model, load_model
from mtqa_plugin.segment import OUTCOMES
from mtqa_plugin.training.adapt import adapt
from mtqa_plugin.training.data import FitOptions, TrainingData
from mtqa_plugin.training.dataset import DataOptions, read_dataset
from mtqa_plugin.training.evaluation import DECISIVE_CASES, calibration_error
from mtqa_plugin.training.fit import fit
from mtqa_plugin.training.labels import load_mapping
from mtqa_plugin.training.measured import Resources, training_data
from mtqa_plugin.training.ranking import auc

PAIRS = ("en-de", "en-zh", "et-en", "ro-en")
SIZES = (200, 500, 1000)
COLUMNS = ("AUC, any edit", "AUC, categories", "Brier score", "Calibration error", "Sound flagged")


def measured(pair: str, base: Model) -> TrainingData:
    path = SHARED / "data" / "labelled" / "judge" / f"mlqepe.{pair}.jsonl.gz"
    dataset = read_dataset([path], DataOptions(reference_is_post_edit=True))
    predictors = available(Measurer(base.predictors).encoders, reference=False)
    return training_data(dataset, load_mapping(), predictors, (), Resources())


def part(data: TrainingData, rows: np.ndarray) -> TrainingData:
    arrays = {name: getattr(data, name)[rows] for name in ("values", "labels", "groups", "words")}
    return replace(data, sets=None, **arrays)


def areas(test: TrainingData, scores: np.ndarray) -> list[float]:
    """The AUC for any edit, and the mean over the categories with enough cases; a refused one counts 0.5."""
    by_outcome = [
        auc(test.labels[rows, place], np.nan_to_num(scores[rows, place]))
        for place, rows in enumerate(map(test.known, OUTCOMES))
        if test.labels[rows, place].sum() >= DECISIVE_CASES
    ]
    return [by_outcome[0], float(np.mean(by_outcome[1:]))]


def figures(model: Model, test: TrainingData) -> list[float]:
    probabilities = model.predict(test.columns(model.predictors))
    edited, risk = test.labels[:, 0], probabilities[:, 0, 0]
    flagged = model.flags(probabilities, test.words).any(axis=1)
    errors = [np.mean((risk - edited) ** 2), calibration_error(edited, risk), flagged[edited == 0].mean()]
    return [*areas(test, probabilities[:, :, 0]), *errors]


def one_draw(data: TrainingData, base: Model, seed: int) -> dict[str, list[float]]:
    order = np.random.default_rng(seed).permutation(data.documents.max() + 1)[data.documents]
    test = part(data, order >= max(SIZES))
    by_length = np.tile(test.words[:, None], len(OUTCOMES))
    rows = {"length alone": [*areas(test, by_length), *[np.nan] * 3], "shipped model": figures(base, test)}
    for size in SIZES:
        edits = part(data, order < size)
        rows[f"adapted, {size:,}"] = figures(adapt(base, edits, FitOptions(seed=seed)).model, test)
        anew = fit(edits, FitOptions(seed=seed, forced=["length"]))
        rows[f"from scratch, {size:,}"] = figures(anew.model, test)
    return rows


def by_model(heads: list[str], rows: dict[str, np.ndarray]) -> str:
    lines = [
        [name, *("" if np.isnan(cell) else f"{cell:.3f}" for cell in cells)] for name, cells in rows.items()
    ]
    return table(["Model", *heads], lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", default="default")
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--pair", action="append", choices=PAIRS)
    arguments = parser.parse_args()
    base, pairs = load_model(arguments.base), arguments.pair or list(PAIRS)
    results = defaultdict(list)
    for pair in pairs:
        data = measured(pair, base)
        draws = [one_draw(data, base, seed) for seed in range(arguments.draws)]
        for name in draws[0]:
            results[name].append(np.mean([draw[name] for draw in draws], axis=0))
    publish(
        "post-edits",
        "Adapting a model to post-edits (MLQE-PE)",
        " ".join(["bench.accuracy_post_edits", *sys.argv[1:]]),
        by_model(list(COLUMNS), {name: np.mean(by_pair, axis=0) for name, by_pair in results.items()}),
        by_model(
            [f"AUC, {pair}" for pair in pairs], {name: np.array(rows)[:, 0] for name, rows in results.items()}
        ),
    )


if __name__ == "__main__":
    main()
