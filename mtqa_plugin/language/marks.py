"""The grammar that the words of a text show: negation, modal verbs, clause links, clashing endings."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mtqa_plugin.language.codes import primary
from mtqa_plugin.language.facts import facts, spelling_table
from mtqa_plugin.language.lemmas import has_lemmas, is_known, listed_lemma
from mtqa_plugin.language.wordlists import WordLists
from mtqa_plugin.language.words import words

MODALS = ("must", "may", "should")
LINKS = ("cause", "contrast", "condition", "concession", "time", "purpose", "alternative", "addition")
PERSONS = ("i", "we", "you")
MARKS = (
    *("negation", "negative_word", *PERSONS, *MODALS, "would", "order", "past", "future", *LINKS),
    *("clause", "pronoun", "it", "participle", "function"),
)

# A word's marks are 16-bit counters packed into one integer, so that adding words counts all marks at once.
# The first half counts sure marks, the second half sure marks and hints together.
_MOST_WORDS = 20_000
_SURE = {mark: 1 << 16 * index for index, mark in enumerate(MARKS)}
_HINT = {mark: bit << 16 * len(MARKS) for mark, bit in _SURE.items()}
_ALL_SURE = sum(_SURE.values())
_COUNTERS = _ALL_SURE + sum(_HINT.values())
# "by nemal" is "should", no longer "would" and a past tense, but it is still negated.
_LOST_IN_PHRASE = sum(bit for mark, bit in _SURE.items() if mark not in ("negation", *PERSONS))
# Between the counters lie the bits that say which side of which clash a word can be.
_FIRST, _SECOND = 1, 2
_CLASH_BITS = sum(1 << 16 * index + _SECOND for index in range(2 * len(MARKS)))
_SENTENCE_ENDS = tuple(".!?:…")
_PUNCTUATION = '.,:;!?"„“”()'
_CLOSERS = "\"'”“’‘»«)]"


class Grammar(NamedTuple):
    counts: int  # For `count_table`.
    clashes: list[str]  # Each is "agreement", "case" or "comma".
    unknown: list[str]  # Words in small letters that the dictionary lacks.
    stacked: int  # Content words that follow two others with nothing between them.


class _Token(NamedTuple):
    word: str
    marks: int
    opening_marks: int  # Those that count at the start of a sentence only.
    first: int  # The clashes that it can begin, and those that it can end.
    second: int
    phrases: Sequence[tuple[list[str], int]]
    unknown: bool
    content: bool
    closed: bool  # Punctuation follows.
    ends_sentence: bool


class MarkReader:
    """Finds the marks in texts of one language. Without grammar facts it only finds unknown words."""

    def __init__(self, language: str) -> None:
        self.facts = known = facts(language)
        self._language = language
        self._has_dictionary = has_lemmas(language)
        self._spelling = spelling_table(language)
        self._capitalised_nouns = known.get("capitalised_nouns", False)
        self._elisions = frozenset(known.get("elisions", "").split())
        self._classes = [
            (name, *_endings_and_exceptions(endings)) for name, endings in known.get("classes", {}).items()
        ]
        self._lists, self._openers, self._unlisted = WordLists(), WordLists(), WordLists()
        self._phrases: dict[str, list[tuple[list[str], int]]] = {}
        self._clash_kinds = [clash["kind"] for clash in known.get("clashes", ())]
        self._compile()
        self._token = lru_cache(maxsize=60_000)(self._analyse)
        self._word = lru_cache(maxsize=60_000)(self._look_up)

    def read(self, text: str) -> Grammar:
        counts = stacked = run = first = phrase_end = 0
        clashes, unknown = [], []
        opening = True
        tokens = list(map(self._token, text.split()[:_MOST_WORDS]))
        for position, token in enumerate(tokens):
            word, marks, opening_marks, begins, second, phrases, strange, content, closed, ends = token
            counts += marks | opening_marks if opening else marks
            if clash := first & second:
                clashes.append(self._clash_kinds[clash.bit_length() // 16])
            if phrases and position >= phrase_end:
                change, phrase_end = _phrase(tokens, position)
                counts += change
            if strange:
                unknown.append(word)
            stacked += content and run >= 2
            run = run + 1 if content and not closed else 0
            first, opening = begins, ends
        return Grammar(counts, clashes, unknown, stacked)

    def _compile(self) -> None:
        for mark, entries in self.facts.get("marks", {}).items():
            bits = _SURE[mark] | _HINT[mark]
            for entry in entries.split():
                if "_" in entry:
                    head, *rest = entry.split("_")
                    self._phrases.setdefault(head, []).append((rest, bits))
                elif entry.startswith("^"):
                    self._openers.add(entry[1:], bits)
                elif entry.startswith("!"):
                    self._lists.add(entry, _SURE[mark])
                    self._openers.add(entry, bits)
                else:
                    self._lists.add(entry, bits)
        for mark, entries in self.facts.get("hints", {}).items():
            for entry in entries.split():
                self._lists.add(entry, _HINT[mark])
        for entry in self.facts.get("unlisted", "").split():
            self._unlisted.add(entry, 1)
        for index, clash in enumerate(self.facts.get("clashes", ())):
            for side, shift in (("first", _FIRST), ("second", _SECOND)):
                for entry in clash[side].split():
                    self._lists.add(entry, 1 << 16 * index + shift)

    def word_class(self, word: str) -> str:
        """The class that the lemma's ending shows; "noun" for other known words, "" for unknown ones."""
        lemma = listed_lemma(word, self._language) if len(word) > 1 else None
        if lemma is None:
            return ""
        for name, endings, exceptions in self._classes:
            if lemma.endswith(endings) and not lemma.endswith(exceptions):
                return name
        return "noun" if len(word) > 3 else "particle"

    def _look_up(self, word: str) -> tuple[int, str]:
        word_class = self.word_class(word)
        return self._lists.lookup(word, word_class, self.word_class), word_class

    def _analyse(self, chunk: str) -> _Token:
        """One run of text between spaces: mostly a word, with or without punctuation."""
        small = chunk.lower()
        if not small.isascii():
            small = unicodedata.normalize("NFC", small).replace("’", "'")
            small = small.translate(self._spelling) if self._spelling else small
        parts = self._split(small)
        ends_sentence = chunk.rstrip(_CLOSERS).endswith(_SENTENCE_ENDS)
        if not parts:
            return _Token("", 0, 0, 0, 0, (), False, False, True, ends_sentence)
        word = parts[-1]
        bits, word_class = self._word(word)
        marks = bits
        for part in parts[:-1]:
            marks |= self._word(part)[0]
        closed = not small.endswith(word)
        # Names and words after a quotation mark or hyphen do not inflect as their ending suggests.
        is_small = chunk.islower()
        plain = small.startswith(word) and (is_small or self._capitalised_nouns)
        opening_marks = 0 if is_small else self._openers.lookup(word, word_class)
        first = 0 if closed or len(parts) > 1 or chunk.isupper() else bits << 1 & _CLASH_BITS
        second = bits & _CLASH_BITS if plain else 0
        phrases = () if closed else self._phrases.get(word, ())
        unknown = plain and is_small and not word_class and self.is_strange(word)
        content = word.isalpha() and not marks & _ALL_SURE
        return _Token(
            word,
            marks & _COUNTERS,
            opening_marks,
            first,
            second,
            phrases,
            unknown,
            content,
            closed,
            ends_sentence,
        )

    def _split(self, small: str) -> list[str]:
        if (bare := small.strip(_PUNCTUATION)).isalpha():
            return [bare]
        parts = []
        for word in words(small):
            head, apostrophe, rest = word.text.partition("'")
            parts += [head + apostrophe, rest] if rest and head in self._elisions else [word.text]
        return parts

    def is_strange(self, word: str) -> bool:
        """Whether the dictionary lacks the word, though it is of a kind that the dictionary lists well."""
        if not self._has_dictionary or len(word) <= 3 or not word.isalpha():
            return False
        return not (self._unlisted.lookup(word) or is_known(word, self._language))


def _endings_and_exceptions(entries: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    endings = entries.split()
    return tuple(e for e in endings if e[0] != "!"), tuple(e[1:] for e in endings if e[0] == "!")


def _phrase(tokens: list[_Token], position: int) -> tuple[int, int]:
    """What a phrase that begins here changes in the marks of its words, and where it ends."""
    for rest, bits in tokens[position].phrases:
        span = tokens[position : position + len(rest) + 1]
        if [token.word for token in span[1:]] == rest:
            return bits - sum(token.marks & _LOST_IN_PHRASE for token in span), position + len(span)
    return 0, position


def mark_reader(language: str) -> MarkReader:
    return _reader(primary(language))


_reader = lru_cache(maxsize=16)(MarkReader)


def count_table(readings: Sequence[Grammar]) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """For each mark, how often each text surely has it, and how often it may have it."""
    size = 4 * len(MARKS)
    packed = b"".join([reading.counts.to_bytes(size, "little") for reading in readings])
    sure, possible = np.frombuffer(packed, "<i2").reshape(-1, 2, len(MARKS)).transpose(1, 2, 0)
    return dict(zip(MARKS, sure, strict=True)), dict(zip(MARKS, possible, strict=True))
