"""BERTScore (Zhang et al. 2020) and its difficulty-aware form (Zhan et al. 2021).

It uses layer 8 of XLM-R base, without idf weights or rescaling. The encoder is quantised and the tokens that
open and close a text are not matched, so values differ slightly from bert-score's. Difficulty weights are
normalised so that a perfect translation gets 100; adding a system changes all values.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mtqa_plugin.encoder.spec import BASE
from mtqa_plugin.measures.family import Batch
from mtqa_plugin.measures.reference.corpus import Scores, means, with_count
from mtqa_plugin.measures.reference.predictors import family
from mtqa_plugin.measures.reference.table import BERTSCORE_MEASURES

if TYPE_CHECKING:
    from mtqa_plugin.encoder.runtime import Encoded

NAMES = tuple(BERTSCORE_MEASURES)
_TOKENS_AT_ONCE = 512  # Keeps memory linear in a segment's length.
_LEAST_DIFFICULTY = 1e-3  # Keeps rounding from deciding the weights where every system is right.

scores = means(NAMES)


class _Match(NamedTuple):
    """Each token's best cosine in the other text."""

    precision: np.ndarray
    recall: np.ndarray
    nearest: np.ndarray  # For each hypothesis token, the reference token that gave its cosine.


def _unit(encoded: "Encoded") -> np.ndarray:
    return encoded.states / np.linalg.norm(encoded.states, axis=1, keepdims=True)


def _match(text: "Encoded", reference: np.ndarray) -> _Match:
    if not len(text.states) or not len(reference):
        return _Match(np.zeros(0), np.zeros(len(reference)), np.zeros(0, int))
    own, parts = _unit(text), []
    for start in range(0, len(own), _TOKENS_AT_ONCE):
        cosines = np.clip(own[start : start + _TOKENS_AT_ONCE] @ reference.T, 0, 1)
        parts.append((cosines.max(axis=1), cosines.max(axis=0), cosines.argmax(axis=1)))
    precision, recall, nearest = zip(*parts, strict=True)
    return _Match(np.concatenate(precision), np.max(recall, axis=0), np.concatenate(nearest))


def _triple(precision: float, recall: float) -> tuple[float, float, float]:
    return precision, recall, 2 * precision * recall / (precision + recall or 1)


def _row(match: _Match, difficulty: np.ndarray) -> tuple[float, ...]:
    if not len(match.precision):
        return (0.0,) * len(NAMES)
    weights = difficulty[match.nearest]
    plain = _triple(match.precision.mean(), match.recall.mean())
    weighted = _triple(
        match.precision @ weights / weights.sum(), match.recall @ difficulty / difficulty.sum()
    )
    return plain + weighted


def compare(
    hypotheses: Sequence["Encoded"], references: Sequence["Encoded"], source: "Encoded | None" = None
) -> np.ndarray:
    """One segment's statistics, a row for each system. Each score is the best over the references.

    A reference token is as difficult as the systems are far from it. With `source`, it is as difficult
    as the source is far from it, so that no system's score depends on another's translation.
    """
    rows = []
    for reference in map(_unit, references):
        matches = [_match(hypothesis, reference) for hypothesis in hypotheses]
        judges = matches if source is None else [_match(source, reference)]
        difficulty = np.maximum(1 - np.mean([judge.recall for judge in judges], axis=0), _LEAST_DIFFICULTY)
        rows.append([_row(match, difficulty) for match in matches])
    return with_count(np.max(rows, axis=0))


def _score(batch: Batch) -> Scores:
    encoded = batch.encoded
    rows = [
        compare([encoded[s.target]], [encoded[s.reference or ""]], encoded[s.source]) for s in batch.segments
    ]
    return scores(np.array(rows).reshape(-1, len(NAMES) + 1))


FAMILY = family("bertscore", BERTSCORE_MEASURES, _score, (BASE,))
