"""Dictionary forms of words, from simplemma. A language's dictionary loads on first use."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from mtqa_plugin.language.codes import primary
from mtqa_plugin.language.facts import facts

if TYPE_CHECKING:
    from simplemma.strategies import DefaultStrategy

    from mtqa_plugin.language.dictionaries import Dictionaries

_LONGEST_WORD = 80


def lemma(word: str, language: str) -> str:
    """The word's dictionary form in lower case; the word itself in lower case where none is found."""
    return _lemma(word, _dictionary_name(language))


def is_known(word: str, language: str) -> bool:
    """Whether the language's dictionary lists this form, in small letters or with a capital."""
    return _is_known(word, _dictionary_name(language))


def listed_lemma(word: str, language: str) -> str | None:
    """The lemma listed for exactly this spelling, with its own capitals. Nothing is guessed."""
    return _look_up(language)(word)


def listed_forms(language: str) -> Iterable[str]:
    """The dictionary's forms in hash order, so that the first ones are a fair sample."""
    name = _dictionary_name(language)
    return _dictionaries().get_dictionary(name) if name else ()


def has_lemmas(language: str) -> bool:
    return bool(_dictionary_name(language))


@lru_cache(maxsize=1024)
def _dictionary_name(language: str) -> str:
    """simplemma's name for the language; empty if it has no dictionary of it."""
    name = facts(language).get("dictionary", primary(language))
    try:
        return name if name.isalpha() and _dictionaries().get_dictionary(name) is not None else ""
    except ValueError:
        return ""


@lru_cache(maxsize=1024)
def _look_up(language: str) -> Callable[[str], str | None]:
    name = _dictionary_name(language)
    return _dictionaries().get_dictionary(name).get if name else lambda word: None


@cache
def _dictionaries() -> "Dictionaries":
    from mtqa_plugin.language.dictionaries import Dictionaries

    return Dictionaries()


@cache
def _strategy() -> "DefaultStrategy":
    from simplemma.strategies import DefaultStrategy

    return DefaultStrategy(dictionary_factory=_dictionaries())


@lru_cache(maxsize=200_000)
def _lemma(word: str, name: str) -> str:
    word = unicodedata.normalize("NFC", word)
    if not name or not 0 < len(word) <= _LONGEST_WORD:
        return word.lower()
    spelling = word.capitalize() if word.isupper() and len(word) > 3 else word
    return (_strategy().get_lemma(spelling, name) or word).lower()


@lru_cache(maxsize=200_000)
def _is_known(word: str, name: str) -> bool:
    if not name:
        return False
    dictionary = _dictionaries().get_dictionary(name)
    word = unicodedata.normalize("NFC", word).replace("’", "'")
    return any(dictionary.get(form) is not None for form in (word, word.lower(), word.capitalize()))
