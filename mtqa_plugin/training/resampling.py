"""Folds and bootstrap samples that keep each document whole."""

from collections.abc import Iterator

import numpy as np

HELD_OUT = 0.25


def folds(documents: np.ndarray, count: int, seed: int) -> list[np.ndarray]:
    """For each fold, which rows it holds out. The largest documents are dealt first, to even the sizes."""
    _, numbers, sizes = np.unique(documents, return_inverse=True, return_counts=True)
    order = np.lexsort((np.random.default_rng(seed).random(len(sizes)), -sizes))
    fold_of = np.argsort(order) % count
    return [fold_of[numbers] == fold for fold in range(min(count, len(sizes)))]


def bootstrap_samples(
    documents: np.ndarray, count: int, seed: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each sample, how often each row is drawn and which rows are held out.

    A sample of full size misses about 37% of the documents, and the held-out quarter comes from those.
    Drawing from three quarters instead would widen every interval.
    """
    distinct, numbers = np.unique(documents, return_inverse=True)
    random, size = np.random.default_rng(seed), len(distinct)
    for _ in range(count):
        drawn = np.bincount(random.integers(size, size=size), minlength=size)
        held = np.zeros(size, dtype=bool)
        held[random.permutation(np.flatnonzero(drawn == 0))[: round(HELD_OUT * size)]] = True
        yield drawn[numbers].astype(float), held[numbers]
