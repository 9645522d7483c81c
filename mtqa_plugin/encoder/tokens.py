"""Text as the tokens of XLM-R, which all its sizes share."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

VOCABULARY = 250_002
OPEN, CLOSE, UNKNOWN = 0, 2, 3


class Tokens(NamedTuple):
    ids: np.ndarray
    offsets: np.ndarray  # Start and end in code points. A word's first token includes the space before it.


class Tokenizer:
    def __init__(self, model: Path):
        from sentencepiece import SentencePieceProcessor

        self._pieces = SentencePieceProcessor(model_proto=model.read_bytes())
        self._starts_word = {UNKNOWN: True}

    def __call__(self, text: str) -> Tokens:
        found = self._pieces.encode(text, out_type="offset_mapping")
        ids = np.array(found["ids"], np.int64)
        # The checkpoint's table is SentencePiece's moved up by one, with its own unknown token.
        return Tokens(
            np.where(ids == 0, UNKNOWN, ids + 1), np.array(found["offsets"], np.int32).reshape(-1, 2)
        )

    def word_starts(self, ids: np.ndarray) -> np.ndarray:
        """True where a token begins a word, a number or a punctuation mark."""
        tokens = ids.tolist()
        for token in set(tokens).difference(self._starts_word):
            self._starts_word[token] = not self._pieces.id_to_piece(token - 1)[0].isalpha()
        return np.array([self._starts_word[token] for token in tokens], bool)


def sequence_of(*texts: np.ndarray) -> np.ndarray:
    """The ids of one text, or of two that are read together, between the tokens that open and close them."""
    return np.concatenate([[OPEN], *(part for ids in texts for part in (ids, [CLOSE, CLOSE]))])[:-1]
