"""The encoder's states for every training text, kept on disk so that each text is encoded once."""

import pickle
from collections.abc import Iterable

import numpy as np
from rich.progress import track

from mtqa_plugin.encoder.loading import load_encoder
from mtqa_plugin.encoder.runtime import Encoded
from mtqa_plugin.encoder.spec import BASE
from mtqa_plugin.files import write_atomically
from recipes.data import WORK

TEXTS_A_SHARD = 2000


class StateStore:
    """A folder of shards. An interrupted run loses one shard at most, and runs may add side by side."""

    def __init__(self) -> None:
        self.folder = WORK / BASE.build
        self.folder.mkdir(parents=True, exist_ok=True)
        self.texts: dict[str, tuple[np.ndarray, np.ndarray, np.ndarray]] = {}
        self.encoder = load_encoder(BASE)
        for index in sorted(self.folder.glob("*.index")):
            self.open_shard(index.stem)

    def __getitem__(self, text: str) -> Encoded:
        states, ids, offsets = self.texts[text]
        return self.encoder.with_states(states.astype(np.float32), ids, offsets)

    def tokens(self, text: str) -> int:
        return len(self.texts[text][0])

    def open_shard(self, name: str) -> None:
        states = np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="r"))
        start = 0
        for text, ids, offsets in pickle.loads((self.folder / f"{name}.index").read_bytes()):
            self.texts[text] = (states[start : start + len(ids)], ids, offsets)
            start += len(ids)

    def add(self, texts: Iterable[str]) -> None:
        missing = [text for text in dict.fromkeys(texts) if text not in self.texts]
        for start in track(
            range(0, len(missing), TEXTS_A_SHARD), f"Encoding {len(missing)} texts", disable=not missing
        ):
            encoded = self.encoder.encode(missing[start : start + TEXTS_A_SHARD])
            name = np.random.default_rng().bytes(8).hex()
            states = np.concatenate([each.states for each in encoded.values()], dtype=np.float16)
            np.save(self.folder / f"{name}.npy", states)
            with write_atomically(self.folder / f"{name}.index") as index:
                pickle.dump([(text, each.ids, each.offsets) for text, each in encoded.items()], index)
            self.open_shard(name)
