"""Between termbases, a ban wins: a client's list of words to avoid overrules a general glossary.

So it does within a file, where the list is pasted below the glossary: as entries that only forbid.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from mtqa_plugin.terms.entries import Entry, Term
from mtqa_plugin.terms.glossary import Concept
from mtqa_plugin.terms.text import term_words

Words = tuple[str, ...]


def overruled(concepts: Sequence[Concept]) -> Iterator[Concept]:
    """The concepts without the translations that a list of bans forbids, for their source term or for all."""
    bans: dict[Words, list[tuple[set[Words], Concept]]] = defaultdict(list)
    for concept in concepts:
        for term in concept.banned() if concept.forbidden else ():
            bans[term_words(term.text)].append(({term_words(s.text) for s in concept.sources}, concept))

    def lost(concept: Concept, source: Term) -> tuple[tuple[Term, Entry], ...]:
        return tuple(
            (term, ban.entry)
            for term in concept.translations(source)
            for sources, ban in bans.get(term_words(term.text), ())
            if not sources or term_words(source.text) in sources
            if ban.entry.path != concept.entry.path or (sources and not ban.allowed)
        )

    for concept in concepts:
        losses = [lost(concept, source) for source in concept.sources] if bans else []
        if not any(losses):
            yield concept
            continue
        for source, loss in zip(concept.sources, losses, strict=True):
            banned = {term for term, _ in loss}
            allowed = [term for term in concept.translations(source) if term not in banned]
            entry = concept.entry._replace(keep=concept.entry.keep and source not in banned)
            yield Concept([source], allowed, concept.forbidden, entry, loss)
