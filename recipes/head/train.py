"""Train the members side by side, tune each on QRev fold by fold, and export them.

`python -m recipes.head.train` makes a new word head for `fast`. Users' models depend on the values of the
shipped one, so a new one must ship beside it as a family of its own.
"""

from concurrent.futures import ProcessPoolExecutor
from copy import deepcopy
from dataclasses import replace
from multiprocessing import get_context
from random import Random

import torch

from mtqa_plugin.engine.workers import usable_cores
from recipes.data import WORK, kept
from recipes.examples import FOLDS, Example, annotated_examples
from recipes.head.export import export
from recipes.head.fit import Learner, fit
from recipes.head.network import Member
from recipes.planting.examples import planted_examples
from recipes.states import StateStore

MEMBERS = 4
PLANTED_A_MEMBER = 115_000
LONGEST_TEXT = 200
QREV_PASSES = 3
# Rows of each kind that come along in the tuning on QRev, so that it does not undo the rest.
REHEARSED_ANNOTATED, REHEARSED_PLANTED, REHEARSED_SOUND = 1000, 1500, 700


def all_examples(store: StateStore) -> tuple[list[Example], list[Example]]:
    """The annotated examples and the planted ones, with their texts encoded."""
    annotated, planted = (
        kept("rated", annotated_examples),
        kept("planted", lambda: list(planted_examples(store))),
    )
    store.add(text for each in annotated + planted for text in (each.source, each.target))
    return annotated, planted


def train_member(number: int) -> Member:
    """The mean of the folds' weights."""
    torch.set_num_threads(1)
    torch.manual_seed(number)
    store, chance = StateStore(), Random(number)
    annotated, planted = all_examples(store)
    qrev = [each for each in annotated if each.set == "qrev" and each.split != "test"]

    def trainable(each: Example) -> bool:
        fits = all(0 < store.tokens(text) < LONGEST_TEXT for text in (each.source, each.target))
        return fits and each.split == "train" and each.set != "qrev"

    learner = Learner(Member(), annotated + planted)
    annotated, planted = list(filter(trainable, annotated)), list(filter(trainable, planted))
    fit(
        learner,
        annotated + chance.sample(planted, PLANTED_A_MEMBER),
        store,
        1e-3,
        WORK / f"member-{number}.pt",
    )
    learner.expect_strict(qrev)
    # Without anchors, a person's free translation looks worse to the head than a machine's faulty one.
    planted = [replace(each, anchor=each.set == "ntrex") for each in planted]
    sound = [each for each in planted if each.anchor and each.human]
    tuned = []
    for fold in range(FOLDS):
        rehearsed = chance.sample(annotated, REHEARSED_ANNOTATED) + chance.sample(planted, REHEARSED_PLANTED)
        rehearsed += chance.sample(sound, REHEARSED_SOUND)
        examples = [each for each in qrev if each.fold != fold] * QREV_PASSES + rehearsed
        copy = deepcopy(learner)
        fit(copy, examples, store, 5e-4, WORK / f"member-{number}-fold-{fold}.pt")
        tuned.append(copy.head.state_dict())
    member = Member()
    member.load_state_dict(
        {name: torch.stack([each[name] for each in tuned]).mean(dim=0) for name in tuned[0]}
    )
    return member


def train_head() -> None:
    all_examples(StateStore())
    with ProcessPoolExecutor(min(MEMBERS, usable_cores()), get_context("spawn")) as pool:
        export(list(pool.map(train_member, range(MEMBERS))))


if __name__ == "__main__":
    train_head()
