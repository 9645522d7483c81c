"""Short aligned stretches of news sentences, which stand in for interface strings and instructions."""

from collections.abc import Iterator
from random import Random

from mtqa_plugin.language.words import words
from recipes.planting.lexicon import Lexicon, LinkedText, content_words

PLACEHOLDERS = ("%s", "%@", "%1", "%d", "{0}", "{name}", "%1$@", "%(count)s")
LONGEST_PHRASE = 8


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def source_span(side: LinkedText, start: int, end: int) -> tuple[int, int] | None:
    """The stretch of the source that says what target[start:end] says, and nothing more."""
    spans = side.counterparts(start, end)
    if not spans:
        return None
    first, last = min(spans)[0], max(spans)[1]
    turned = side.turned()
    closed = all(start <= span[0] < end for span in turned.counterparts(first, last))
    for each, low, high in ((side, start, end), (turned, first, last)):
        inside = [word for word in content_words(each.text) if low <= word.start < high]
        closed = closed and all(each.counterparts(word.start, word.end, 0.35) for word in inside)
    return (first, last) if closed else None


def phrases(side: LinkedText, lexicon: Lexicon, chance: Random) -> Iterator[tuple[str, str]]:
    """(source, target) pairs that begin where no earlier word governs the case."""
    all_words = words(side.text)
    for at, first in enumerate(all_words):
        is_lemma = len(first.text) > 3 and lexicon.lemmas.get(first.text) == first.text
        if at and not is_lemma and first.text not in lexicon.listed("prepositions"):
            continue
        last = chance.choice(all_words[at : at + LONGEST_PHRASE])
        cut_short = len(last.text) < 4 or lexicon.word_class(last.text) == "adjective"
        span = None if cut_short or not side.translation(first) else source_span(side, first.start, last.end)
        if not span:
            continue
        source, target = side.other[slice(*span)], side.text[first.start : last.end]
        order = lexicon.imperative(first.text) if last != first and source[0].islower() else ""
        if order and not side.translation(first).endswith(("ing", "ed", "ion")):
            yield capitalised(f"{source}."), capitalised(f"{order}{target[len(first.text) :]}.")
        copied = [
            word.text for word in words(target) if not word.text.islower() and word.text in source.split()
        ]
        if copied and chance.random() < 0.6:
            placeholder = chance.choice(PLACEHOLDERS)
            source, target = (text.replace(copied[0], placeholder, 1) for text in (source, target))
        yield capitalised(source), capitalised(target)
