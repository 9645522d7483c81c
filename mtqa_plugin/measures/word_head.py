"""The trained head, which scores every token of source and target on several channels."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mtqa_plugin.encoder.alignment import Piece
from mtqa_plugin.encoder.session import PackedSession, like_length_batches, split_rows
from mtqa_plugin.measures.word_evidence import evidence
from mtqa_plugin.segment import CATEGORIES

HEAD_FILE = Path(__file__).with_name("word_head.onnx")
HEAD_VERSION = 1  # Names this head in model files and in the result cache.

# Each channel is a log-odds. "marked" ones were trained on the words that people marked, "planted" ones on
# errors made by script, and "segment" ones only through their sum over a segment.
CHANNELS = (
    *(f"marked_{name}" for name in ("any", "major", *CATEGORIES)),
    *(f"planted_{name}" for name in CATEGORIES),
    *(f"segment_{name}" for name in ("any", *CATEGORIES, "agreed", "penalty")),
)
MARKED, PLANTED = (
    slice(CHANNELS.index(f"{kind}_{CATEGORIES[0]}"), CHANNELS.index(f"{kind}_{CATEGORIES[-1]}") + 1)
    for kind in ("marked", "planted")
)
REACH = 2  # The head also sees this many tokens to either side.


class TokenScores(NamedTuple):
    """A row a token, a column a channel."""

    source: np.ndarray
    target: np.ndarray


@cache
def _session() -> PackedSession:
    return PackedSession(HEAD_FILE)


def neighbours(lengths: Sequence[int]) -> np.ndarray:
    """For each token, the rows of those around it, or -1 beyond the ends of its own piece."""
    ends = np.repeat(np.cumsum(lengths), lengths)[:, None]
    rows = np.arange(len(ends))[:, None] + np.arange(-REACH, REACH + 1)
    return np.where((rows >= ends - np.repeat(lengths, lengths)[:, None]) & (rows < ends), rows, -1).astype(
        np.int64
    )


def token_scores(pieces: Sequence[Piece]) -> list[TokenScores]:
    lengths = [len(piece.source) + len(piece.target) for piece in pieces]
    scores: dict[int, np.ndarray] = {}
    for batch in like_length_batches(lengths):
        vectors, facts = map(np.concatenate, zip(*(evidence(pieces[at]) for at in batch), strict=True))
        sizes = [lengths[at] for at in batch]
        outputs = _session().run(sizes, vectors=vectors, facts=facts, neighbours=neighbours(sizes))
        scores.update(zip(batch, split_rows(outputs, sizes), strict=True))
    return [TokenScores(*np.split(scores[at], [len(piece.source)])) for at, piece in enumerate(pieces)]
