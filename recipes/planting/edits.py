"""Each function lists the places where one kind of edit can be made."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from random import Random
from typing import NamedTuple

from mtqa_plugin.language.words import words
from mtqa_plugin.segment import CATEGORIES
from recipes.planting.lexicon import Lexicon, LinkedText, content_words, listed

SOUND = ()
PREDICATION, MODALITY, CORRELATIVENESS, COMPOUND, LEXICAL = ((category,) for category in CATEGORIES)


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    categories: tuple[str, ...]


Edits = Iterator[Edit]
Kind = Callable[[LinkedText, Lexicon, Random], Edits]


def occurrences(text: str, phrases: tuple[str, ...]) -> Iterator[re.Match[str]]:
    pattern = "|".join(sorted(map(re.escape, phrases), key=len, reverse=True))
    return re.finditer(rf"(?<![\w'’-])(?:{pattern})(?![\w'’-])", text, re.IGNORECASE) if phrases else iter(())


def swaps(
    text: str, row: tuple[str, ...], others: tuple[str, ...], kind: tuple[str, ...], chance: Random
) -> Edits:
    for match in occurrences(text, row):
        if choices := [other for other in others if other.lower() != match[0].lower()]:
            yield Edit(*match.span(), chance.choice(choices), kind)


def listed_swap(category: str) -> Kind:
    def edits(side: LinkedText, lexicon: Lexicon, chance: Random) -> Edits:
        for row in map(listed, lexicon.mistakes.get(category, ())):
            yield from swaps(side.text, row, row, (category,), chance)

    return edits


def listed_drop(category: str) -> Kind:
    def edits(side: LinkedText, lexicon: Lexicon, chance: Random) -> Edits:
        for match in occurrences(side.text, listed(lexicon.mistakes["droppable"].get(category, ""))):
            yield Edit(*match.span(), "", SOUND if category == "sound" else (category,))

    return edits


def wrong_link(side: LinkedText, lexicon: Lexicon, chance: Random) -> Edits:
    rows = [listed(row) for row in lexicon.mistakes["links"]]
    for row in rows:
        others = tuple(word for other in rows if other != row for word in other[:2])
        for edit in swaps(side.text, row, others, COMPOUND, chance):
            # "And" is everywhere, and mostly joins no clauses.
            if side.counterparts(edit.start, edit.end) and (len(row[0]) > 3 or chance.random() < 0.4):
                yield edit


def same_link(side: LinkedText, lexicon: Lexicon, chance: Random) -> Edits:
    for row in map(listed, lexicon.mistakes["links"]):
        yield from swaps(side.text, row, row, SOUND, chance)


def wrong_form(word_class: str, categories: tuple[str, ...]) -> Kind:
    def edits(side: LinkedText, lexicon: Lexicon, chance: Random) -> Edits:
        for word in content_words(side.text):
            text = word.text if word.text in lexicon.lemmas else word.text.lower()
            if lexicon.word_class(text) == word_class and (forms := lexicon.other_forms(text)):
                (form,) = chance.choices(list(forms), list(forms.values()))
                same_case = all(each.endswith(lexicon.listed("nominative")) for each in (form, text))
                kind = PREDICATION if word_class == "adjective" and same_case else categories
                yield Edit(word.start, word.end, form, kind)

    return edits


def uninflected(side: LinkedText, lexicon: Lexicon, chance: Random) -> Edits:
    """A noun in its dictionary form, alone or with its adjective, as if translated word for word."""
    all_words = words(side.text)
    for before, word in pairwise(all_words):
        lemma, kind = lexicon.lemmas.get(word.text, word.text), lexicon.word_class(word.text)
        if kind == "other" and len(word.text) > 3 and lemma != word.text and lemma[:3] == word.text[:3]:
            yield Edit(word.start, word.end, lemma, CORRELATIVENESS)
            ending = lexicon.mistakes["adjective_for"].get(lemma[-1], "ý")
            adjective = lexicon.lemmas.get(before.text, "")
            if adjective.endswith("ý") and side.text[before.end : word.start] == " ":
                yield from [
                    Edit(before.start, word.end, f"{adjective[:-1]}{ending} {lemma}", CORRELATIVENESS)
                ] * 3


def wrong_agreement(side: LinkedText, lexicon: Lexicon, chance: Random) -> Edits:
    """Another gender, number or person in the same tense and case."""
    for word in content_words(side.text):
        text = word.text if word.start else word.text.lower()
        forms = lexicon.forms.get(lexicon.lemmas.get(text, ""), [])
        for row in map(listed, lexicon.mistakes["agreeing"] if lexicon.word_class(text) != "other" else ()):
            stems = [text.removesuffix(ending) for ending in row if text.endswith(ending)]
            others = [
                stem + ending for stem in stems for ending in row if stem + ending in set(forms) - {text}
            ]
            if others:
                yield Edit(word.start, word.end, chance.choice(others), PREDICATION)


def flipped_negation(side: LinkedText, lexicon: Lexicon, chance: Random) -> Edits:
    negation = lexicon.mistakes["negation"]
    particle = negation.rstrip("+")
    lost = [Edit(*match.span(), "", MODALITY) for match in occurrences(side.text, (particle,))]
    added = []
    for word in words(side.text):
        text = word.text.lower()
        positive = text.removeprefix(particle)
        if negation != particle and positive != text and lexicon.word_class(positive) == "verb":
            lost.append(Edit(word.start, word.end, positive, MODALITY))
        elif lexicon.word_class(text) == "verb" and len(text) > 2 and text not in lexicon.forms:
            parts = (text, particle) if lexicon.mistakes.get("after") else (particle, text)
            added.append(
                Edit(word.start, word.end, ("" if negation != particle else " ").join(parts), MODALITY)
            )
    yield from lost or added


def flipped_source_negation(side: LinkedText, lexicon: Lexicon, chance: Random) -> Edits:
    lost = [Edit(*match.span(), "", MODALITY) for match in occurrences(side.text, ("not", "never"))]
    verbs = occurrences(side.text, lexicon.listed("negatable"))
    yield from lost or (
        Edit(*verb.span(), f"{verb[0]} not", MODALITY) for verb in verbs if "n't" not in side.text
    )


def wrong_mood(side: LinkedText, lexicon: Lexicon, chance: Random) -> Edits:
    for match in re.finditer(r"\?|\.$", side.text):
        if match[0] == "?" or chance.random() < 0.15:
            yield Edit(*match.span(), "." if match[0] == "?" else "?", MODALITY)
    for word in words(side.text)[:1]:
        text = word.text.lower()
        if text == lexicon.imperative(lexicon.lemmas.get(text, "")):
            forms = [
                form for form in lexicon.other_forms(text) if form.endswith(("te", "li", "me", "e", "í", "á"))
            ]
            yield from (Edit(word.start, word.end, form, MODALITY) for form in forms * 3)


def wrong_preposition(side: LinkedText, lexicon: Lexicon, chance: Random) -> Edits:
    prepositions = lexicon.listed("prepositions")
    for edit in swaps(side.text, prepositions, (*prepositions, "", "", "", ""), CORRELATIVENESS, chance):
        if edit.text[:1] != side.text[edit.start].lower():
            yield edit


def wrong_order(side: LinkedText, lexicon: Lexicon, chance: Random) -> Edits:
    """Only what the grammar binds: a preposition or an adjective and its noun, and a clitic."""
    bound = (
        *lexicon.listed("prepositions"),
        *listed(lexicon.mistakes["droppable"].get("correlativeness", "")),
    )
    for first, second in pairwise(words(side.text)):
        adjacent = side.text[first.end : second.start] == " " and second.text.islower()
        if adjacent and (first.text in bound or lexicon.word_class(first.text) == "adjective"):
            yield Edit(first.start, second.end, f"{second.text} {first.text}", CORRELATIVENESS)
        elif adjacent and first.start == 0 and second.text in bound:
            yield Edit(first.start, second.end, f"{second.text} {first.text.lower()}", CORRELATIVENESS)


def free_order(side: LinkedText, lexicon: Lexicon, chance: Random) -> Edits:
    for first, second in pairwise(content_words(side.text)):
        adverb = lexicon.word_class(first.text) == "other" and side.translation(first).endswith("ly")
        if (
            adverb
            and side.text[first.end : second.start] == " "
            and lexicon.word_class(second.text) == "verb"
        ):
            yield Edit(first.start, second.end, f"{second.text} {first.text}", SOUND)


def wrong_word(side: LinkedText, lexicon: Lexicon, chance: Random) -> Edits:
    for word in content_words(side.text):
        text = word.text if word.text in lexicon.lemmas else word.text.lower()
        if side.translation(word) and chance.random() < 0.5 and (others := lexicon.near_misses(text)):
            yield Edit(word.start, word.end, chance.choice(others), LEXICAL)


def synonym(side: LinkedText, lexicon: Lexicon, chance: Random) -> Edits:
    for word in content_words(side.text):
        # Another noun could have another gender.
        if lexicon.word_class(word.text) != "other" and (translation := side.translation(word)):
            yield from (
                Edit(word.start, word.end, other, SOUND) for other in lexicon.synonyms(word.text, translation)
            )


def foreign_word(side: LinkedText, lexicon: Lexicon, chance: Random) -> Edits:
    """The source's word as it is, or with a native ending, or a word that does not exist."""
    for word in content_words(side.text):
        english = side.translation(word)
        if english.islower() and len(english) > 3 and english[:3] != word.text[:3].lower():
            middle = len(word.text) // 2
            garbled = word.text[: middle - 1] + chance.choice(word.text) + word.text[middle + 1 :]
            text = chance.choice([english, english, english.rstrip("es") + word.text[-3:], garbled])
            if text not in lexicon.lemmas:
                yield Edit(word.start, word.end, text, LEXICAL)


