"""Predictors from the word head: how many errors of each kind it expects, and how sure it is of the worst."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from mtqa_plugin.encoder.alignment import Piece, word_membership
from mtqa_plugin.encoder.spec import BASE
from mtqa_plugin.measures.family import Batch, Family
from mtqa_plugin.measures.suspects import FAULTS, NO_TOKENS, add_odds, spans, word_probabilities
from mtqa_plugin.measures.word_head import CHANNELS, HEAD_VERSION, MARKED, PLANTED, TokenScores, token_scores
from mtqa_plugin.segment import CATEGORIES, Suspect

SUMS = {
    "marked_any": "words like those that people mark as errors",
    "marked_major": "words like those that people mark as major errors",
    **{f"marked_{name}": f"words like those that people mark as {FAULTS[name]}" for name in CATEGORIES},
    **{f"planted_{name}": f"words like planted {FAULTS[name]}" for name in CATEGORIES},
    "segment_any": "likeness to segments in which people found an error",
    **{
        f"segment_{name}": f"likeness to segments in which people found {FAULTS[name]}" for name in CATEGORIES
    },
    "segment_agreed": "likeness to segments in which most raters found an error",
    "segment_penalty": "likeness to segments with many or grave errors",
}
PREDICTORS = SUMS | {
    "planted_any": "words like planted errors of any kind",
    **{f"sure_{name}": f"a word that is surely like planted {FAULTS[name]}" for name in CATEGORIES},
    "omitted_words": "source words that seem to be left out",
    "marked_density": "the share of words like those that people mark as errors",
}
# People mark the target alone, so these channels learnt nothing of the source.
TARGET_ONLY = [at for at, name in enumerate(CHANNELS) if name.startswith("marked_")]


def suspects_in(target: str, piece: Piece, scores: np.ndarray) -> Iterator[Suspect]:
    words, membership = word_membership(target, piece.target.offsets)
    by_category = word_probabilities(membership, np.maximum(scores[:, MARKED], scores[:, PLANTED]))
    marked = word_probabilities(membership, scores[:, [CHANNELS.index("marked_any")]])
    return spans(words, np.hstack([by_category, marked]).max(axis=1), by_category)


def pooled(scores: Sequence[TokenScores]) -> np.ndarray:
    """A segment's predictors, from the scores of its pieces."""
    empty = np.empty((0, len(CHANNELS)), np.float32)
    source, target = (np.concatenate([empty, *(piece[side] for piece in scores)]) for side in range(2))
    both = np.concatenate([source, target])
    sums = add_odds(both)
    sums[TARGET_ONLY] = add_odds(target[:, TARGET_ONLY])
    sure = np.logaddexp(0, both[:, PLANTED].max(axis=0, initial=NO_TOKENS))
    omitted = add_odds(source[:, CHANNELS.index("planted_lexical")])
    density = sums[CHANNELS.index("marked_any")] - np.log1p(len(target))
    return np.array([*sums, add_odds(sums[PLANTED]), *sure, omitted, density])


def measure(batch: Batch) -> np.ndarray:
    every_piece: list[Piece] = [piece for pieces in batch.pieces for piece in pieces]
    remaining = iter(token_scores(every_piece))
    rows = []
    for at, (segment, pieces) in enumerate(zip(batch.segments, batch.pieces, strict=True)):
        scores = list(islice(remaining, len(pieces)))
        rows.append(pooled(scores))
        batch.suspects[at] = tuple(
            each
            for piece, scored in zip(pieces, scores, strict=True)
            for each in suspects_in(segment.target, piece, scored.target)
        )
    return np.array(rows)


FAMILY = Family("word_errors", f"word-errors-{HEAD_VERSION}", PREDICTORS, measure, (BASE,))
