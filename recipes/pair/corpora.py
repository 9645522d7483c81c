"""The sets that the network learns from, each split into training and development documents."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from random import Random

from translate.storage.pypo import pofile

from bench import catalogues
from bench.harness import SHARED, read_rows
from mtqa_plugin.segment import CATEGORIES
from recipes.data import Row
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


@cache
def catalogue_strings(language: str) -> list[Example]:
    """People's translations of Debian's programs, which are freer than Django's. A program is a document."""
    paths = (path for path in catalogues.catalogues("development") if path.parent.name == language)
    found = {
        segment.source: (segment.target, path.parts[-3])
        for path in paths
        for segment in catalogues.shipped(path)
        if not segment.plural and segment.source != segment.target and len(segment.source) < 200
    }
    return [
        sound(source, target, f"en-{language}", "interface", program, split_by("interface", program))
        for source, (target, program) in found.items()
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
