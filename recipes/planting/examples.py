"""Training examples from NTREX and the Slovak treebank's dev part."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from bench.harness import read_rows, treebank
from mtqa_plugin.encoder.alignment import pieces_of, word_links
from mtqa_plugin.language.words import words
from mtqa_plugin.segment import CATEGORIES
from recipes.examples import Example, Span
from recipes.planting.edits import FINE_GRAMMAR_KINDS, GRAMMAR_KINDS, SOURCE_KINDS, TARGET_KINDS, Edit, Kind
from recipes.planting.lexicon import MISTAKES, Lexicon, LinkedText
from recipes.planting.phrases import capitalised, phrases
from recipes.splits import document_number
from recipes.states import StateStore

LANGUAGES = [language for language in MISTAKES if language != "en"]
DEV_SHARE = 15
NO_SOURCE = "_"
CHARACTERS_BETWEEN_EDITS = 25
SHORT_TEXT = 110


def choose_edits(side: LinkedText, lexicon: Lexicon, kinds: dict[Kind, float], chance: Random) -> list[Edit]:
    """One edit, or two far apart in a long text."""
    wanted = 2 if len(side.text) > SHORT_TEXT and chance.random() < 0.6 else 1
    chosen: list[Edit] = []
    for kind in chance.choices(list(kinds), list(kinds.values()), k=12):
        places = [
            edit
            for edit in kind(side, lexicon, chance)
            if all(
                max(edit.start - old.end, old.start - edit.end) > CHARACTERS_BETWEEN_EDITS for old in chosen
            )
        ]
        chosen += [chance.choice(places)] if places else []
        if len(chosen) == wanted:
            break
    return sorted(chosen)


def apply_edits(side: LinkedText, edits: list[Edit], in_source: bool) -> tuple[str, list[Span]]:
    """The edited text, with spans on what is now wrong and on the words that it no longer translates."""
    text, spans, shift = side.text, [], 0
    for edit in edits:
        start, end, new = edit.start + shift, edit.end + shift, edit.text
        if not new and text[end : end + 1] == " " and text[start - 1 : start] in ("", " "):
            end += 1
        before, after = text[:start], text[end:]
        if not before or (text[start].isupper() and before.rstrip()[-1:] in '.!?"„“«'):
            new, after = (capitalised(new), after) if new else (new, capitalised(after))
        shift += len(new) - (end - start)
        text = before + new + after
        if not edit.categories:
            continue
        counterparts = side.counterparts(edit.start, edit.end, 0.4)
        if new or "lexical" not in edit.categories:
            # What is left out is marked on the word that follows the gap.
            length = len(new) or next((word.end for word in words(after)), 0)
            spans.append(Span(in_source, start, start + length, edit.categories))
        if in_source or not new or "modality" in edit.categories:
            spans += [Span(not in_source, *span, edit.categories) for span in counterparts]
    return text, spans


def edited(example: Example, side: LinkedText, edits: list[Edit], in_source: bool = False) -> Example:
    text, spans = apply_edits(side, edits, in_source)
    found = [float(any(category in edit.categories for edit in edits)) for category in CATEGORIES]
    changed = replace(example, source=text) if in_source else replace(example, target=text)
    return replace(changed, spans=spans, outcomes=(max(found), *found), human=False)


def sound_example(source: str, target: str, pair: str, name: str, doc: str) -> Example:
    split = "dev" if document_number(doc) < DEV_SHARE else "train"
    return Example(source, target, pair, name, doc, split, planted=True, outcomes=(0.0,) * 6, human=True)


def aligned(examples: list[Example], store: StateStore) -> list[LinkedText]:
    store.add(text for example in examples for text in (example.source, example.target))
    return [
        LinkedText(
            target, source, tuple(word_links(source, target, pieces_of(store[source], store[target])[0]))
        )
        for source, target in ((example.source, example.target) for example in examples)
    ]


def with_copies(
    example: Example,
    side: LinkedText,
    lexicon: Lexicon,
    kinds: dict[Kind, float],
    copies: int,
    chance: Random,
) -> Iterator[Example]:
    yield example
    for edits in dict.fromkeys(tuple(choose_edits(side, lexicon, kinds, chance)) for _ in range(copies)):
        if edits:
            yield edited(example, side, list(edits))


def treebank_examples(lexicon: Lexicon, chance: Random) -> Iterator[Example]:
    """Grammar alone, since these sentences have no source."""
    for text, _ in treebank("dev"):
        example = sound_example(NO_SOURCE, text, "en-sk", "treebank", "treebank")
        example = replace(example, split="train", expressible=("predication", "correlativeness"))
        yield from with_copies(example, LinkedText(text, NO_SOURCE), lexicon, GRAMMAR_KINDS, 4, chance)


def finer_examples(
    originals: list[tuple[Example, LinkedText]], lexicon: Lexicon, copies: int
) -> Iterator[Example]:
    """More copies with finer errors of grammar, mostly of short texts, which cost least to encode."""
    chance = Random(1)
    for example, side in originals:
        kinds = (GRAMMAR_KINDS if example.source == NO_SOURCE else TARGET_KINDS) | FINE_GRAMMAR_KINDS
        if len(side.text) > SHORT_TEXT:
            yield from with_copies(example, side, lexicon, FINE_GRAMMAR_KINDS, 2, chance)
        else:
            yield from with_copies(
                example, side, lexicon, kinds, min(copies, 2 * len(words(side.text))), chance
            )


def source_edit_examples(
    translations: dict[str, list[tuple[Example, LinkedText]]], store: StateStore, chance: Random
) -> Iterator[Example]:
    """Each edited source is set beside its Slovak translation and one other."""
    english = Lexicon("en", (side.turned() for _, side in translations["sk"]), store)
    for at, (_, slovak) in enumerate(translations["sk"]):
        copies = range(MISTAKES["en"]["copies"])
        for edits in dict.fromkeys(
            tuple(choose_edits(slovak.turned(), english, SOURCE_KINDS, chance)) for _ in copies
        ):
            for language in ("sk", chance.choice(LANGUAGES[1:])):
                example, side = translations[language][at]
                if edits and side.other == slovak.other:
                    yield edited(example, side.turned(), list(edits), in_source=True)


def planted_examples(store: StateStore) -> Iterator[Example]:
    chance = Random(0)
    translations = {}
    for language in LANGUAGES:
        rows = read_rows(f"parallel/ntrex.en-{language}")
        examples = [
            sound_example(row["source"], row["target"], row["lp"], "ntrex", row["doc"]) for row in rows
        ]
        sides = aligned(examples, store)
        translations[language] = list(zip(examples, sides, strict=True))
        lexicon, copies = Lexicon(language, sides, store), MISTAKES[language]["copies"]
        short = []
        for example, side in translations[language]:
            yield from with_copies(example, side, lexicon, TARGET_KINDS, copies, chance)
            for source, target in phrases(side, lexicon, chance):
                if chance.random() < copies / MISTAKES["sk"]["copies"]:
                    short.append(replace(example, source=source, target=target, set="ntrex-phrases"))
        originals = list(zip(short, aligned(short, store), strict=True))
        for example, side in originals:
            yield from with_copies(example, side, lexicon, TARGET_KINDS, 2, chance)
        if language == "sk":
            grammar = list(treebank_examples(lexicon, chance))
            originals += [(each, LinkedText(each.target, NO_SOURCE)) for each in grammar if each.human]
            yield from grammar
        if "agreeing" in MISTAKES[language]:
            yield from finer_examples(originals + translations[language], lexicon, copies * 2 // 3)
    yield from source_edit_examples(translations, store, chance)
