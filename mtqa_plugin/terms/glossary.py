"""A termbase's entries for one pair of languages, ready for look-up."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from mtqa_plugin.terms.entries import Entry, Term
from mtqa_plugin.terms.index import TermIndex, Words
from mtqa_plugin.terms.morphology import Morphology, morphology
from mtqa_plugin.terms.spellings import alternatives, is_list, word_lists


class Concept(NamedTuple):
    """An entry as one pair of languages sees it."""

    sources: Sequence[Term]
    allowed: Sequence[Term]
    forbidden: Sequence[Term]
    entry: Entry
    overruled: Sequence[tuple[Term, Entry]] = ()  # What it allows, but an entry of another file forbids.

    def translations(self, source: Term) -> list[Term]:
        """The allowed terms, preferred ones first, with lists taken apart."""
        if self.entry.keep:
            ordered = [source, *(term for term in self.allowed if term not in self.sources)]
        else:
            ordered = sorted(self.allowed, key=lambda term: term.status != "preferred")
        return self._taken_apart(ordered)

    def banned(self) -> list[Term]:
        return self._taken_apart(self.forbidden) if self.sources else list(self.forbidden)

    def _taken_apart(self, terms: Sequence[Term]) -> list[Term]:
        if not any(is_list(term.text) for term in terms) or any("," in term.text for term in self.sources):
            return list(terms)
        return [term._replace(text=text) for term in terms for text in alternatives(term.text)]


class Sense(NamedTuple):
    """A term together with the concept that it belongs to."""

    term: Term
    concept: Concept


class Glossary:
    def __init__(self, concepts: list[Concept], source_language: str, target_language: str):
        self.concepts = concepts
        self.source_language, self.target_language = morphology(source_language), morphology(target_language)

    @cached_property
    def sources(self) -> TermIndex[Sense]:
        senses = (Sense(term, concept) for concept in self.concepts for term in concept.sources)
        return TermIndex(self.source_language, _spelled(senses, self.source_language))

    @cached_property
    def forbidden(self) -> TermIndex[Sense]:
        senses = (Sense(term, c) for c in self.concepts if c.forbidden for term in c.banned())
        return TermIndex(self.target_language, _spelled(senses, self.target_language))

    @cached_property
    def near_forbidden(self) -> TermIndex[Sense]:
        """The allowed terms that may hold a forbidden word, or be another spelling of a forbidden term."""
        banned = {start for words, _ in self.forbidden.items() for start in _starts(words)}
        senses = (Sense(term, concept) for concept in self.concepts for term in concept.allowed)
        allowed = _spelled(senses, self.target_language)
        near = (spelled for spelled in allowed if not banned.isdisjoint(_starts(spelled[0])))
        return TermIndex(self.target_language, near)


def _starts(words: Words) -> list[str]:
    return [word[:3] for word in ("".join(words), *words)]


def _spelled(senses: Iterator[Sense], language: Morphology) -> Iterator[tuple[Words, Sense]]:
    for sense in senses:
        for words in word_lists(language.fold(sense.term.text)):
            yield words, sense
