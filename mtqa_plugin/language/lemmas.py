"""Dictionary forms of words, from simplemma. A language's dictionary loads on first use."""

import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache
from threading import Lock
from typing import TYPE_CHECKING

from mtqa_plugin.language.codes import primary

if TYPE_CHECKING:
    from simplemma.strategies import DefaultStrategy

_DICTIONARY_NAMES = {
    "hr": "hbs",
    "sr": "hbs",
    "bs": "hbs",
    "sh": "hbs",
    "cnr": "hbs",
    "no": "nb",
    "fil": "tl",
}
_LONGEST_WORD = 80


class _Dictionaries:
    """simplemma's packed dictionaries, which load faster than its plain ones and in far less memory."""

    def __init__(self) -> None:
        self._loaded: dict[str, Mapping[str, str]] = {}
        self._lock = Lock()

    def get_dictionary(self, lang: str) -> Mapping[str, str]:
        if lang not in self._loaded:
            from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY

            with self._lock:
                self._loaded[lang] = LOW_MEMORY_DICTIONARY_FACTORY.get_dictionary(lang)
        return self._loaded[lang]


_DICTIONARIES = _Dictionaries()


def lemma(word: str, language: str) -> str:
    """The word's dictionary form in lower case; the word itself in lower case where none is found."""
    return _lemma(word, _dictionary_name(language))


def is_known(word: str, language: str) -> bool:
    """Whether the language's dictionary lists this form, in small letters or with a capital."""
    return _is_known(word, _dictionary_name(language))


def listed_lemma(word: str, language: str) -> str | None:
    """The lemma listed for exactly this spelling, with its own capitals. Nothing is guessed."""
    name = _dictionary_name(language)
    return _DICTIONARIES.get_dictionary(name).get(word) if name else None


def has_lemmas(language: str) -> bool:
    return bool(_dictionary_name(language))


@lru_cache(maxsize=1024)
def _dictionary_name(language: str) -> str:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = primary(language)
    name = _DICTIONARY_NAMES.get(code, code)
    return name if name in SUPPORTED_LANGUAGES else ""


@cache
def _strategy() -> "DefaultStrategy":
    from simplemma.strategies import DefaultStrategy

    return DefaultStrategy(dictionary_factory=_DICTIONARIES)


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
    dictionary = _DICTIONARIES.get_dictionary(name)
    word = unicodedata.normalize("NFC", word).replace("’", "'")
    return any(dictionary.get(form) is not None for form in {word, word.lower(), word.capitalize()})
