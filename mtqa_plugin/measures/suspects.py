"""Turning the word head's token scores into the suspect spans that notes show."""

from collections.abc import Iterator, Sequence

import numpy as np

from mtqa_plugin.encoder.alignment import SHARPNESS, Piece, softmax, word_membership
from mtqa_plugin.language.words import Word
from mtqa_plugin.measures.word_head import CHANNELS, MARKED, PLANTED, TokenScores
from mtqa_plugin.segment import CATEGORIES, Segment, Suspect

LEAST_PROBABILITY = 0.12
LEAST_FOR_OMISSION = 0.35
SHARE_OF_NEIGHBOUR = 0.6
SPANS_A_PIECE = 5


def word_probabilities(membership: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
    """Each word's error probability by category: the highest of its tokens'."""
    probabilities = 1 / (1 + np.exp(-np.clip(log_odds, -30, 30)))
    return (membership[:, :, None] * probabilities).max(axis=1)


def spans(
    words: list[Word], probabilities: np.ndarray, least: float
) -> Iterator[tuple[int, int, str, float]]:
    """Runs of doubtful words, each named by the category of its worst word."""
    doubt = probabilities.max(axis=1)
    # Doubt spreads to a word's neighbours, which are left out so that the span stays on the fault.
    padded = np.pad(doubt, 2)
    nearby = np.maximum.reduce([padded[shift : shift + len(doubt)] for shift in range(5)])
    doubtful = np.flatnonzero(doubt >= np.maximum(least, SHARE_OF_NEIGHBOUR * nearby))
    for run in np.split(doubtful, np.flatnonzero(np.diff(doubtful) > 1) + 1) if len(doubtful) else ():
        by_category = probabilities[run].max(axis=0)
        category = int(by_category.argmax())
        yield (
            words[run[0]].start,
            words[run[-1]].end,
            CATEGORIES[category],
            round(float(by_category[category]), 3),
        )


def target_suspects(target: str, piece: Piece, scores: np.ndarray) -> Iterator[Suspect]:
    log_odds = np.maximum(scores[:, MARKED], scores[:, PLANTED])
    # Where people would mark a word, its likeliest category takes that doubt too.
    tokens, likeliest = np.arange(len(scores)), log_odds.argmax(axis=1)
    log_odds[tokens, likeliest] = np.maximum(
        log_odds[tokens, likeliest], scores[:, CHANNELS.index("marked_any")]
    )
    words, membership = word_membership(target, piece.target.offsets)
    probabilities = word_probabilities(membership, log_odds)
    return (Suspect(*span) for span in spans(words, probabilities, LEAST_PROBABILITY))


def omissions(source: str, piece: Piece, scores: np.ndarray) -> Iterator[Suspect]:
    """Doubtful source words that are aligned with no target word, and so were probably left out."""
    chosen = softmax(SHARPNESS * piece.cosines, 1).max(axis=0) > 0.5
    words, membership = word_membership(source, piece.source.offsets)
    probabilities = word_probabilities(membership, scores[:, PLANTED])
    probabilities[(membership & chosen).any(axis=1)] = 0
    probabilities[:, [CATEGORIES.index("predication"), CATEGORIES.index("correlativeness")]] = 0
    for start, end, category, probability in spans(words, probabilities, LEAST_FOR_OMISSION):
        yield Suspect(None, None, category, probability, start, end)


def find_suspects(
    segment: Segment, pieces: Sequence[Piece], scores: Sequence[TokenScores]
) -> tuple[Suspect, ...]:
    suspects: list[Suspect] = []
    for piece, (source, target) in zip(pieces, scores, strict=True):
        found = [*target_suspects(segment.target, piece, target), *omissions(segment.source, piece, source)]
        suspects += sorted(found, key=lambda suspect: -suspect.probability)[:SPANS_A_PIECE]
    return tuple(suspects)
