"""Fit the weights in `checks/unrelated.py` on NTREX and Mozilla's strings: python -m recipes.unrelated"""

import numpy as np
from statsmodels.api import GLM, families

from bench.misaligned import Pairs, interface_strings, sentences
from mtqa_plugin.checks.unrelated import Evidence, evidence_of
from mtqa_plugin.measures.measurer import Measurer

LANGUAGES = ("sk", "de", "ru", "ja", "zh", "ko")
SENTENCES, STRINGS = 160, 300
FEWEST_WORDS = 4  # Shorter pairs are mostly chance, which would flatten the weights.


def evidence(pairs: Pairs) -> list[tuple[Evidence, bool]]:
    """With whether the pair is misaligned."""
    labelled = [(segment, kind != "sound") for kind, segments in pairs.items() for segment in segments]
    measured = Measurer(["similarity_mean"]).measure_together([segment for segment, _ in labelled])
    found = ((evidence_of(each, m.links), label) for (each, label), m in zip(labelled, measured, strict=True))
    return [(values, label) for values, label in found if values and values.words >= FEWEST_WORDS]


def fit(rows: list[tuple[Evidence, bool]]) -> np.ndarray:
    values, labels = np.array([row[0] for row in rows], float), np.array([row[1] for row in rows])
    balance = np.where(labels, (~labels).sum() / labels.sum(), 1.0)
    return GLM(labels, values, families.Binomial(), var_weights=balance).fit().params


if __name__ == "__main__":
    sets = [
        *(sentences("ntrex", language, SENTENCES) for language in LANGUAGES),
        interface_strings(True, STRINGS),
    ]
    print(Evidence(*fit([row for pairs in sets for row in evidence(pairs)]).round(1).tolist()))
