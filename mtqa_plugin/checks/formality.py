"""Familiar address ("ty", "du", "tu") beside polite address, in one segment or in a polite document."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import merge
from itertools import compress
from operator import itemgetter
from typing import NamedTuple

import regex

from mtqa_plugin.checks.base import Context, RunCheck
from mtqa_plugin.language.code import without_code
from mtqa_plugin.language.facts import facts
from mtqa_plugin.language.identity import common_words
from mtqa_plugin.language.lemmas import listed_lemma
from mtqa_plugin.language.placeholders import blank
from mtqa_plugin.language.words import words
from mtqa_plugin.segment import Finding, Segment

_FEWEST_POLITE = 2
_POLITE_PER_FAMILIAR = 2
_LEAST_POLITE_SHARE = 0.1  # Below it a document reports what people say, and does not speak to its reader.
_SURE_ENDING = 4
_LONGEST_TEXT = 5000
# Someone who is quoted may address anyone in any way. A quotation may begin or end in another segment.
_QUOTED = re.compile(r'(?<!\S)["„“«»](?=.)[^"„“”«»]*["“”«»]?|^[^"„“”«»]*["“”«»]')
_SENTENCE_BREAK = re.compile(r"\s(?<=[.!?]\s)\s*")
_FIRST_WORD = re.compile(r"¡?(?:(?:Prosím|Bitte|Por favor),? )?(\w+)( Sie\b)?")


class _Address(NamedTuple):
    familiar: tuple[int, int] | None = None  # The first such word.
    polite: bool = False
    maybe_polite: bool = False


class Formality(RunCheck):
    id = "formality"
    description = "The reader is addressed familiarly where the rest is polite"
    its_type = "register"
    needs_source = False
    spares_condemned = True
    messages = {
        "en": {
            "formality-mixed": '"{word}" is familiar, and the rest of the segment is polite',
            "formality": "this addresses the reader familiarly, and the rest of the file is polite",
        },
        "sk": {
            "formality-mixed": "„{word}“ je tykanie, zvyšok segmentu vyká",
            "formality": "segment tyká, zvyšok súboru vyká",
        },
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        familiar, polite, _ = _address(segment)
        if familiar and polite and not segment.source.count('"') % 2:
            return [self.finding("formality-mixed", familiar, word=segment.target[slice(*familiar)])]
        return []

    def start(self) -> "Tones":
        return Tones()


class Tones:
    """For each language, how many segments are polite, and the index, start and end of each familiar one."""

    def __init__(self) -> None:
        self._segments: Counter[str] = Counter()
        self._polite: Counter[str] = Counter()
        self._familiar: dict[str, array[int]] = defaultdict(lambda: array("q"))

    def close(self) -> None:
        self._familiar.clear()

    def add(self, index: int, segment: Segment) -> None:
        if segment.skip:
            return
        self._segments[segment.target_language] += 1
        familiar, polite, maybe_polite = _address(segment)
        if familiar and not polite:
            self._familiar[segment.target_language].extend((index, *familiar))
        elif not familiar and (polite or maybe_polite):
            self._polite[segment.target_language] += 1

    def findings(self) -> Iterator[tuple[int, Finding]]:
        odd = (
            zip(places[::3], places[1::3], places[2::3], strict=True)
            for language, places in self._familiar.items()
            if self._polite[language] >= max(_FEWEST_POLITE, _POLITE_PER_FAMILIAR * len(places) // 3)
            if self._polite[language] >= _LEAST_POLITE_SHARE * self._segments[language]
        )
        for index, start, end in merge(*odd, key=itemgetter(0)):
            yield index, Formality.finding("formality", (start, end))


def _address(segment: Segment) -> _Address:
    forms = _forms(segment.source_language, segment.target_language)
    return (
        _read(forms, segment.source[:_LONGEST_TEXT], segment.target[:_LONGEST_TEXT]) if forms else _Address()
    )


@lru_cache(maxsize=2048)  # Each segment is read for itself, and for its document.
def _read(forms: "_Forms", source: str, target: str) -> _Address:
    orders = [forms.is_order(sentence) for sentence in _SENTENCE_BREAK.split(source)]
    if any(orders) or not source or forms.addressing.search(source):
        return forms.read(target, orders)
    return _Address()


class _Forms:
    def __init__(self, source_language: str, language: str):
        self._source_language, of_source = source_language, facts(source_language)["prose"]
        self.addressing, self._ordering = (
            re.compile(of_source["addressing"]),
            re.compile(of_source["ordering"]),
        )
        self._verb_ending = of_source["verb_ending"]
        known, self._language = facts(language)["prose"], language
        lists = {name: known[name].split() for name in _Address._fields}
        self._exceptions = {entry[1:] for entries in lists.values() for entry in entries if entry[0] == "!"}
        self._patterns = [_pattern(entries) for entries in lists.values()]
        conjunctions = facts(language)["terms"]["words"].get("conjunctions", "").split()
        self._clause_end = re.compile("|".join(["[,;:.!]", *(f" {word} " for word in conjunctions)]))
        self._orders = [order.split("=") for order in known["orders"].split()]
        self._infinitive = regex.compile(facts(language)["terms"]["patterns"].get("infinitive", ""))

    def is_order(self, source: str) -> bool:
        if not (match := self._ordering.match(source)) or not match["verb"]:
            return bool(match)
        verb = match["verb"].lower()
        forms = (stem + self._verb_ending for stem in (verb, verb[:-1], verb + verb[-1]))
        return any(listed_lemma(form, self._source_language) in (verb, form) for form in forms) and (
            verb not in common_words(self._source_language)
        )

    def read(self, target: str, orders: Sequence[bool]) -> _Address:
        """`orders` says of each sentence of the source whether it is one."""
        text = without_code(target)
        text = blank(text, [match.span() for match in _QUOTED.finditer(text)])
        familiar, polite, maybe_polite = (self._first(pattern, text) for pattern in self._patterns)
        is_polite = bool(polite)
        starts = [0, *(match.end() for match in _SENTENCE_BREAK.finditer(text))]
        for start in compress(starts, orders if len(starts) == len(orders) else orders[:1]):
            if not (first := _FIRST_WORD.match(text, start)) or first[2]:
                continue
            word = first[1].lower()
            if any(self._has_other_form(word, *endings) for endings in self._orders):
                # "Raz" in "Raz ročne vymeňte" only looks like an order: its clause has a verb.
                clause = self._clause_end.split(text[first.end() :], maxsplit=1)[0]
                if self._infinitive_of(word) or not self._first(self._patterns[1], clause):
                    familiar = familiar or first.span(1)
            elif any(self._has_other_form(word, own, other, verb) for other, own, verb in self._orders):
                # German's polite order looks like its neutral infinitive.
                is_polite |= listed_lemma(word, self._language) != word
        if orders == [True] and not (familiar or is_polite):
            familiar = self._later_order(text)
        return _Address(familiar, is_polite, bool(maybe_polite))

    def _later_order(self, text: str) -> tuple[int, int] | None:
        """As in "Pred čistením odpoj kábel": a verb's bare stem, to which the polite order adds an ending."""
        for ending in (polite for familiar, polite, _ in self._orders if not familiar):
            for word, start, end in words(text):
                verb = self._infinitive_of(word) if word.islower() else ""
                if verb and verb != word and verb == self._infinitive_of(word + ending) != word + ending:
                    return start, end
        return None

    def _first(self, pattern: re.Pattern[str], text: str) -> tuple[int, int] | None:
        for match in pattern.finditer(text):
            word = match[0].lower()
            if word not in self._exceptions and (not match.lastgroup or self._infinitive_of(word)):
                return match.span()
        return None

    def _has_other_form(self, word: str, ending: str, other_ending: str, infinitive: str) -> bool:
        other = word.removesuffix(ending) + other_ending
        is_sure = not ending and (match := self._patterns[1].fullmatch(other)) and not match.lastgroup
        return word.endswith(ending) and bool(is_sure or self._infinitive_of(other).endswith(infinitive))

    def _infinitive_of(self, word: str) -> str:
        lemma = listed_lemma(word, self._language) or ""
        return lemma if self._infinitive.search(lemma) else ""


def _pattern(entries: list[str]) -> re.Pattern[str]:
    capitalised = [entry for entry in entries if entry[0].isupper()]
    endings = [entry[1:] for entry in entries if entry[0] == "*" and len(entry) <= _SURE_ENDING]
    sure = (
        entry for entry in entries if entry[0].islower() or (entry[0] == "*" and entry[1:] not in endings)
    )
    whole = [entry.replace("*", r"\w*") for entry in sure]
    any_case, inside, of_verbs = ("|".join(each) or "(?!)" for each in (whole, capitalised, endings))
    return re.compile(rf"\b(?:(?i:{any_case})|(?<=[\w,] )(?:{inside})|(?P<verb>\w+(?:{of_verbs})))\b")


@lru_cache(maxsize=256)
def _forms(source_language: str, language: str) -> _Forms | None:
    return _Forms(source_language, language) if facts(language)["prose"]["familiar"] else None
