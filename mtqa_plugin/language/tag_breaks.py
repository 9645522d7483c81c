"""Where an inline tag separates two words, as the line break in "10<br/>20" does."""

import re
from collections.abc import Sequence

from mtqa_plugin.language.lemmas import is_known
from mtqa_plugin.segment import SUBFLOW, Tag

_BLOCK = re.compile(r"</?(?:p|div|li|td|th|h\d)\b", re.IGNORECASE)
_ADJOINING = re.compile(r"[\w.,:;!?)]\w")
_LONGEST_WORD = 40


def tag_breaks(text: str, tags: Sequence[Tag], language: str) -> list[int]:
    """The offsets at which a tag stands for a space.

    Formatting never does: "brake<b>fluid</b>" reaches the reader as one word.
    """
    breaks = set()
    for at, kind, key, code in (tag[:4] for tag in tags):
        if not at or not _ADJOINING.match(text, at - 1):
            continue
        is_block = key.endswith(SUBFLOW) or _BLOCK.match(code)
        if is_block or (kind == "empty" and not _is_inside_word(text, at, language)):
            breaks.add(at)
    return sorted(breaks)


def _is_inside_word(text: str, at: int, language: str) -> bool:
    """Whether the letters on both sides make a known word, as around a bookmark or a soft hyphen."""
    if not (text[at - 1].isalpha() and text[at].isalpha()):
        return False
    before = re.split(r"\W", text[max(0, at - _LONGEST_WORD) : at])[-1]
    return is_known(before + re.split(r"\W", text[at : at + _LONGEST_WORD])[0], language)
