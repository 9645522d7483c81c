"""How well the tokens of each side find a counterpart on the other, in the encoder's eyes."""

from collections.abc import Sequence

import numpy as np

from mtqa_plugin.encoder.alignment import Piece
from mtqa_plugin.encoder.spec import BASE
from mtqa_plugin.measures.family import Batch, Family

UNMATCHED_BELOW = 0.3

PREDICTORS = {
    "similarity_mean": "how closely the target's words match words of the source",
    "similarity_coverage": "how closely the source's words are matched in the target",
    "similarity_least": "how closely the worst-matched target word matches the source",
    "unmatched_target": "target words that come from nowhere in the source",
    "unmatched_source": "source words that nothing in the target translates",
}


def similarities(pieces: Sequence[Piece]) -> list[float]:
    if not pieces:
        return [0.0] * len(PREDICTORS)
    target = np.concatenate([piece.cosines.max(axis=1) for piece in pieces])
    source = np.concatenate([piece.cosines.max(axis=0) for piece in pieces])
    # Each token counts by how far it falls short, so that no value jumps at the cut.
    unmatched = [np.log1p(10 * np.maximum(UNMATCHED_BELOW - best, 0).sum()) for best in (target, source)]
    return [target.mean(), source.mean(), target.min(), *unmatched]


def measure(batch: Batch) -> np.ndarray:
    return np.array([similarities(pieces) for pieces in batch.pieces], np.float32)


FAMILY = Family("similarity", "similarity-1", PREDICTORS, measure, (BASE,))
