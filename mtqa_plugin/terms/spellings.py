"""The spellings that terminologists pack into one term: "povoliť, zapnúť", "(za)šifrovať", "gate (valve)"."""

import re
from functools import lru_cache
from itertools import product

from mtqa_plugin.terms.text import term_words

_SEPARATOR = re.compile(r"\s*[,;|]\s+|\s+/\s+|\s*[;|]\s*")
_BRACKETS = re.compile(r"\(([^()]*)\)")
_HYPHEN = re.compile(r"(?<=\w)[-‐‑](?=\w)")
_MOST_BRACKETS = 3


def is_list(term: str) -> bool:
    return "," in term or ";" in term or "|" in term or "/" in term


def alternatives(term: str) -> list[str]:
    """The synonyms in a term that is really a list."""
    parts = [part for part in _SEPARATOR.split(term) if part]
    return parts if all(part.count("(") == part.count(")") for part in parts) else [term]


@lru_cache(maxsize=20_000)
def spellings(term: str) -> tuple[str, ...]:
    """The term with and without each part in brackets. An abbreviation in brackets also stands alone."""
    pieces = _BRACKETS.split(term)
    if not 1 < len(pieces) <= 2 * _MOST_BRACKETS + 1:
        return (term,)
    choices = [(piece, "") if index % 2 else (piece,) for index, piece in enumerate(pieces)]
    found = [" ".join("".join(parts).split()) for parts in product(*choices)]
    found += [piece for piece in pieces[1::2] if piece.isupper() and len(piece) > 1]
    return tuple(dict.fromkeys(spelling for spelling in found if term_words(spelling)))


def word_lists(term: str) -> list[tuple[str, ...]]:
    """The words of each spelling. In a phrase, a hyphen may be left out: "email mask" for "e-mail mask"."""
    if term.replace(" ", "").isalnum():
        return [term_words(term)]
    found = [*spellings(term), *(_HYPHEN.sub("", text) for text in spellings(term) if " " in text)]
    return [term_words(text) for text in dict.fromkeys(found)]
