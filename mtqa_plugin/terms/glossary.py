"""A termbase's entries for one pair of languages, ready for look-up."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from mtqa_plugin.terms.entries import Entry, Term
from mtqa_plugin.terms.index import Index, Words
from mtqa_plugin.terms.morphology import morphology
from mtqa_plugin.terms.spellings import alternatives, spellings
from mtqa_plugin.terms.text import term_words


class Concept(NamedTuple):
    sources: Sequence[Term]
    allowed: Sequence[Term]
    forbidden: Sequence[Term]
    entry: Entry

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
        if any("," in term.text for term in self.sources):
            return list(terms)
        return [term._replace(text=text) for term in terms for text in alternatives(term.text)]


class Sense(NamedTuple):
    """A term as one entry has it."""

    term: Term
    concept: Concept


class Glossary:
    def __init__(self, concepts: list[Concept], source_language: str, target_language: str):
        self.concepts = concepts
        self.source_language, self.target_language = morphology(source_language), morphology(target_language)

    @cached_property
    def sources(self) -> Index[Sense]:
        senses = (Sense(term, concept) for concept in self.concepts for term in concept.sources)
        return Index(self.source_language, _spelled(senses))

    @cached_property
    def forbidden(self) -> Index[Sense]:
        senses = (Sense(term, c) for c in self.concepts if c.forbidden for term in c.banned())
        return Index(self.target_language, _spelled(senses))

    @cached_property
    def allowed_phrases(self) -> Index[Sense]:
        """Allowed terms of several words. One of them may hold a word that is forbidden by itself."""
        banned = {word[:3] for words, _ in self.forbidden.items() for word in words}
        senses = (Sense(term, concept) for concept in self.concepts for term in concept.allowed)
        return Index(
            self.target_language,
            (
                (words, sense)
                for words, sense in _spelled(senses)
                if len(words) > 1 and any(word[:3] in banned for word in words)
            ),
        )


def _spelled(senses: Iterator[Sense]) -> Iterator[tuple[Words, Sense]]:
    for sense in senses:
        text = sense.term.text
        for spelling in spellings(text) if "(" in text else (text,):
            yield term_words(spelling), sense
