"""Predictors from the encoder that reads source and target together, and the words that it doubts."""

from collections.abc import Iterator, Sequence

import numpy as np

from mtqa_plugin.encoder.alignment import word_membership
from mtqa_plugin.encoder.pairs import ScoredPiece
from mtqa_plugin.encoder.spec import LARGE
from mtqa_plugin.measures.family import Batch, Family
from mtqa_plugin.measures.suspects import FAULTS, NO_TOKENS, add_odds, spans, word_probabilities
from mtqa_plugin.segment import CATEGORIES, OUTCOMES, Suspect

PREDICTORS = {
    **{f"pair_{name}": f"how much the segment reads like one with {FAULTS[name]}" for name in OUTCOMES},
    **{
        f"word_{name}": f"how much its worst word reads like those marked as {FAULTS[name]}"
        for name in OUTCOMES
    },
}
# In log-odds. With this much less, words' probabilities are calibrated on the Slovak development documents.
WORD_OVERCONFIDENCE = 1.0


def suspects_in(target: str, scored: ScoredPiece) -> Iterator[Suspect]:
    words, membership = word_membership(target, scored.piece.target.offsets)
    probabilities = word_probabilities(membership, scored.tokens - WORD_OVERCONFIDENCE)
    by_category = probabilities[:, -len(CATEGORIES) :]
    return spans(words, probabilities[:, 0], by_category)


def pooled(pieces: Sequence[ScoredPiece]) -> np.ndarray:
    nothing = np.empty((0, len(OUTCOMES)))
    wholes = np.vstack([nothing, *(each.whole for each in pieces)])
    tokens = np.vstack([nothing, *(each.tokens for each in pieces)])
    return np.concatenate([add_odds(wholes), tokens.max(axis=0, initial=NO_TOKENS)])


def measure(batch: Batch) -> np.ndarray:
    for at, (segment, pieces) in enumerate(zip(batch.segments, batch.pairs, strict=True)):
        batch.suspects[at] = tuple(each for scored in pieces for each in suspects_in(segment.target, scored))
    return np.array([pooled(pieces) for pieces in batch.pairs])


FAMILY = Family("pair_errors", "pair-errors-1", PREDICTORS, measure, (LARGE,))
