"""Running text as sentences."""

import re
from collections.abc import Sequence
from itertools import groupby

from sentencex import segment

from mtqa_plugin.language.codes import primary

# In a text wrapped to a width, at least this share of the lines go on in mid-sentence.
WRAPPED_SHARE = 0.25
_ENDS_SENTENCE = re.compile(r"[.!?:;…。！？؟।]\W*$")


def paragraphs(lines: Sequence[str]) -> list[str]:
    """Each line, or each block between empty lines if the text was wrapped to a width."""
    blocks = [list(block) for filled, block in groupby(map(str.strip, lines), bool) if filled]
    breaks = [(block[index - 1], block[index]) for block in blocks for index in range(1, len(block))]
    continued = sum(after[0].islower() and not _ENDS_SENTENCE.search(before[-8:]) for before, after in breaks)
    if continued >= WRAPPED_SHARE * len(breaks):
        return [" ".join(block) for block in blocks]
    return [line for block in blocks for line in block]


def split_sentences(lines: Sequence[str], language: str) -> list[str]:

    sentences: list[str] = []
    for paragraph in paragraphs(lines):
        pieces: list[str] = []
        for piece in segment(primary(language), paragraph):
            # What follows an abbreviation that the splitter does not know begins in lower case.
            if pieces and (piece.lstrip()[:1].islower() or not any(map(str.isalnum, piece))):
                pieces[-1] += piece
            else:
                pieces.append(piece)
        sentences += filter(None, map(str.strip, pieces))
    return sentences
