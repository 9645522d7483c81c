"""Examples as padded tensors, with what each channel should say. NaN means that nothing is known."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from mtqa_plugin.encoder.alignment import Piece, pieces_of
from mtqa_plugin.encoder.session import like_length_batches
from mtqa_plugin.measures.word_evidence import FACTS, VECTORS, evidence
from mtqa_plugin.measures.word_head import CHANNELS, MARKED, PLANTED
from mtqa_plugin.segment import CATEGORIES
from recipes.examples import Example
from recipes.states import StateStore

TOKENS_A_STEP = 2048
MARKED_ANY, MARKED_MAJOR = CHANNELS.index("marked_any"), CHANNELS.index("marked_major")
SEGMENT = slice(CHANNELS.index("segment_any"), None)


class Tensors(NamedTuple):
    vectors: torch.Tensor
    facts: torch.Tensor
    present: torch.Tensor
    token_labels: torch.Tensor
    segment_labels: torch.Tensor


def token_labels(example: Example, piece: Piece) -> np.ndarray:
    offsets = np.concatenate([piece.source.offsets, piece.target.offsets])
    in_source = np.arange(len(offsets)) < len(piece.source)
    by_rater: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((len(offsets), 2 + len(CATEGORIES))))
    open_question = np.tile(
        [category not in example.expressible for category in CATEGORIES], (len(offsets), 1)
    )
    for span in example.spans:
        hit = (in_source == span.in_source) & (offsets[:, 0] < span.end) & (offsets[:, 1] > span.start)
        marks = [True, span.major, *(category in span.categories for category in CATEGORIES)]
        by_rater[span.rater][np.ix_(hit, marks)] = 1
        open_question[np.ix_(hit, [category in span.maybe for category in CATEGORIES])] = True
    shares = sum(by_rater.values(), by_rater.default_factory()) / example.raters
    typed = np.where(open_question & (shares[:, 2:] == 0), np.nan, np.sqrt(shares[:, 2:]))
    labels = np.full((len(offsets), len(CHANNELS)), np.nan, np.float32)
    if example.planted:
        labels[:, PLANTED] = typed
        if example.anchor:
            labels[~in_source, MARKED] = typed[~in_source]
            labels[~in_source, MARKED_ANY] = labels[~in_source, MARKED_MAJOR] = np.maximum(
                shares[~in_source, 0], 0.02
            )
        return labels
    labels[:, [MARKED_ANY, MARKED_MAJOR]] = shares[:, :2]
    labels[:, MARKED] = typed
    # Words that no rater marked show the planted channels what sound machine translation looks like.
    labels[shares[:, 0] == 0, PLANTED] = 0
    if example.share:
        labels[in_source] = np.nan  # Most sets have no way to mark an omitted word.
    return labels


def segment_labels(example: Example) -> np.ndarray:
    labels = np.full(len(CHANNELS), np.nan, np.float32)
    if example.planted:
        known = [category in example.expressible for category in CATEGORIES]
        labels[PLANTED] = np.where(known, example.outcomes[1:], np.nan)
        if example.anchor:
            # Not 0 and 1: raters fault some sound text, and miss some errors.
            faulty, *categories, lexical = example.outcomes
            soft = 0.1 + 0.85 * np.array([faulty, *categories, lexical])
            labels[SEGMENT] = (
                soft[0],
                *soft[1:-1] * faulty,
                soft[-1],
                0.1 + 0.8 * faulty,
                0.05 + 0.55 * faulty,
            )
    else:
        labels[SEGMENT] = (*example.outcomes, example.share, example.penalty / (example.penalty + 3))
    return labels


def tensors(examples: Sequence[Example], store: StateStore) -> Tensors:
    pieces = [pieces_of(store[example.source], store[example.target])[0] for example in examples]
    lengths = np.array([len(piece.source) + len(piece.target) for piece in pieces])
    shape = (len(pieces), lengths.max())
    vectors, facts = (np.zeros((*shape, width), np.float32) for width in (VECTORS, FACTS))
    labels = np.full((*shape, len(CHANNELS)), np.nan, np.float32)
    for at, (example, piece, length) in enumerate(zip(examples, pieces, lengths, strict=True)):
        vectors[at, :length], facts[at, :length] = evidence(piece)
        labels[at, :length] = token_labels(example, piece)
    present = np.arange(shape[1]) < lengths[:, None]
    whole = np.stack([segment_labels(example) for example in examples])
    return Tensors(*map(torch.from_numpy, (vectors, facts, present, labels, whole)))


def steps(examples: Sequence[Example], store: StateStore, chance: np.random.Generator) -> Iterator[list[int]]:
    """Indices of examples of like length, a step's worth at a time, in random order."""
    lengths = np.array([store.tokens(example.source) + store.tokens(example.target) for example in examples])
    batches = list(like_length_batches(lengths + chance.random(len(lengths)) * 3, TOKENS_A_STEP))
    return (batches[at] for at in chance.permutation(len(batches)))
