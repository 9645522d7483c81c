"""Reading a source and its target together, and what the trained head makes of each token."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from mtqa_plugin.encoder.alignment import Piece, stretches
from mtqa_plugin.encoder.runtime import Encoder
from mtqa_plugin.encoder.spec import ADAPTERS, WINDOW, EncoderSpec
from mtqa_plugin.encoder.tokens import sequence_of


class ScoredPiece(NamedTuple):
    """Log-odds, with a column for each of OUTCOMES."""

    piece: Piece
    tokens: np.ndarray  # That a token of the target is part of such an error.
    whole: np.ndarray  # That the piece has one.


@cache
def _head(spec: EncoderSpec) -> list[np.ndarray]:
    with np.load(spec.data(ADAPTERS)) as stored:
        names = ("moments", "hidden.weight", "hidden.bias", "output.weight", "output.bias")
        return [stored[name].astype(np.float32) for name in names]


def head_scores(states: np.ndarray, spec: EncoderSpec) -> np.ndarray:
    """For each token, its own log-odds and then its part in the piece's."""
    (mean, deviation), hidden, hidden_bias, output, output_bias = _head(spec)
    x = (states - mean) / deviation @ hidden.T + hidden_bias
    gelu = x / 2 * (1 + np.tanh(0.7978846 * (x + 0.044715 * x * x * x)))
    return gelu @ output.T + output_bias


def read_pairs(encoder: Encoder, pairs: Sequence[tuple[str, str]]) -> list[list[ScoredPiece]]:
    """Each (source, target) in one piece; in several if it exceeds the window, in none if one is empty."""
    owners, texts = [], []
    for number, pair in enumerate(pairs):
        source, target = map(encoder.unread, pair)
        # Two more tokens part the texts, and rounding may give a stretch two more than its share.
        some = stretches(source, target, math.ceil((len(source) + len(target)) / (WINDOW - 4)))
        owners += [number] * len(some)
        texts += some
    scored = {}
    for at, aligning, last in encoder.run([sequence_of(source.ids, target.ids) for source, target in texts]):
        source, target = texts[at]
        in_source, in_target = slice(1, 1 + len(source)), slice(-1 - len(target), -1)
        piece = Piece.of(
            replace(source, states=aligning[in_source].copy()),
            replace(target, states=aligning[in_target].copy()),
            encoder.spec,
        )
        own, parts = np.split(head_scores(last, encoder.spec), 2, axis=1)
        scored[at] = ScoredPiece(piece, own[in_target], np.logaddexp.reduce(parts))
    results: list[list[ScoredPiece]] = [[] for _ in pairs]
    for at, number in enumerate(owners):
        results[number].append(scored[at])
    return results
