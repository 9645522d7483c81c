"""Sentences and their universal parts of speech from a CoNLL-U file."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from mtqa_plugin.errors import MtqaError

_COLUMNS = 10
_TEXT = re.compile(r"#\s*text\s*=\s*(.*)")
_ID = re.compile(r"(\d+)(?:([-.])(\d+))?")


class Sentence(NamedTuple):
    line: int
    text: str
    tags: tuple[str, ...]


def read_sentences(lines: Sequence[str], path: Path) -> Iterator[Sentence]:
    for filled, group in groupby(enumerate(lines, 1), key=lambda numbered: bool(numbered[1].strip())):
        if filled and (sentence := _sentence(list(group), path)):
            yield sentence


def _sentence(block: list[tuple[int, str]], path: Path) -> Sentence | None:
    """None for a block of comments alone."""
    stated, written, tags = None, "", []
    contracted_until = 0
    for number, line in block:
        if line.startswith("#"):
            stated = match[1] if (match := _TEXT.match(line)) else stated
            continue
        cells = line.rstrip().split("\t")
        place = _ID.fullmatch(cells[0])
        if len(cells) != _COLUMNS or not place:
            raise MtqaError(
                f"a CoNLL-U line needs a word number and {_COLUMNS} tab-separated columns", path, number
            )
        if place[2] == ".":
            continue
        if int(place[1]) > contracted_until:
            written += cells[1] + ("" if "SpaceAfter=No" in cells[-1] else " ")
        if place[2]:
            contracted_until = int(place[3])
        elif cells[3] == "_":
            raise MtqaError(f'"{cells[1]}" has no part of speech in the fourth column', path, number)
        else:
            tags.append(cells[3].upper())
    if stated is None and not tags:
        return None
    return Sentence(block[0][0], (written if stated is None else stated).strip(), tuple(tags))
