"""Where a text has the terms that it needs. One occurrence serves one requirement."""

from collections.abc import Sequence

from mtqa_plugin.terms import Requirement, find_variant

Span = tuple[int, int]


class _Places:
    """Assigns each required term an occurrence in a text, so that no two overlap."""

    def __init__(self, text: str, terms: Sequence[Requirement], language: str) -> None:
        self._text, self._terms, self._language = text, terms, language
        self._kinds = [(term.variants, term.case_sensitive) for term in terms]
        self._choices: dict[tuple[tuple[str, ...], bool], list[Span]] = {}
        self._holder_at: dict[int, int] = {}
        self.taken: dict[int, Span] = {}

    def fill(self, lemmas: bool) -> dict[int, Span]:
        """Assign as many more requirements as possible, and return all that are assigned."""
        if len(self.taken) < len(self._terms):
            for variants, cased in dict.fromkeys(self._kinds):
                found = find_variant(
                    self._text, variants, self._language, lemmas=lemmas, case_sensitive=cased
                )
                known = self._choices.setdefault((variants, cased), [])
                known += sorted(set(found).difference(known), key=lambda span: (span[1] - span[0], span))
            for index in range(len(self._terms)):
                if index not in self.taken:
                    self._place(index, set())
        return dict(self.taken)

    def _place(self, index: int, tried: set[object]) -> bool:
        """Take a free occurrence, or one whose only holder can move to another."""
        tried.add(self._kinds[index])
        choices = [(self._holders(span), span) for span in self._choices[self._kinds[index]]]
        for holders, span in sorted(choices, key=lambda choice: len(choice[0])):
            if not holders:
                self._take(index, span)
                return True
            other = holders.pop()
            if not holders and self._kinds[other] not in tried:
                before = self._release(other)
                self._take(index, span)
                if self._place(other, tried):
                    return True
                self._release(index)
                self._take(other, before)
        return False

    def _holders(self, span: Span) -> set[int]:
        return {self._holder_at[place] for place in range(*span) if place in self._holder_at}

    def _take(self, index: int, span: Span) -> None:
        self.taken[index] = span
        self._holder_at.update(dict.fromkeys(range(*span), index))

    def _release(self, index: int) -> Span:
        span = self.taken.pop(index)
        for place in range(*span):
            del self._holder_at[place]
        return span


def find_terms(
    text: str, terms: Sequence[Requirement], language: str
) -> tuple[dict[int, Span], dict[int, Span]]:
    """The places of the terms that are there as listed, and of those that are there in any form."""
    places = _Places(text, terms, language)
    return places.fill(lemmas=False), places.fill(lemmas=True)
