"""Which words of a translation stand for which words of its source, by the likeness of their states."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from mtqa_plugin.encoder.runtime import Encoded, even_slices
from mtqa_plugin.encoder.spec import BASE, LARGE, STATE_MOMENTS, WINDOW, EncoderSpec
from mtqa_plugin.language.words import Word, words
from mtqa_plugin.segment import Link

SHARPNESS = 20.0  # Turns cosines into odds of being the counterpart.
WEAKEST_LINK = 0.2
# On the same sound translations, the small encoder's cosines are this many times as high.
LIKENESS_SCALES = {BASE: 1.0, LARGE: 1.4}


@cache
def state_moments(spec: EncoderSpec) -> np.ndarray:
    return np.load(spec.data(STATE_MOMENTS))


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-6)[:, None]


def standardised(states: np.ndarray, spec: EncoderSpec = BASE) -> np.ndarray:
    mean, deviation = state_moments(spec)
    return (states - mean) / deviation


def directions(states: np.ndarray, spec: EncoderSpec = BASE) -> np.ndarray:
    """Unit vectors in which every channel counts alike. Raw states all point nearly the same way."""
    return unit_rows(standardised(states, spec))


def softmax(scores: np.ndarray, axis: int) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=axis, keepdims=True))
    return odds / odds.sum(axis=axis, keepdims=True)


@dataclass(frozen=True)
class Piece:
    """A source and its target, or matching stretches of long ones. Neither side is empty."""

    source: Encoded
    target: Encoded
    source_directions: np.ndarray
    target_directions: np.ndarray
    cosines: np.ndarray  # A row a target token, a column a source token.
    likeness_scale: float = 1.0

    @classmethod
    def of(cls, source: Encoded, target: Encoded, spec: EncoderSpec) -> "Piece":
        left, right = directions(source.states, spec), directions(target.states, spec)
        return cls(source, target, left, right, right @ left.T, LIKENESS_SCALES.get(spec, 1.0))


def stretches(source: Encoded, target: Encoded, count: int) -> list[tuple[Encoded, Encoded]]:
    """Both texts divided in proportion, which keeps the work linear in their length."""
    if not len(source) or not len(target):
        return []
    # A side with fewer tokens than there are stretches lends one token to several.
    left, right = (
        [side[cut.start : max(cut.stop, cut.start + 1)] for cut in even_slices(len(side), count)]
        for side in (source, target)
    )
    return list(zip(left, right, strict=True))


def pieces_of(source: Encoded, target: Encoded) -> list[Piece]:
    """Of two texts that the base encoder read apart."""
    count = math.ceil(max(len(source), len(target)) / WINDOW)
    return [Piece.of(left, right, BASE) for left, right in stretches(source, target, count)]


def word_membership(text: str, offsets: np.ndarray) -> tuple[list[Word], np.ndarray]:
    """The words that these tokens touch, and a matrix that is true where a word holds a token."""
    first, last = offsets[0, 0], offsets[-1, 1]
    inside = [word for word in words(text) if word.end > first and word.start < last]
    spans = np.array([(word.start, word.end) for word in inside], np.int32).reshape(-1, 2)
    return inside, (spans[:, :1] < offsets[:, 1]) & (spans[:, 1:] > offsets[:, 0])


def word_links(source: str, target: str, piece: Piece) -> list[Link]:
    """Pairs of words that choose each other. A word may have several, as a compound does."""
    source_words, in_source = word_membership(source, piece.source.offsets)
    target_words, in_target = word_membership(target, piece.target.offsets)
    if not source_words or not target_words:
        return []
    source_vectors = unit_rows(in_source.astype(np.float32) @ piece.source_directions)
    target_vectors = unit_rows(in_target.astype(np.float32) @ piece.target_directions)
    cosines = source_vectors @ target_vectors.T
    scores = SHARPNESS * cosines
    strengths = np.sqrt(softmax(scores, 0) * softmax(scores, 1))
    kept = strengths >= WEAKEST_LINK
    values = np.stack([strengths[kept], piece.likeness_scale * cosines[kept]], axis=1).tolist()
    return [
        Link(*source_words[left][1:], *target_words[right][1:], strength, likeness)
        for (left, right), (strength, likeness) in zip(np.argwhere(kept).tolist(), values, strict=True)
    ]
