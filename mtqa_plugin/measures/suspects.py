"""From a head's token scores to the few spans worth pointing at."""

from collections.abc import Iterator

import numpy as np

from mtqa_plugin.language.words import Word
from mtqa_plugin.segment import CATEGORIES, Suspect

FAULTS = {
    "any": "errors",
    "major": "major errors",
    "predication": "agreement or tense errors",
    "modality": "errors of negation, must or may, or mood",
    "correlativeness": "errors of case, preposition or word order",
    "compound": "wrongly linked clauses",
    "lexical": "errors of meaning or word choice",
}
LEAST_PROBABILITY = 0.5  # A word is pointed at only if it is more likely wrong than right.
SHARE_OF_NEIGHBOUR = 0.75
SPANS_A_PIECE = 5
NO_TOKENS = -12.0


def add_odds(log_odds: np.ndarray) -> np.ndarray:
    return np.logaddexp.reduce(log_odds, axis=0, initial=NO_TOKENS)


def word_probabilities(membership: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
    """A word is as doubtful, in each channel, as its worst token."""
    probabilities = 1 / (1 + np.exp(-np.clip(log_odds, -30, 30)))
    return (membership[:, :, None] * probabilities).max(axis=1)


def spans(words: list[Word], doubt: np.ndarray, by_category: np.ndarray) -> Iterator[Suspect]:
    """The worst runs of words that are likely to be wrong, each under its likeliest category."""
    # Doubt spreads to a word's neighbours, which are left out so that the span stays on the fault.
    padded = np.pad(doubt, 2)
    nearby = np.maximum.reduce([padded[shift : shift + len(doubt)] for shift in range(5)])
    doubtful = np.flatnonzero(doubt >= np.maximum(LEAST_PROBABILITY, SHARE_OF_NEIGHBOUR * nearby))
    runs = np.split(doubtful, np.flatnonzero(np.diff(doubtful) > 1) + 1) if len(doubtful) else []
    for run in sorted(runs, key=lambda run: -doubt[run].max())[:SPANS_A_PIECE]:
        category = CATEGORIES[int(by_category[run].max(axis=0).argmax())]
        yield Suspect(words[run[0]].start, words[run[-1]].end, category, round(float(doubt[run].max()), 3))
