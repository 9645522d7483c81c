"""Between termbases, a ban wins: a client's list of words to avoid overrules a general glossary."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from mtqa_plugin.terms.entries import Entry, Term
from mtqa_plugin.terms.glossary import Concept
from mtqa_plugin.terms.text import term_words

Words = tuple[str, ...]


def overruled(concepts: Sequence[Concept]) -> Iterator[Concept]:
    """The concepts without the translations that another file forbids, for their source term or for all."""
    bans: dict[Words, list[tuple[set[Words], Entry]]] = defaultdict(list)
    for concept in concepts:
        for term in concept.banned() if concept.forbidden else ():
            bans[term_words(term.text)].append(({term_words(s.text) for s in concept.sources}, concept.entry))

    def lost(concept: Concept, source: Term) -> tuple[tuple[Term, Entry], ...]:
        return tuple(
            (term, entry)
            for term in concept.translations(source)
            for sources, entry in bans.get(term_words(term.text), ())
            if entry.path != concept.entry.path and (not sources or term_words(source.text) in sources)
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
