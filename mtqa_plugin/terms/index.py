"""Which of many terms a text may hold, at a cost that does not grow with their number."""

from collections.abc import Iterable, Iterator, Set
from functools import lru_cache
from typing import Generic, TypeVar

from mtqa_plugin.language.scripts import is_unspaced
from mtqa_plugin.terms import compounds
from mtqa_plugin.terms.bulk import bulk
from mtqa_plugin.terms.matcher import essential, separable
from mtqa_plugin.terms.morphology import Morphology
from mtqa_plugin.terms.text import HYPHEN, TermText, plain_forms
from mtqa_plugin.terms.unspaced import unspaced_stem

Value = TypeVar("Value")
Words = tuple[str, ...]

_LONGEST_SCANNED = 200  # In words. Beyond it, a scan for each phrase would cost more than it saves.


class TermIndex(Generic[Value]):
    """Terms by their spelling. A look-up lemmatises each word of the text once, and never the terms."""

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
        """False if the text surely has no term. Most have none, and this costs far less than a `TermText`."""
        if not self._values:
            return False
        forms = plain_forms(self._language.fold(text))
        return forms is None or any(self._filed_under(forms))

    def candidates(self, text: TermText) -> Iterator[tuple[Words, list[Value]]]:
        """The terms whose words occur near one another in the text, in a fixed order."""
        if not self._values:
            return
        forms, pairs = [], set()
        joins_all = self._language.loose_spacing
        before = ""
        for form, _, _, _, gap in text.tokens:
            if before and (gap == HYPHEN or joins_all):
                forms.append(before + form)
            if self._has_unspaced:
                pairs.add(before + form)
            forms.append(before := form)
        for words in sorted(set(self._filed_under(forms, pairs))):
            yield words, self._values[words]

    def _filed_under(self, forms: list[str], pairs: Set[str] = frozenset()) -> Iterator[Words]:
        """`forms` are in the order of the text."""
        spelled = list(map(self._spelled, forms))
        present = set(pairs).union(*spelled)
        for first in self._filed.keys() & present:
            by_last = self._filed[first]
            for last in by_last.keys() & present:
                for words in by_last[last]:
                    is_phrase = first != last and len(words) > 1 and not pairs
                    if not is_phrase or self._is_together(words, spelled):
                        yield words

    def _is_together(self, words: Words, spelled: list[Words]) -> bool:
        """Whether a phrase's words are close enough for the matcher, even with each one split and joined."""
        if len(spelled) > _LONGEST_SCANNED:
            return True
        first, *others = essential(words, self._language)
        after = 3 * len(words) + 1
        before = after if self._language.free_order else 0
        for at, spellings in enumerate(spelled):
            if first in spellings and set().union(*spelled[max(0, at - before) : at + after]).issuperset(
                others
            ):
                return True
        return False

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
            self._vocabulary.update(needed)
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
