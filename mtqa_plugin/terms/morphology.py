"""When two words are forms of one word: by the dictionary, and by endings where the dictionary is silent.

The endings come from the [terms] table of the language's data file.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

import regex

from mtqa_plugin.language.codes import primary
from mtqa_plugin.language.facts import facts as language_facts
from mtqa_plugin.language.lemmas import is_known, lemma, listed_lemma

_REMEMBERED = 50_000
_LONGEST_WORD = 80
_LONGEST_CHANCE_LIKENESS = 5
_LONGEST_PROCLITICS = 5


Stem = tuple[int, str]  # With the number of the paradigm whose ending was taken off.


class WordAnalysis(NamedTuple):
    lemmas: frozenset[str]
    known: bool
    stems: frozenset[Stem]
    term_stems: frozenset[Stem]  # Those that it has as a term: a dictionary form is not read as inflected.
    starts: frozenset[str]  # The first two letters of it, its lemmas and stems. Related words share a pair.


@lru_cache(maxsize=256)
def morphology(language: str) -> "Morphology":
    return _morphology(primary(language))


@cache
def _morphology(code: str) -> "Morphology":
    return Morphology(code, language_facts(code)["terms"])


def _listed(text: str) -> list[str]:
    return [item.replace("-", "") for item in text.split()]


@lru_cache(maxsize=_REMEMBERED)
def unaccented(word: str) -> str:
    """The word without accents, letter for letter."""
    return word if word.isascii() else "".join(_base_letter(letter) for letter in word)


def _base_letter(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0] if letter < "\u0530" else letter


class Morphology:
    """How the words of one language inflect and derive. All words given to it are in lower case."""

    def __init__(self, language: str, facts: dict[str, Any]):
        self.language = language
        paradigms = [*facts["paradigms"], *facts["sure_paradigms"]]
        self.paradigms = [_listed(paradigm.replace("|", " ")) for paradigm in paradigms]
        self._dictionary_endings = [
            _listed(text.partition("|")[0]) if "|" in text else _listed(text)[:1] for text in paradigms
        ]
        self._first_sure = len(facts["paradigms"])
        self.knows_endings = facts["paradigms"] != language_facts("")["terms"]["paradigms"]
        self.folding = str.maketrans(dict(pair.split("=") for pair in facts["folding"].split()))
        self.families = [_listed(family) for family in facts["families"]]
        self.shortest_stem: int = facts["shortest_stem"]
        self.trusts_endings: bool = facts["trusts_endings"]
        self.free_order: bool = facts["free_order"]
        self.head_first: bool = facts["head_first"]
        self.loose_spacing: bool = facts["loose_spacing"]
        self.capital_nouns: bool = facts["capital_nouns"]
        self.shortest_part: int = facts["shortest_part"]
        self.words = {name: frozenset(_listed(text)) for name, text in facts["words"].items()}
        self.patterns = {name: regex.compile(text) for name, text in facts["patterns"].items()}
        self._changes = [(re.compile(old), new) for old, new in facts["stem_changes"]]
        self._paradigms_by_ending: dict[str, list[int]] = {}
        for number, paradigm in enumerate(self.paradigms):
            for ending in dict.fromkeys(paradigm):
                self._paradigms_by_ending.setdefault(ending, []).append(number)
        self._other_endings = {
            ending: {other for number in numbers for other in self.paradigms[number]}
            for ending, numbers in self._paradigms_by_ending.items()
        }
        self._prefixes = tuple(self.listed("negation") | self.listed("verb_prefixes"))
        self._longest_ending = max(map(len, self._paradigms_by_ending), default=0)
        self.read = lru_cache(maxsize=_REMEMBERED)(self._read)
        self.initials = lru_cache(maxsize=_REMEMBERED)(self._initials)
        self.roots = lru_cache(maxsize=_REMEMBERED)(self._roots)

    def fold(self, text: str) -> str:
        """The text with the language's own replacements, which come before lower case."""
        return text.translate(self.folding) if self.folding else text

    def listed(self, name: str) -> frozenset[str]:
        return self.words.get(name, frozenset())

    def fits(self, name: str, word: str) -> bool:
        return name in self.patterns and self.patterns[name].search(word) is not None

    def is_common(self, word: str) -> bool:
        """Whether the dictionary has the word in small letters, which a name would not be."""
        return listed_lemma(word, self.language) is not None

    def inflects(self, term: str, word: str, *, lenient: bool = False) -> bool:
        """Whether `word` is a form of `term`.

        The dictionary gives one lemma to a form that two words share; `lenient` lets the endings overrule it.
        """
        if term == word:
            return True
        if term[-1] == "*":
            return word.startswith(term[:-1])
        if "proclitics" in self.patterns:
            term = self.without_article(term)
        ours, theirs = self.read(term), self.read(word)
        if term in theirs.lemmas:
            return True
        if lenient and not self.knows_endings and word.startswith(self._rough_stem(term)):
            return True
        if self.fits("own_word", term):
            return not theirs.known and (0, term) in theirs.stems
        if not ours.lemmas.isdisjoint(theirs.lemmas):
            return True
        shared = ours.term_stems & theirs.stems
        # Dictionaries file a word with a joined preposition under almost any lemma.
        if shared and (not (ours.known and theirs.known) or (lenient and "proclitics" in self.patterns)):
            return True
        # A short word that heads a dictionary entry is rather itself than a form of its neighbour.
        is_chance = word in theirs.lemmas and len(word) <= _LONGEST_CHANCE_LIKENESS
        if shared and lenient and self.trusts_endings and not is_chance:
            return True
        # The dictionary files many forms of adjectives as nouns or adverbs, and the reverse.
        if any(number >= self._first_sure for number, _ in shared):
            return True
        return self._is_negated(term, word)

    def without_article(self, term: str) -> str:
        """The term without a joined article, which a glossary may list and a text replaces or drops."""
        bare = (term.removeprefix(article) for article in self.listed("articles"))
        return next((word for word in bare if len(word) > 2 and self.is_common(word)), term)

    def _rough_stem(self, term: str) -> str:
        return (
            term[: max(self.shortest_stem, len(term) - 1)] if len(term) >= self.shortest_stem else term + " "
        )

    def possible_terms(self, word: str) -> set[str]:
        """Spellings that `word` might be a form of; `inflects` decides."""
        lemmas = self._lemmas(word)
        found = {word, *lemmas}
        for form in found.union(self._without_clitics(word)):
            for stem, ending in self._cuts(form):
                found.update([stem + other for other in self._other_endings[ending]])
        if "proclitics" in self.patterns:
            found |= {article + form for article in self.listed("articles") for form in found}
        for prefix in self.listed("negation"):
            if word.startswith(prefix):
                found |= {form.removeprefix(prefix) for form in lemmas}
                found |= self._lemmas(word.removeprefix(prefix))
        return found

    def derives(self, term: str, word: str) -> bool:
        """Whether `word` is derived from the verb `term`: its participle, its noun or its other aspect."""
        ours = self.roots(term)
        if not ours:
            return False
        bare = [word[len(prefix) :] for prefix in self.listed("verb_prefixes") if word.startswith(prefix)]
        return any(not ours.isdisjoint(self.roots(form)) for form in (word, *bare) if form)

    def qualifies(self, term: str, word: str) -> bool:
        """Whether `word` is the adjective of the noun `term`, or the noun of the adjective."""
        return self._is_adjective_of(term, word) or self._is_adjective_of(word, term)

    def _is_adjective_of(self, noun: str, adjective: str) -> bool:
        if unaccented(noun[:2]) != unaccented(adjective[:2]):
            return False
        stems = {
            unaccented(stem) for form in {noun, *self.read(noun).lemmas} for _, stem in self.read(form).stems
        }
        return any(
            unaccented(stem) in stems
            for form in self._citation_forms(adjective)
            for suffix in self.listed("adjective_suffixes")
            if form.endswith(suffix)
            for stem in self._variants(form.removesuffix(suffix))
            | self._variants(unaccented(form)[: -len(suffix)])
        )

    def _is_negated(self, term: str, word: str) -> bool:
        for prefix in self.listed("negation"):
            if word.startswith(prefix) and self.fits("infinitive", term):
                return (
                    prefix + term in self.read(word).lemmas or term in self.read(word[len(prefix) :]).lemmas
                )
        return False

    def _read(self, word: str) -> WordAnalysis:
        lemmas = self._lemmas(word)
        known = is_known(word, self.language)
        term_stems = frozenset(self._stems(word))
        stems = term_stems.union(*map(self._stems, self._without_clitics(word)))
        if known and lemmas == {word}:
            term_stems = frozenset(
                (number, stem)
                for number, stem in term_stems
                if any(stem + ending == word for ending in self._dictionary_endings[number])
            )
        starts = {beginning[:2] for beginning in self._beginnings(word)} | {stem[:2] for _, stem in stems}
        return WordAnalysis(frozenset(lemmas), known, stems, term_stems, frozenset(map(unaccented, starts)))

    def _lemmas(self, word: str) -> set[str]:
        if "proclitics" in self.patterns:
            return {lemma(host, self.language) for host in (word, *self._without_proclitics(word))}
        if self.capital_nouns:
            return {lemma(word, self.language), lemma(word.capitalize(), self.language)}
        return {lemma(word, self.language)}

    def _beginnings(self, word: str) -> set[str]:
        beginnings = self._lemmas(word) | {word, *self._without_proclitics(word)}
        if word.startswith(self._prefixes):
            beginnings.update(map(word.removeprefix, self._prefixes))
        return beginnings

    def _initials(self, word: str) -> frozenset[str]:
        """The first letters of a reading's `starts`, at a tenth of the cost."""
        return frozenset([unaccented(beginning[:1]) for beginning in self._beginnings(word)])

    def _without_proclitics(self, word: str) -> list[str]:
        if not (proclitics := self.patterns.get("proclitics")):
            return []
        starts = range(1, min(len(word) - self.shortest_stem, _LONGEST_PROCLITICS) + 1)
        return [word[at:] for at in starts if proclitics.fullmatch(word, 0, at)]

    def _without_clitics(self, word: str) -> list[str]:
        hosts = self._without_proclitics(word)
        if not (clitics := self.patterns.get("clitics")):
            return hosts
        return hosts + [
            host[:at]
            for host in (word, *hosts)
            for at in range(self.shortest_stem, min(len(host), _LONGEST_WORD))
            if clitics.fullmatch(host, at)
        ]

    def _stems(self, word: str) -> list[Stem]:
        by_ending = self._paradigms_by_ending
        return [(number, stem) for stem, ending in self._cuts(word) for number in by_ending[ending]]

    def _cuts(self, word: str) -> Iterator[tuple[str, str]]:
        """Each way to read the word as a stem and an ending."""
        shortest = max(self.shortest_stem, len(word) - self._longest_ending)
        for at in range(shortest, min(len(word), _LONGEST_WORD) + 1):
            if (ending := word[at:]) in self._paradigms_by_ending:
                for stem in self._variants(word[:at]):
                    yield stem, ending

    def _variants(self, stem: str) -> set[str]:
        variants = {stem}
        for old, new in self._changes:
            if old.search(stem):
                variants.add(old.sub(new, stem, 1))
        return variants

    def _citation_forms(self, word: str) -> set[str]:
        reading = self.read(word)
        cited = (
            stem + ending for number, stem in reading.stems for ending in self._dictionary_endings[number]
        )
        return {word, *reading.lemmas, *cited}

    def _roots(self, word: str) -> frozenset[Stem]:
        return frozenset(
            (number, unaccented(form.removesuffix(suffix)))
            for form in self._citation_forms(word)
            for number, family in enumerate(self.families)
            for suffix in family
            if form.endswith(suffix) and len(form) - len(suffix) >= 3
        )
