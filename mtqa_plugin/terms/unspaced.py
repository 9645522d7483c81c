"""Finding a term in a script without spaces, character by character."""

from collections.abc import Iterator

import regex

from mtqa_plugin.language.scripts import HAN
from mtqa_plugin.terms.matches import Reach, TermMatch, match_of
from mtqa_plugin.terms.morphology import Morphology
from mtqa_plugin.terms.text import NOTHING, SPACE, TermText

_KATAKANA = regex.compile(r"[\p{Katakana}ー]")
_SHORTEST_LOAN_WORD = 3


def unspaced_stem(words: tuple[str, ...], language: Morphology) -> tuple[str, ...]:
    """The characters of a term without those that inflect."""
    ending = (
        language.patterns["changing_end"].search("".join(words))
        if "changing_end" in language.patterns
        else None
    )
    return words[: -len(ending[0])] if ending else words


def find_unspaced(words: tuple[str, ...], text: TermText, reach: Reach) -> Iterator[TermMatch]:
    tokens, language = text.tokens, text.language
    stem = unspaced_stem(words, language) if reach > Reach.SURFACE else words
    skippable = language.listed("optional") if reach >= Reach.LIKELY else ()
    stem = tuple(word for word in stem if word not in skippable) or stem
    for first in text.places.get(stem[0], ()):
        last = first
        for word in stem[1:]:
            last += 1
            last += last < len(tokens) and tokens[last].form != word and tokens[last].form in skippable
            if last >= len(tokens) or tokens[last].form != word or tokens[last].gap > SPACE:
                break
        else:
            if reach == Reach.SURFACE or _stands_alone(text, first, last, reach):
                # The long vowel belongs to the word: it tells a forbidden spelling from the allowed one.
                last += reach > Reach.SURFACE and text.neighbour(last, 1) == "ー"
                yield match_of([(first, last)])


def _stands_alone(text: TermText, first: int, last: int, reach: Reach) -> bool:
    """Whether the match is a whole word, going by the script of the characters beside it."""
    for index, step in ((first, -1), (last, 1)):
        if _KATAKANA.match(text.tokens[index].form):
            rest = _run(text, index, step, _KATAKANA).lstrip("ー")
            if rest and min(len(rest), last - first + 1) < _SHORTEST_LOAN_WORD:
                return False
        elif first == last and reach == Reach.CERTAIN and _run(text, index, step, HAN):
            return False
    return True


def _run(text: TermText, index: int, step: int, script: regex.Pattern[str]) -> str:
    """The first few characters of one script that touch a token."""
    run = ""
    while len(run) <= _SHORTEST_LOAN_WORD and script.match(beside := text.neighbour(index, step)):
        if text.tokens[max(index, index + step)].gap != NOTHING:
            break
        run, index = run + beside, index + step
    return run
