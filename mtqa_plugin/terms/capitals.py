"""Which terms keep their letter case, and whether an occurrence does."""

from functools import lru_cache

from mtqa_plugin.language.lemmas import is_known
from mtqa_plugin.terms.entries import Term
from mtqa_plugin.terms.glossary import Concept, Glossary
from mtqa_plugin.terms.matches import TermMatch
from mtqa_plugin.terms.morphology import Morphology
from mtqa_plugin.terms.text import STOP, TermText, term_tokens


def cased_words(term: Term, concept: Concept, glossary: Glossary) -> tuple[str, ...]:
    """The words of a term that keep their case: all of a name, else those like "iPhone" and "USB".

    A first capital alone proves nothing, since many glossaries give one to every term.
    """
    if term.case_sensitive is False:
        return ()
    words = _words(term.text)
    terms = [*concept.sources, *concept.allowed]
    if term.case_sensitive or concept.entry.keep or any(t.part_of_speech == "properNoun" for t in terms):
        return words
    if term.text.islower():
        return ()
    is_copied = any(t.text == term.text for t in concept.sources) and any(
        t.text == term.text for t in concept.allowed
    )
    if is_copied and not all(_is_native(word.lower(), glossary) for word in words):
        return words
    languages = glossary.source_language, glossary.target_language
    is_shouted = all(t.text.isupper() for t in terms) and any(
        len(word) > 3 and language.is_common(word.lower())
        for t in terms
        for word in _words(t.text)
        for language in languages
    )
    return () if is_shouted else tuple(word for word in words if word[1:] != word[1:].lower())


def miscased(words: tuple[str, ...], text: TermText, match: TermMatch) -> list[str]:
    """The words of the match whose capitals differ from those in `words`."""
    wrong = []
    for index in sorted(match.own):
        token = text.tokens[index]
        related = [
            word
            for word in words
            if _shared_start(word.lower(), token.text.lower()) >= max(len(word) - 2, min(len(word), 3))
        ]
        if related and not any(_same_case(word, token.text, token.gap == STOP) for word in related):
            wrong.append(token.text)
    return wrong


def is_other_word(term: Term, written: list[str], language: Morphology) -> bool:
    """Whether the difference in case changes the meaning, as between "Windows" and "windows"."""
    if term.case_sensitive:
        return bool(written)
    return any(language.is_common(word.lower()) for word in written)


def _same_case(word: str, written: str, opens_sentence: bool) -> bool:
    length = _shared_start(word.lower(), written.lower())
    return written[:length] == word[:length] or (
        opens_sentence and word.islower() and written[:length] == word[:length].capitalize()
    )


def _shared_start(first: str, second: str) -> int:
    differing = (at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(differing, min(len(first), len(second)))


def _is_native(word: str, glossary: Glossary) -> bool:
    """Whether a word that both languages share is an ordinary one in the target, as "server" is."""
    target = glossary.target_language
    if target.capital_nouns:
        return is_known(word, target.language) and glossary.source_language.is_common(word)
    return target.is_common(word)


@lru_cache(maxsize=20_000)
def _words(term: str) -> tuple[str, ...]:
    return tuple(token.text for token in term_tokens(term))
