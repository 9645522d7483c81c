"""Which of many terms a text may hold, at a cost that does not grow with their number."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Generic, TypeVar

from mtqa_plugin.terms import compounds
from mtqa_plugin.terms.bulk import bulk
from mtqa_plugin.terms.matcher import essential, separable
from mtqa_plugin.terms.morphology import Morphology
from mtqa_plugin.terms.text import HYPHEN, Text, is_unspaced, plain_forms
from mtqa_plugin.terms.unspaced import unspaced_stem

Value = TypeVar("Value")
Words = tuple[str, ...]


class Index(Generic[Value]):
    """Terms are filed as they are spelled. It is a text's words that are lemmatised, and only once each."""

    @bulk()
    def __init__(self, language: Morphology, terms: Iterable[tuple[Words, Value]]):
        self._language = language
        self._values: dict[Words, list[Value]] = {}
        for words, value in terms:
            self._values.setdefault(words, []).append(value)
        # By first and last word, which are the same word for a term that is looked up by one.
        self._filed: dict[str, dict[str, list[Words]]] = {}
        self._vocabulary: set[str] = set()
        self._has_unspaced = False
        for words in self._values:
            if words:
                self._file(words)
        self._has_stars = any(word[-1] == "*" for word in self._vocabulary)
        self._spelled = lru_cache(maxsize=100_000)(self._look_up)

    def items(self) -> Iterable[tuple[Words, list[Value]]]:
        return self._values.items()

    def may_hold(self, text: str) -> bool:
        """False if the text surely has no term. Most have none, and this costs far less than a `Text`."""
        if not self._values:
            return False
        forms = plain_forms(text)
        return forms is None or bool(self._filed_under(forms, set()))

    def candidates(self, text: Text) -> Iterator[tuple[Words, list[Value]]]:
        """The terms whose outer words occur in the text, in a fixed order."""
        forms, pairs = list(text.places), set()
        for before, token in pairwise(text.tokens):
            if token.gap == HYPHEN or self._language.loose_spacing:
                forms.append(before.form + token.form)
            if self._has_unspaced:
                pairs.add(before.form + token.form)
        for words in sorted(self._filed_under(forms, pairs)) if self._values else ():
            yield words, self._values[words]

    def _filed_under(self, forms: list[str], pairs: set[str]) -> set[Words]:
        present = pairs.union(*map(self._spelled, forms))
        found: set[Words] = set()
        for first in present:
            if by_last := self._filed.get(first):
                for last in by_last.keys() & present:
                    found.update(by_last[last])
        return found

    def _file(self, words: Words) -> None:
        language = self._language
        if max(words) >= "\u0e00" and any(map(is_unspaced, words)):
            self._has_unspaced = True
            stem = unspaced_stem(words, language)
            self._add("".join(stem[:2]), "".join(stem[-2:]), words)
        elif len(words) == 1:
            self._add(words[0], words[0], words)
            for particle, verb in separable(words[0], language):
                self._add(verb, particle, words)
        else:
            needed = essential(words, language)
            self._add(needed[0], needed[-1], words)
            if len(words) < 4:
                joined = "".join(words)
                self._add(joined, joined, words)

    def _add(self, first: str, last: str, words: Words) -> None:
        self._filed.setdefault(first, {}).setdefault(last, []).append(words)
        self._vocabulary.add(first)
        self._vocabulary.add(last)

    def _look_up(self, form: str) -> tuple[str, ...]:
        if is_unspaced(form):
            return (form,)
        possible = self._language.possible_terms(form)
        if self._language.shortest_part:
            possible.update(compounds.heads(self._language, form))
        if self._has_stars:
            possible.update(form[:length] + "*" for length in range(1, min(len(form), 40) + 1))
        return tuple(possible & self._vocabulary)
