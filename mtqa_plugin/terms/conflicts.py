"""Places where a termbase contradicts or repeats itself."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mtqa_plugin.terms.demands import part_of_speech
from mtqa_plugin.terms.entries import Entry, Term
from mtqa_plugin.terms.glossary import Concept, Glossary, Sense
from mtqa_plugin.terms.text import term_words


class Conflict(NamedTuple):
    kind: str
    message: str
    entries: tuple[Entry, ...]


def conflicts(glossary: Glossary) -> list[Conflict]:
    """The glossary's conflicts, first those that change what the check reports."""
    found = [conflict for _, senses in glossary.sources.items() for conflict in _within_term(senses)]
    found += _between_terms(glossary.concepts)
    order = ("contradiction", "translations", "forbidden-elsewhere", "no-translation", "duplicate")
    unique = {(conflict.message, *map(id, conflict.entries)): conflict for conflict in found}
    return sorted(unique.values(), key=lambda conflict: order.index(conflict.kind))


def _within_term(senses: list[Sense]) -> Iterator[Conflict]:
    """The conflicts among the entries of one source term."""
    senses = list({id(sense.concept): sense for sense in senses}.values())
    term = senses[0].term.text
    allowed = {term_words(t.text): s.concept.entry for s in senses for t in s.concept.translations(s.term)}
    for sense in senses:
        for banned in sense.concept.banned():
            if other := allowed.get(term_words(banned.text)):
                message = f'"{banned.text}" is both allowed and forbidden for "{term}"; it counts as allowed'
                yield Conflict("contradiction", message, tuple(dict.fromkeys((other, sense.concept.entry))))
        for term_allowed, other in sense.concept.overruled:
            message = (
                f'"{term_allowed.text}" is allowed for "{term}", but another entry forbids it; the ban wins'
            )
            yield Conflict("contradiction", message, (sense.concept.entry, other))
    if not allowed:
        yield Conflict("no-translation", f'"{term}" has forbidden translations only', _entries(senses))
    by_class = defaultdict(list)
    for sense in senses:
        if sense.concept.allowed:
            by_class[part_of_speech(sense)].append(sense)
    for rivals in (rivals for rivals in by_class.values() if len(rivals) > 1):
        lists = [sense.concept.translations(sense.term) for sense in rivals]
        if len({frozenset(term_words(t.text) for t in terms) for terms in lists}) == 1:
            yield Conflict(
                "duplicate", f'"{term}" has {len(rivals)} entries that say the same', _entries(rivals)
            )
        else:
            listed = _quoted(t for terms in lists for t in terms)
            yield Conflict(
                "translations", f'entries for "{term}" differ: {listed}; any will do', _entries(rivals)
            )


def _between_terms(concepts: list[Concept]) -> Iterator[Conflict]:
    banning = {term_words(term.text): concept for concept in concepts for term in concept.banned()}
    for concept in concepts if banning else ():
        for term in concept.translations(concept.sources[0]) if concept.sources else ():
            other = banning.get(term_words(term.text))
            if other and _spellings(other.sources).isdisjoint(_spellings(concept.sources)):
                scope = f"for {_quoted(other.sources)}" if other.sources else "everywhere else"
                message = f'"{term.text}" is allowed for {_quoted(concept.sources)} but forbidden {scope}'
                yield Conflict("forbidden-elsewhere", message, (concept.entry, other.entry))


def _spellings(terms: Iterable[Term]) -> set[tuple[str, ...]]:
    return {term_words(term.text) for term in terms}


def _entries(senses: list[Sense]) -> tuple[Entry, ...]:
    return tuple(sense.concept.entry for sense in senses)


def _quoted(terms: Iterable[Term]) -> str:
    return ", ".join(dict.fromkeys(f'"{term.text}"' for term in terms))
