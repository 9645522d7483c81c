"""What the network learns from, stage by stage, and the development rows that it never sees."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from random import Random

from translate.storage.pypo import pofile

from bench.harness import SHARED, read_rows
from mtqa_plugin.segment import CATEGORIES
from recipes.data import Row, kept
from recipes.examples import Example, annotated_examples, example_of
from recipes.labelling import error_of, labelled, newly_labelled_rows, written_rows
from recipes.planting.edits import FINE_GRAMMAR_KINDS, TARGET_KINDS
from recipes.planting.examples import aligned, choose_edits, edited
from recipes.planting.lexicon import Lexicon
from recipes.splits import document_number
from recipes.states import StateStore

# Of a set's documents, the percentage kept for development. The Slovak ones also calibrate the regression.
DEV_SHARES = {"mt-flores": 27, "mt-wmt": 7, "written": 12, "ntrex": 15, "interface": 15}
RATED_ROWS = {
    "en-hr": 700,
    "en-sr": 400,
    "en-ru": 900,
    "en-de": 1200,
    "en-es": 250,
    "en-fr": 250,
    "zh-en": 300,
}
RATED_ROWS_OF_OTHER_PAIRS = 100
PROSE = ("cs", "pl", "ru", "hr", "de", "es", "fr", "ja", "zh", "ko")
INTERFACES = ("sk", "cs", "pl", "ru", "hr", "de", "es", "fr", "it", "uk", "hu", "fi", "tr", "ar", "ja", "ko")


def split_by(name: str, doc: str) -> str:
    return "dev" if document_number(doc) < DEV_SHARES[name] else "train"


def sound(source: str, target: str, pair: str, name: str, doc: str, split: str) -> Example:
    return Example(
        source, target, pair, name, doc, split, outcomes=(0.0,) * (1 + len(CATEGORIES)), human=True
    )


@cache
def given_rows() -> list[Row]:
    paths = sorted((SHARED / "data/model-labelled/train").glob("*.jsonl.gz"))
    return [
        row for path in paths for row in read_rows(f"model-labelled/train/{path.name.split('.jsonl')[0]}")
    ]


@cache
def dev_sources() -> set[str]:
    """Several sets translate the same sources, so a development source is kept out of all of them."""
    return {row["source"] for row in given_rows() if split_by(row["set"], row["doc"]) == "dev"}


def machine_examples(rows: Iterable[Row]) -> list[Example]:
    distinct = {(row["source"], row["target"]): row for row in rows}.values()
    return [example_of(row, "dev" if row["source"] in dev_sources() else "train") for row in distinct]


def sound_versions(field: str) -> list[Example]:
    """The labeller's post-edits, or people's references, one for each source and language."""
    rows = {(row["source"], row["lp"]): row for row in given_rows() if row[field] and row["errors"]}.values()
    return [
        sound(
            row["source"],
            row[field],
            row["lp"],
            field,
            row["doc"],
            "dev" if row["source"] in dev_sources() else "train",
        )
        for row in rows
    ]


@cache
def prose(language: str) -> list[Example]:
    return [
        sound(row["source"], row["target"], row["lp"], "ntrex", row["doc"], split_by("ntrex", row["doc"]))
        for row in read_rows(f"parallel/ntrex.en-{language}")
    ]


@cache
def interface(language: str) -> list[Example]:
    """People's translations of Django. Strings have no documents, so they are split by their source."""
    pairs = {}
    for path in sorted(Path(str(files("django"))).glob(f"**/locale/{language}/LC_MESSAGES/*.po")):
        units = pofile.parsefile(str(path)).units
        pairs |= {
            str(each.source): str(each.target)
            for each in units
            if each.istranslated() and not each.hasplural()
        }
    return [
        sound(source, target, f"en-{language}", "interface", source, split_by("interface", source))
        for source, target in pairs.items()
        if source and target and source != target
    ]


def rated(chance: Random) -> Iterator[Example]:
    """A sample of people's annotations, with one translation of a source."""
    by_pair = defaultdict(dict)
    examples = training(annotated_examples())
    for each in chance.sample(examples, len(examples)):
        if len(each.source) < 260:
            by_pair[each.pair][each.source] = each
    for pair, by_source in by_pair.items():
        yield from list(by_source.values())[: RATED_ROWS.get(pair, RATED_ROWS_OF_OTHER_PAIRS)]


def training(examples: Iterable[Example]) -> list[Example]:
    return [each for each in examples if each.split == "train" and each.source not in dev_sources()]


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


def written() -> list[list[Example]]:
    return [[example_of(row, split_by("written", row["doc"])) for row in rows] for rows in written_rows()]


def newly_labelled(pairs: Iterable[str]) -> list[Example]:
    return training(machine_examples(row for pair in pairs for row in newly_labelled_rows(pair)))


def mismatched(count: int, chance: Random) -> Iterator[Example]:
    """Sound sentences beside the source of their neighbour, as in a memory that has slipped by a line."""
    for _ in range(count):
        rows = prose(chance.choice(("sk", "sk", *PROSE)))
        at = chance.randrange(len(rows) - 1)
        own, other = rows[at : at + 2]
        row = {"source": own.source, "target": other.target, "lp": own.pair, "doc": own.doc}
        if len(training([own, other])) == 2:
            yield example_of(labelled(row, [error_of("X2")], "written"), "train")


def planted_in_prose() -> list[Example]:
    """Errors planted by script in people's Slovak, so that a free style alone does not pass for sound."""
    chance, store, examples, planted = Random(0), StateStore(), training(prose("sk")), []
    texts = aligned(examples, store)
    lexicon = Lexicon("sk", texts, store)
    for example, text in zip(examples, texts, strict=True):
        faulty = edited(example, text, choose_edits(text, lexicon, TARGET_KINDS | FINE_GRAMMAR_KINDS, chance))
        spans = [span._replace(major=span.categories[0] in ("modality", "lexical")) for span in faulty.spans]
        if faulty.outcomes[0]:
            planted.append(replace(faulty, spans=spans, share=1, major_share=any(s.major for s in spans)))
    return planted


def sound_text(slovak_prose: int, other_prose: int, strings: int, chance: Random) -> Iterator[Example]:
    """People's translations; the last two numbers are for each language."""
    yield from some(prose("sk"), slovak_prose, chance)
    for language in PROSE:
        yield from some(prose(language), other_prose, chance)
    for language in INTERFACES:
        yield from some(interface(language), strings, chance)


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


def some_written(share: float, chance: Random) -> list[list[Example]]:
    groups = [versions for versions in written() if versions[0].split == "train"]
    return chance.sample(groups, round(share * len(groups)))


def balanced(groups: Iterable[Sequence[Example]], chance: Random) -> list[list[Example]]:
    """One faulty version for each sound one. With two, it would learn to doubt any short sentence."""
    return [[right, chance.choice(faulty)] for right, *faulty in groups]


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
