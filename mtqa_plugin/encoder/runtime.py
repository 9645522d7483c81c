"""Texts in, one state for each token out.

Text beyond the window is encoded in even pieces, and source and target are compared piece by piece. Nothing
is cut off, but an omission near a boundary is harder to see.
"""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from mtqa_plugin.encoder.session import PackedSession, like_length_batches, split_rows
from mtqa_plugin.encoder.spec import EMBEDDINGS_FILE, PROBES, TOKENIZER_FILE, WINDOW, EncoderSpec
from mtqa_plugin.encoder.tokens import VOCABULARY, Tokenizer, sequence_of

LEAST_AGREEMENT = 0.96  # int8 gives 0.99; saturated sums or other weights fall far below.


@dataclass(frozen=True)
class Encoded:
    """A row a token, without the tokens that open and close a text."""

    states: np.ndarray
    ids: np.ndarray
    offsets: np.ndarray
    embeddings: np.ndarray  # Each token's vector without context, as EncoderSpec.embedding_row.
    word_starts: np.ndarray

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, tokens: slice) -> "Encoded":
        return Encoded(*(column[tokens] for column in vars(self).values()))


def dequantised(rows: np.ndarray) -> np.ndarray:
    return rows["values"] * rows["scale"][:, None]


def even_slices(length: int, count: int) -> list[slice]:
    return [slice(*edges) for edges in pairwise(length * part // count for part in range(count + 1))]


class Encoder:
    """A built encoder: a tokenizer, embeddings, and graphs that run in the order of their names."""

    def __init__(self, spec: EncoderSpec, folder: Path):
        self.spec = spec
        self.tokenise = Tokenizer(folder / TOKENIZER_FILE)
        self.embeddings = np.memmap(folder / EMBEDDINGS_FILE, spec.embedding_row, "r", shape=VOCABULARY)
        self.first, *self.later = map(PackedSession, sorted(folder.glob("*.onnx")))

    def check(self) -> None:
        """Compare a few states with those of the fp32 model, to catch wrong weights or arithmetic."""
        probes = json.loads(self.spec.data(PROBES).read_bytes())
        for text, encoded in self.encode(probes).items():
            expected = np.array(probes[text])
            agreement = np.corrcoef(encoded.states[:, : expected.shape[1]].ravel(), expected.ravel())[0, 1]
            if not agreement >= LEAST_AGREEMENT:
                raise ValueError(f"its states agree with the stored ones at only {agreement:.3f}")

    def with_states(self, states: np.ndarray, ids: np.ndarray, offsets: np.ndarray) -> Encoded:
        return Encoded(states, ids, offsets, np.asarray(self.embeddings)[ids], self.tokenise.word_starts(ids))

    def unread(self, text: str) -> Encoded:
        """A text's tokens, with room for their states."""
        ids, offsets = self.tokenise(text)
        return self.with_states(np.empty((len(ids), self.spec.width), np.float32), ids, offsets)

    def encode(self, texts: Iterable[str]) -> dict[str, Encoded]:
        """Encode each distinct text once. One that exceeds the window goes through in even pieces."""
        encoded = {text: self.unread(text) for text in dict.fromkeys(texts)}
        pieces = [
            whole[part]
            for whole in filter(len, encoded.values())
            for part in even_slices(len(whole), math.ceil(len(whole) / WINDOW))
        ]
        for at, _, states in self.run([sequence_of(piece.ids) for piece in pieces]):
            pieces[at].states[:] = states[1:-1]
        return encoded

    def run(self, sequences: Sequence[np.ndarray]) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        """In any order: each sequence's number, its states in the aligning layer, and its last states."""
        for batch in like_length_batches([len(ids) for ids in sequences]):
            lengths = [len(sequences[at]) for at in batch]
            rows = np.asarray(self.embeddings)[np.concatenate([sequences[at] for at in batch])]
            positions = np.concatenate([np.arange(length, dtype=np.int64) for length in lengths])
            aligning = states = self.first.run(lengths, embeddings=dequantised(rows), positions=positions)
            for number, layer in enumerate(self.later, 2):
                states = layer.run(lengths, x=states)
                aligning = states if number <= self.spec.aligning_layer else aligning
            yield from zip(batch, split_rows(aligning, lengths), split_rows(states, lengths), strict=True)
