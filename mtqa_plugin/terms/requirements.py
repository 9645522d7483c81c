"""Terms as spans of text, for scoring systems and tagging corpora."""

from collections.abc import Iterable
from typing import NamedTuple

from mtqa_plugin.terms.capitals import miscased
from mtqa_plugin.terms.demands import source_terms
from mtqa_plugin.terms.matcher import find
from mtqa_plugin.terms.matches import Reach
from mtqa_plugin.terms.spellings import spellings
from mtqa_plugin.terms.termbase import Termbase
from mtqa_plugin.terms.text import TermText, term_tokens, term_words


class Requirement(NamedTuple):
    """A source term, its place in a text, and the translations that would do."""

    term: str
    start: int
    end: int
    variants: tuple[str, ...]
    type: str = ""
    case_sensitive: bool = False


def required_terms(
    source: str, termbase: Termbase, source_language: str, target_language: str
) -> list[Requirement]:
    """The terms of a source in order. Of two that overlap, the longer is kept."""
    glossary = termbase.glossary(source_language, target_language)
    text = TermText(source, source_language)
    required = []
    taken: set[int] = set()
    for found in sorted(source_terms(text, glossary), key=lambda found: -len(found.match.own)):
        senses = found.demanding(glossary)
        if senses and taken.isdisjoint(found.match.own):
            taken |= found.match.own
            terms = [term for sense in senses for term in sense.concept.translations(sense.term)]
            required.append(
                Requirement(
                    senses[0].term.text,
                    *text.span(found.match.first, found.match.last),
                    tuple(dict.fromkeys(spelling for term in terms for spelling in spellings(term.text))),
                    senses[0].concept.entry.type,
                    all(term.case_sensitive for term in terms),
                )
            )
    return sorted(required, key=lambda requirement: requirement.start)


def find_variant(
    text: str, variants: Iterable[str], language: str, *, lemmas: bool, case_sensitive: bool = False
) -> list[tuple[int, int]]:
    """Every place where a variant stands as whole words in their order; by start, longest first."""
    searched = TermText(text, language)
    spans = set()
    for variant in variants:
        cased = tuple(token.text for token in term_tokens(variant)) if case_sensitive else ()
        words = term_words(searched.language.fold(variant))
        for match in find(words, searched, Reach.INFLECTED if lemmas else Reach.SURFACE):
            if not miscased(cased, searched, match):
                spans.add(searched.span(match.first, match.last))
    return sorted(spans, key=lambda span: (span[0], -span[1]))
