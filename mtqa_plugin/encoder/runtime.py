"""Texts in, one state for each token out."""

import math
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from mtqa_plugin.encoder import spec
from mtqa_plugin.encoder.session import PackedSession, like_length_batches
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.files import cache_folder


@dataclass(frozen=True)
class Encoded:
    """A row a token, without the tokens that open and close a text."""

    states: np.ndarray
    ids: np.ndarray
    offsets: np.ndarray  # Start and end in code points. A word's first token includes the space before it.
    embeddings: np.ndarray  # Each token's vector without context, as spec.EMBEDDING_ROW.
    word_starts: np.ndarray  # True where a token begins a word, a number or a punctuation mark.

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, tokens: slice) -> "Encoded":
        return Encoded(*(column[tokens] for column in vars(self).values()))


def dequantised(rows: np.ndarray) -> np.ndarray:
    return rows["values"] * rows["scale"][:, None]


def even_slices(length: int, count: int) -> list[slice]:
    return [slice(*edges) for edges in pairwise(length * part // count for part in range(count + 1))]


class Encoder:
    def __init__(self, folder: Path):
        from sentencepiece import SentencePieceProcessor

        self.tokenizer = SentencePieceProcessor(model_proto=(folder / spec.TOKENIZER_FILE).read_bytes())
        self.embeddings = np.memmap(
            folder / spec.EMBEDDINGS_FILE, spec.EMBEDDING_ROW, "r", shape=spec.VOCABULARY
        )
        self.session = PackedSession(folder / spec.GRAPH_FILE)
        self.starts_word = cache(self._starts_word)

    def _starts_word(self, token: int) -> bool:
        first = self.tokenizer.id_to_piece(token - 1)[0] if token != spec.UNKNOWN else ""
        return not first.isalpha()

    def with_states(self, states: np.ndarray, ids: np.ndarray, offsets: np.ndarray) -> Encoded:
        starts = np.fromiter(map(self.starts_word, ids.tolist()), bool, len(ids))
        return Encoded(states, ids, offsets, np.asarray(self.embeddings)[ids], starts)

    def tokenise(self, text: str) -> tuple[np.ndarray, np.ndarray]:
        tokens = self.tokenizer.encode(text, out_type="offset_mapping")
        ids = np.array(tokens["ids"], np.int64)
        # The checkpoint's table is SentencePiece's moved up by one, with its own unknown token.
        return np.where(ids == 0, spec.UNKNOWN, ids + 1), np.array(tokens["offsets"], np.int32).reshape(-1, 2)

    def encode(self, texts: Iterable[str]) -> dict[str, Encoded]:
        """Encode each distinct text once. One that exceeds the window goes through in even pieces."""
        encoded = {}
        pieces = []
        for text in dict.fromkeys(texts):
            ids, offsets = self.tokenise(text)
            whole = encoded[text] = self.with_states(
                np.empty((len(ids), spec.WIDTH), np.float32), ids, offsets
            )
            if len(whole):
                pieces += [
                    whole[part] for part in even_slices(len(whole), math.ceil(len(whole) / spec.WINDOW))
                ]
        for batch in like_length_batches([len(piece) + 2 for piece in pieces]):
            self.fill_states([pieces[index] for index in batch])
        return encoded

    def fill_states(self, pieces: list[Encoded]) -> None:
        lengths = [len(piece) + 2 for piece in pieces]
        ids = np.concatenate([part for piece in pieces for part in ([spec.OPEN], piece.ids, [spec.CLOSE])])
        positions = np.concatenate([np.arange(length, dtype=np.int64) for length in lengths])
        embeddings = dequantised(np.asarray(self.embeddings)[ids])
        outputs = self.session.run(lengths, embeddings=embeddings, positions=positions)
        for piece, states in zip(pieces, outputs, strict=True):
            piece.states[:] = states[1:-1]


def built_folder(folder: Path | None = None) -> Path:
    """The folder of the built encoder. `folder` may hold a build, or the published weights to build from."""
    if folder and (folder / spec.GRAPH_FILE).is_file():
        return folder
    destination = cache_folder() / spec.BUILD
    if folder and not (folder / spec.WEIGHTS_FILE).is_file():
        raise MtqaError(
            f"neither {spec.WEIGHTS_FILE} of {spec.REPOSITORY} nor a built encoder is here", folder
        )
    if not destination.is_dir():
        from mtqa_plugin.encoder.build import build_encoder

        build_encoder(destination, folder)
    return destination


_loading = threading.Lock()


def load_encoder(folder: Path | None = None) -> Encoder:
    """The process's one encoder, fetched and built first if need be."""
    with _loading:
        return _open_encoder(built_folder(folder))


@cache
def _open_encoder(folder: Path) -> Encoder:
    try:
        return Encoder(folder)
    except Exception as error:  # onnxruntime's errors share no narrower base.
        cause = str(error).splitlines()[0]
        raise MtqaError(
            f"the encoder is damaged ({cause}); delete it and run `mtqa download`", folder
        ) from error
