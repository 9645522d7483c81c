"""Universal parts of speech from the encoder's states: a linear layer trained on a Slovak treebank."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mtqa_plugin.language.codes import primary

if TYPE_CHECKING:
    from mtqa_plugin.encoder.runtime import Encoded

# Every tag of Universal Dependencies but PUNCT and SYM, which are not words.
TAGS = (
    *("NOUN", "ADJ", "VERB", "DET", "ADP", "PROPN", "CCONJ", "SCONJ"),
    *("INTJ", "ADV", "PRON", "AUX", "NUM", "PART", "X"),
)
WEIGHTS_FILE = Path(__file__).with_name("tagger.npy")
SIGNATURE = "sk-snk-1"


def features(encoded: "Encoded", spans: Sequence[tuple[int, int]]) -> np.ndarray:
    """For each word, the states of its first and last token (stem and ending), and a 1 for the bias."""
    starts, ends = np.array(spans, int).reshape(-1, 2).T
    first = np.searchsorted(encoded.offsets[:, 1], starts, side="right")
    last = np.searchsorted(encoded.offsets[:, 0], ends, side="left") - 1
    states = [encoded.states.take(tokens, axis=0, mode="clip") for tokens in (first, last)]
    return np.hstack([*states, np.ones((len(starts), 1), np.float32)])


def tag_spans(encoded: "Encoded", spans: Sequence[tuple[int, int]]) -> list[str]:
    if not len(encoded.states):
        return ["X"] * len(spans)
    return [TAGS[best] for best in (features(encoded, spans) @ _weights()).argmax(axis=1)]


def tag(text: str, encoded: "Encoded") -> list[str]:
    """A tag for each of the text's words."""
    from mtqa_plugin.language.words import words

    return tag_spans(encoded, [(word.start, word.end) for word in words(text)])


def caveats(languages: Iterable[str]) -> Iterator[str]:
    if any(primary(language) != "sk" for language in languages):
        yield "The tagger was trained and tested on Slovak only; for other languages, prefer CoNLL-U files."


@cache
def _weights() -> np.ndarray:
    return np.load(WEIGHTS_FILE, allow_pickle=False)
