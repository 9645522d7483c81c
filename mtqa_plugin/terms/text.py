"""A text split for term matching: normalised words, their offsets, and the kind of gap before each."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import regex

from mtqa_plugin.language.addresses import prose
from mtqa_plugin.language.placeholders import blank
from mtqa_plugin.language.scripts import SPACED, UNSPACED
from mtqa_plugin.language.tag_breaks import tag_breaks
from mtqa_plugin.language.words import INVISIBLE, NOT_PLAIN
from mtqa_plugin.segment import Tag
from mtqa_plugin.terms.morphology import morphology

# What may stand between two words, from the tightest bond to the loosest.
NOTHING, HYPHEN, SPACE, COMMA, STOP = range(5)

# An access key's mark may stand inside a word; "C++" and "C#" are not "C"; Korean joins numbers to words.
_TOKEN = regex.compile(
    r"\d+(?=\p{Hangul})|"
    rf"{SPACED}+(?:(?:[{INVISIBLE}_~]|&(?!#?\w+;)){SPACED}+)*(?:(?:\+\+?|#)(?![\w+#]))?"
    rf"|{UNSPACED}[\p{{M}}ﾞﾟ]*",
    regex.V1,
)
# Hebrew and Arabic vowel signs, which are optional, and the stroke that stretches an Arabic word.
_POINTING = "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u0654\u0670\u0640"
_MARKS = regex.compile(
    rf"[{INVISIBLE}{_POINTING}]|[&_~](?=[\p{{Ll}}\p{{Lo}}\p{{M}}])|(?<=\p{{Lu}})[&_~](?=\p{{Lu}}{{2}})|(?<=\p{{Lu}}{{3}})[&_~]"
)
_ESCAPE = re.compile(r"\\[nrt]|&#?\w{2,8};")
_PLAIN_TOKEN = re.compile(r"[^\W_]+")
_PLAIN_JOINED = re.compile(r"([^\W_]+)(?=[-‐‑–'’.]([^\W_]+)|)")
_JOINER = re.compile(r"[-‐‑–'’.]\w")
_SPECIAL = re.compile(r"[&_~+#%\\İёЁºªµſĲ-ĳĿŀŉǄ-ǌǱ-ǳ]")
_BONDS = (
    (STOP, re.compile(r"[.!?;:…](?:\s|$)|[。！？；：\n|•]")),
    (COMMA, re.compile(r"[,()，、]|\s[-–—]\s")),
    (HYPHEN, re.compile(r"^[-‐‑–'’ʼ.]$")),
)


class Token(NamedTuple):
    form: str  # Normalised and in small letters.
    text: str  # Normalised, with its capitals.
    start: int
    end: int
    gap: int


class TermText:
    def __init__(
        self, text: str, language: str, tags: Sequence[Tag] = (), hidden: Sequence[tuple[int, int]] = ()
    ):
        """`hidden` spans hold no terms; nor do placeholders and addresses."""
        self.text = text
        self.is_shouted = text.isupper()
        self.language = morphology(language)
        spans = list(hidden)
        if "\\" in text or "&" in text:
            spans += [match.span() for match in _ESCAPE.finditer(text)]
        self.tokens = _tokens(blank(prose(text), spans), tag_breaks(text, tags, language))
        if self.language.folding:
            fold = self.language.fold
            self.tokens = [token._replace(form=_spellings(fold(token.text))[0]) for token in self.tokens]
        self.searched: dict[object, list[tuple[int, int]]] = {}  # The matcher's results for single words.
        self.places: dict[str, list[int]] = {}
        for index, token in enumerate(self.tokens):
            self.places.setdefault(token.form, []).append(index)

    def has_beginning(self, letters: str) -> bool:
        return f" {letters}" in self._spaced_forms

    def forms_like(self, word: str) -> set[str]:
        """The forms that begin as a relative of the word could, and those that begin the word."""
        read = self.language.read
        starts = read(word).starts
        forms = {form for start in starts for form in self._by_initial.get(start[:1], ())}
        return {form for form in forms if not starts.isdisjoint(read(form).starts) or word.startswith(form)}

    @cached_property
    def _spaced_forms(self) -> str:
        return " " + " ".join(self.places)

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        filed: dict[str, list[str]] = defaultdict(list)
        for form, initials in zip(self.places, map(self.language.initials, self.places), strict=True):
            for initial in initials:
                filed[initial].append(form)
        return filed

    def span(self, first: int, last: int) -> tuple[int, int]:
        return self.tokens[first].start, self.tokens[last].end

    def quote(self, first: int, last: int) -> str:
        return " ".join(self.text[slice(*self.span(first, last))].split())

    def is_abbreviation(self, index: int) -> bool:
        """Whether a full stop after this word, which is not the last, leaves the sentence open."""
        token, following = self.tokens[index : index + 2]
        is_open = len(token.form) < 3 or not following.text[0].isupper()
        return is_open and self.text[token.end : following.start].strip() == "."

    def neighbour(self, index: int, step: int) -> str:
        """The word just before (-1) or after (1) this one; empty where punctuation parts them."""
        other = index + step
        if 0 <= other < len(self.tokens) and self.tokens[max(index, other)].gap < COMMA:
            return self.tokens[other].form
        return ""


def term_words(term: str) -> tuple[str, ...]:
    """A term's words, spelled as in a `TermText`. A star after a word stands for any ending."""
    if term.replace(" ", "").isalnum() and (term.isascii() or _is_plain(term)):
        return tuple(term.lower().split())
    return tuple(token.form + "*" * term.startswith("*", token.end) for token in term_tokens(term))


def term_tokens(term: str) -> list[Token]:
    return _tokens(term, ())


def plain_forms(text: str) -> list[str] | None:
    """A quick split of plain text into lower-case words and hyphenated pairs; None for any other text."""
    if not _is_plain(text):
        return None
    text = text.lower()
    if not _JOINER.search(text):
        return _PLAIN_TOKEN.findall(text)
    forms = []
    for form, joined in _PLAIN_JOINED.findall(text):
        forms.append(form)
        if joined:
            forms.append(form + joined)
    return forms


def _is_plain(text: str) -> bool:
    """Whether lower-casing is the only normalisation that the text needs."""
    return not (NOT_PLAIN.search(text) or _SPECIAL.search(text))


def _tokens(text: str, breaks: Sequence[int]) -> list[Token]:
    tokens = []
    previous = None
    pattern = _PLAIN_TOKEN if _is_plain(text) else _TOKEN
    for begin, finish in zip((0, *breaks), (*breaks, len(text)), strict=True):
        for match in pattern.finditer(text, begin, finish):
            start, end = match.span()
            gap = STOP if previous is None else SPACE if start == begin else _bond(text[previous:start])
            form, clean = _spellings(match[0])
            tokens.append(tuple.__new__(Token, (form, clean, start, end, gap)))
            previous = end
    return tokens


@lru_cache(maxsize=50_000)
def _spellings(word: str) -> tuple[str, str]:
    clean = unicodedata.normalize("NFKC", _MARKS.sub("", word) or word)
    # Turkish capitals and the optional dots of Russian do not make another word.
    return clean.replace("İ", "i").lower().replace("ё", "е"), clean


@lru_cache(maxsize=1024)
def _bond(between: str) -> int:
    return next((bond for bond, pattern in _BONDS if pattern.search(between)), SPACE if between else NOTHING)
