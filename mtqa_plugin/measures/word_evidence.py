"""The word head's input for each token: its state, its counterpart's, and how well the two match."""

from functools import cache
from typing import NamedTuple

import numpy as np

from mtqa_plugin.encoder.alignment import SHARPNESS, Piece, softmax, standardised, unit_rows
from mtqa_plugin.encoder.runtime import Encoded, dequantised
from mtqa_plugin.encoder.spec import BASE, EMBEDDING_MEAN

VECTORS = 3 * BASE.width
FACTS = 20


class TextVectors(NamedTuple):
    """One text's tokens and words as unit vectors, both with and without their context."""

    encoded: Encoded
    tokens: np.ndarray
    bare_tokens: np.ndarray
    words: np.ndarray
    bare_words: np.ndarray
    word_of: np.ndarray  # For each token, the number of its word.
    place: np.ndarray  # For each token, how far along the text it stands.


@cache
def _embedding_mean() -> np.ndarray:
    return np.load(BASE.data(EMBEDDING_MEAN))


def _side(encoded: Encoded, tokens: np.ndarray) -> TextVectors:
    bare = unit_rows(dequantised(encoded.embeddings) - _embedding_mean())
    word_of = np.cumsum(encoded.word_starts) - encoded.word_starts[0]
    members = (np.arange(word_of[-1] + 1)[:, None] == word_of).astype(np.float32)
    place = (np.arange(len(encoded)) + 0.5) / len(encoded)
    return TextVectors(
        encoded, tokens, bare, unit_rows(members @ tokens), unit_rows(members @ bare), word_of, place
    )


def _word_facts(own: TextVectors, other: TextVectors) -> np.ndarray:
    """A row a word. Here and below, the numbers only bring each fact near the range of -1 to 1."""
    cosines, bare = own.words @ other.words.T, own.bare_words @ other.bare_words.T
    chooses, chosen = softmax(SHARPNESS * cosines, 1), softmax(SHARPNESS * cosines, 0)
    best, both = cosines.max(axis=1), cosines + bare
    facts = (
        8 * (best - 0.45),
        np.full_like(best, 8 * (best.mean() - 0.45)),
        4 * (chooses * chosen).sum(axis=1) - 2,
        8 * (bare.max(axis=1) - 0.3),
        8 * ((chooses * bare).sum(axis=1) - 0.2),
        5 * (both.max(axis=1) - 0.7),
        4 * (both - both.max(axis=0)).max(axis=1),  # How nearly some word of the other side prefers this one.
        np.log(np.bincount(own.word_of)),
    )
    return np.stack(facts, axis=1)


def _fill(
    own: TextVectors, other: TextVectors, cosines: np.ndarray, vectors: np.ndarray, facts: np.ndarray
) -> None:
    chooses, chosen = softmax(SHARPNESS * cosines, 1), softmax(SHARPNESS * cosines, 0)
    counterpart, bare = chooses @ other.tokens, own.bare_tokens @ other.bare_tokens.T
    state, opposite, product = np.split(vectors, 3, axis=1)
    state[:] = standardised(own.encoded.states)
    np.multiply(counterpart, BASE.width**0.5, out=opposite)
    np.multiply(counterpart, own.tokens * (BASE.width / 2), out=product)
    token_facts = (
        8 * (cosines.max(axis=1) - 0.45),
        4 * (chooses * chosen).sum(axis=1) - 2,
        2 * np.minimum(chosen.sum(axis=1), 2) - 2,
        8 * (bare.max(axis=1) - 0.3),
        8 * ((chooses * bare).sum(axis=1) - 0.2),
        6 * np.abs(own.place - chooses @ other.place),
        2 * (own.encoded.ids[:, None] == other.encoded.ids).any(axis=1),
        np.log1p(own.encoded.ids) / 2 - 4,  # The vocabulary is sorted by frequency.
        20 * np.einsum("ij,ij->i", own.tokens, own.bare_tokens),
        2 * own.encoded.word_starts - 1,
        2 * np.clip(np.log(len(own.place) / len(other.place)), -1.5, 1.5),
    )
    for column, fact in enumerate(token_facts, 1):
        facts[:, column] = fact
    facts[:, 1 + len(token_facts) :] = _word_facts(own, other)[own.word_of]


def evidence(piece: Piece) -> tuple[np.ndarray, np.ndarray]:
    """Vectors and facts, a row a token: the source's and then the target's."""
    source, target = (
        _side(piece.source, piece.source_directions),
        _side(piece.target, piece.target_directions),
    )
    split = len(piece.source)
    vectors, facts = (np.empty((split + len(piece.target), width), np.float32) for width in (VECTORS, FACTS))
    facts[:split, 0], facts[split:, 0] = -1, 1
    _fill(source, target, piece.cosines.T, vectors[:split], facts[:split])
    _fill(target, source, piece.cosines, vectors[split:], facts[split:])
    return vectors, facts