def omission(side: LinkedText, lexicon: Lexicon, chance: Random) -> Edits:
    """Leave out an adjective, a phrase or a clause, so that what remains often still reads well."""
    for word in content_words(side.text):
        if side.translation(word) and (
            lexicon.word_class(word.text) == "adjective" or chance.random() < 0.15
        ):
            yield Edit(word.start, word.end, "", LEXICAL)
    openers = lexicon.listed("prepositions") or ("in", "on", "at", "for", "with", "from", "and")
    for match in re.finditer(rf"(?:,| (?:{'|'.join(openers)})) \w[\w ]{{4,45}}(?=[,.])", side.text):
        if side.counterparts(*match.span()):
            yield Edit(*match.span(), "", LEXICAL)


def repeated_word(side: LinkedText, lexicon: Lexicon, chance: Random) -> Edits:
    return (
        Edit(word.start, word.end, f"{word.text} {word.text}", LEXICAL) for word in content_words(side.text)
    )


# Each kind with its weight. One that fits few sentences weighs more, to keep the categories even.
GRAMMAR_KINDS: dict[Kind, float] = {
    wrong_form("verb", PREDICATION): 4,
    listed_swap("predication"): 2,
    listed_drop("predication"): 0.7,
    wrong_form("adjective", PREDICATION + CORRELATIVENESS): 2.5,
    wrong_form("other", CORRELATIVENESS): 3,
    wrong_preposition: 2,
    wrong_order: 1.2,
    listed_swap("correlativeness"): 1.2,
    listed_drop("correlativeness"): 0.8,
}
TARGET_KINDS: dict[Kind, float] = GRAMMAR_KINDS | {
    flipped_negation: 2,
    listed_swap("modality"): 5,
    listed_drop("modality"): 4,
    wrong_mood: 2,
    wrong_link: 5,
    listed_swap("compound"): 2,
    listed_drop("compound"): 1.2,
    wrong_word: 3.5,
    foreign_word: 1.2,
    omission: 1.5,
    repeated_word: 0.15,
    same_link: 3,
    synonym: 2.5,
    free_order: 3,
    listed_drop("sound"): 1.5,
}
# For the languages whose lists go deeper.
FINE_GRAMMAR_KINDS: dict[Kind, float] = {uninflected: 7, wrong_agreement: 10}
SOURCE_KINDS: dict[Kind, float] = {
    flipped_source_negation: 2,
    listed_swap("modality"): 5,
    listed_swap("predication"): 1.5,
    listed_swap("correlativeness"): 0.8,
    listed_swap("lexical"): 2.5,
    wrong_link: 4,
    same_link: 2,
    wrong_word: 2.5,
    omission: 0.8,
}
