"""What the network learns from, stage by stage."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from recipes.data import kept
from recipes.examples import Example
from recipes.pair.corpora import (
    PROSE,
    catalogue_strings,
    given_rows,
    interface,
    machine_examples,
    mismatched,
    newly_labelled,
    planted_in_prose,
    prose,
    rated,
    sound_versions,
    training,
    written,
)

INTERFACES = ("sk", "cs", "pl", "ru", "hr", "de", "es", "fr", "it", "uk", "hu", "fi", "tr", "ar", "ja", "ko")


def some(examples: Iterable[Example], count: int, chance: Random) -> list[Example]:
    usable = training(examples)
    return chance.sample(usable, min(count, len(usable)))


def shuffled(
    singles: Iterable[Example], groups: Iterable[Sequence[Example]], chance: Random
) -> list[Example]:
    """A group's versions stay side by side, so that one step sees what sets them apart."""
    every = [*([each] for each in singles), *groups]
    chance.shuffle(every)
    return [each for group in every for each in group]


def sound_text(slovak_prose: int, other_prose: int, strings: int, chance: Random) -> Iterator[Example]:
    """People's translations; the last two numbers are for each language."""
    yield from some(prose("sk"), slovak_prose, chance)
    for language in PROSE:
        yield from some(prose(language), other_prose, chance)
    for language in INTERFACES:
        yield from some(interface(language), strings, chance)


def some_written(share: float, chance: Random) -> list[list[Example]]:
    groups = [versions for versions in written() if versions[0].split == "train"]
    return chance.sample(groups, round(share * len(groups)))


def balanced(groups: Iterable[Sequence[Example]], chance: Random) -> list[list[Example]]:
    """One faulty version for each sound one. With two, it would learn to doubt any short sentence."""
    return [[right, chance.choice(faulty)] for right, *faulty in groups]


def first_stage() -> list[Example]:
    """The given model labels, and people's."""
    chance = Random(1)
    examples = [
        *training(machine_examples(given_rows())),
        *rated(chance),
        *some(sound_versions("post_edit"), 800, chance),
        *sound_text(500, 60, 50, chance),
    ]
    return shuffled(examples, (), chance)


def second_stage() -> list[Example]:
    """The Czech that was labelled for mtqa, and model-written pairs."""
    chance = Random(2)
    examples = [
        *newly_labelled(["en-cs"]),
        *kept("planted-in-prose", planted_in_prose)[:350],
        *some(sound_versions("reference"), 300, chance),
        *mismatched(120, chance),
        *sound_text(800, 70, 80, chance),
    ]
    return shuffled(examples, some_written(0.6, chance), chance)


def third_stage() -> list[Example]:
    """The other new labels, and Slovak of every kind again, so that it is what the network saw last."""
    chance = Random(3)
    examples = [
        *(each for each in training(machine_examples(given_rows())) if each.pair == "en-sk"),
        *newly_labelled(["en-sl", "en-pl", "en-uk"]),
        *some(newly_labelled(["en-ru", "en-bg"]), 2000, chance),
        *kept("planted-in-prose", planted_in_prose)[350:650],
        *training(sound_versions("reference")),
        *mismatched(60, chance),
        *some(interface("sk"), 600, chance),
        *sound_text(1100, 50, 40, chance),
    ]
    return shuffled(examples, balanced(some_written(1, chance), chance), chance)


def fourth_stage() -> list[Example]:
    """A short pass, mostly over model-written pairs, which settles the categories."""
    chance = Random(4)
    examples = [
        *some((each for each in machine_examples(given_rows()) if each.pair == "en-sk"), 500, chance),
        *some(newly_labelled(["en-cs", "en-ru"]), 400, chance),
        *some(sound_versions("reference"), 120, chance),
        *sound_text(220, 8, 15, chance),
    ]
    return shuffled(examples, balanced(some_written(0.75, chance), chance), chance)


def for_balance(half: int, chance: Random) -> list[Example]:
    """Sound text by people and errors planted in it. The fifth and sixth stages take a half each."""
    return [
        *kept("planted-in-prose", planted_in_prose)[650:1350][half::2],
        *mismatched(60, chance),
        *training(sound_versions("reference"))[half::2],
        *sound_text(850, 25, 15, chance),
        *(each for language in ("cs", "ru", "pl") for each in some(prose(language), 150, chance)),
        *some(catalogue_strings("sk"), 1200, chance),
        *(each for language in INTERFACES[1:] for each in some(catalogue_strings(language), 50, chance)),
    ]


def fifth_stage() -> list[Example]:
    """The labels that were made for mtqa, in every language."""
    chance = Random(5)
    examples = [
        *some(newly_labelled(["en-cs"]), 7000, chance),
        *some(newly_labelled(["en-ru"]), 3500, chance),
        *newly_labelled(["en-sl", "en-pl", "en-uk", "en-bg", "en-lt", "en-de", "en-nl", "en-pt"]),
        *newly_labelled(["sk-en", "cs-en"]),
        *for_balance(0, chance),
    ]
    return shuffled(examples, balanced(some_written(0.7, chance), chance), chance)


def sixth_stage() -> list[Example]:
    """The given labels and people's again, as the regressions are calibrated on their like."""
    chance = Random(6)
    examples = [
        *training(machine_examples(given_rows())),
        *some((each for each in rated(chance) if each.pair in ("en-hr", "en-sr", "en-ru")), 1600, chance),
        *some(sound_versions("post_edit"), 700, chance),
        *for_balance(1, chance),
    ]
    return shuffled(examples, balanced(some_written(0.7, chance), chance), chance)


def seventh_stage() -> list[Example]:
    """A short pass that teaches the gender of abbreviations, amid Slovak that keeps the rest in place."""
    chance = Random(7)
    abbreviations = [versions for versions in written() if versions[0].doc.startswith("abbreviations")]
    examples = [
        *some((each for each in machine_examples(given_rows()) if each.pair == "en-sk"), 350, chance),
        *some(newly_labelled(["en-cs"]), 120, chance),
        *some(prose("sk"), 120, chance),
        *some(catalogue_strings("sk"), 150, chance),
    ]
    return shuffled(examples, [*abbreviations * 3, *balanced(some_written(0.04, chance), chance)], chance)
