"""Finding the terms in a source text that its translation must render."""

from collections.abc import Iterator
from typing import NamedTuple

from mtqa_plugin.language.lemmas import lemma
from mtqa_plugin.terms.capitals import cased_words, is_other_word, miscased
from mtqa_plugin.terms.glossary import Glossary, Sense
from mtqa_plugin.terms.index import TermIndex
from mtqa_plugin.terms.matcher import find
from mtqa_plugin.terms.matches import Reach, TermMatch
from mtqa_plugin.terms.text import TermText
from mtqa_plugin.terms.usage import Use, is_part_of_other_word, use_of


class Occurrence(NamedTuple):
    """A term found in the source."""

    match: TermMatch
    senses: list[Sense]  # All entries that have this term.
    use: Use = "unsure"

    def demanding(self, glossary: Glossary) -> list[Sense]:
        """The senses that have a translation and fit the way that the word is used."""
        return [sense for sense in self.senses if sense.concept.allowed and _fits(sense, self.use, glossary)]


def occurrences(
    index: TermIndex[Sense], text: TermText, glossary: Glossary
) -> Iterator[tuple[tuple[str, ...], TermMatch, list[Sense]]]:
    """Where the indexed terms surely stand, with the senses whose case and form fit."""
    for words, senses in index.candidates(text):
        for match in find(words, text, Reach.CERTAIN):
            if fitting := [sense for sense in senses if is_meant(sense, words, text, match, glossary)]:
                yield words, match, fitting


def is_meant(
    sense: Sense, words: tuple[str, ...], text: TermText, match: TermMatch, glossary: Glossary
) -> bool:
    if sense.term.exact and tuple(text.tokens[index].form for index in sorted(match.own)) != words:
        return False
    if _is_verb_of_noun(sense.term.text, text, match):
        return False
    cased = cased_words(sense.term, sense.concept, glossary)
    if not cased or (text.is_shouted and not sense.term.case_sensitive):
        return True
    return not is_other_word(sense.term, miscased(cased, text, match), text.language)


def _is_verb_of_noun(term: str, text: TermText, match: TermMatch) -> bool:
    """Whether a verb matched a noun term, as "schrauben" would "Schraube" where nouns have capitals."""
    language, word = text.language, text.tokens[match.first].text
    if not (language.capital_nouns and term.istitle() and len(match.own) == 1 and word.islower()):
        return False
    return language.is_common(word) and lemma(word, language.language) != term.lower()


def source_terms(source: TermText, glossary: Glossary) -> list[Occurrence]:
    """The terms of a source in order, without those that lie inside a longer one with a translation."""
    by_place: dict[frozenset[int], Occurrence] = {}
    for words, match, senses in occurrences(glossary.sources, source, glossary):
        use = use_of(words, source, match)
        if is_part_of_other_word(source, match, use):
            continue
        other = by_place.get(match.own)
        if other is None or (other.match.in_compound and not match.in_compound):
            by_place[match.own] = Occurrence(match, senses, use)
        elif other.match.in_compound == match.in_compound:
            # The term that is spelled like the text comes first, and is the one that a message names.
            exact = words == tuple(source.tokens[index].form for index in sorted(match.own))
            merged = senses + other.senses if exact else other.senses + senses
            by_place[match.own] = Occurrence(match, merged, use if exact else other.use)
    covering: dict[int, list[frozenset[int]]] = {}
    for own, found in by_place.items():
        if any(sense.concept.allowed for sense in found.senses):
            for index in own:
                covering.setdefault(index, []).append(own)
    longest = [
        found
        for own, found in by_place.items()
        if not any(own < other for other in covering.get(found.match.first, ()))
    ]
    return sorted(longest, key=lambda found: (found.match.first, -found.match.last))


def part_of_speech(sense: Sense) -> str:
    return next(
        (term.part_of_speech for term in (sense.term, *sense.concept.allowed) if term.part_of_speech), ""
    )


def has_verb(sense: Sense, glossary: Glossary) -> bool:
    """Whether a translation looks like a verb."""
    return any(
        glossary.target_language.fits("infinitive", word)
        for term in sense.concept.allowed
        for word in term.text.replace(",", " ").split()
    )


def _has_adjective(sense: Sense, glossary: Glossary) -> bool:
    """Whether a translation may be an adjective, as any may in a language whose endings do not tell."""
    language = glossary.target_language
    return "adjective" not in language.patterns or any(
        language.fits("adjective", term.text) for term in sense.concept.translations(sense.term)
    )


def _fits(sense: Sense, use: Use, glossary: Glossary) -> bool:
    marked = part_of_speech(sense)
    if use == "adjective":
        is_noun = not marked and not _has_adjective(sense, glossary)
        return not is_noun and marked not in ("noun", "properNoun", "verb")
    if use == "verb" and not marked and "infinitive" in glossary.target_language.patterns:
        return has_verb(sense, glossary)
    return (marked, use) not in (("noun", "verb"), ("properNoun", "verb"), ("verb", "noun"))
