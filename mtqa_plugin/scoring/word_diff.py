"""Which words of a text were changed."""

from itertools import pairwise

from rapidfuzz.distance import Indel

from mtqa_plugin.language.words import words
from mtqa_plugin.measures.reference.corpus import spell
from mtqa_plugin.reports.comparison.results import Change


def changes_between(raw: str, edited: str) -> tuple[Change, ...]:
    """Whole words, and single marks. Changes with only a space between them are one."""
    old, new = _tokens(raw), _tokens(edited)
    spelled = spell((raw[start:end] for start, end in old), (edited[start:end] for start, end in new))
    same = [
        (old[block.a + step], new[block.b + step])
        for block in Indel.editops(*spelled).as_matching_blocks()
        for step in range(block.size)
    ]
    ends = ((0, 0), (0, 0)), ((len(raw),) * 2, (len(edited),) * 2)
    changes = []
    for (before, new_before), (after, new_after) in pairwise([ends[0], *same, ends[1]]):
        start, end, new_start, new_end = before[1], after[0], new_before[1], new_after[0]
        while start < end and new_start < new_end and raw[start] == edited[new_start] == " ":
            start, new_start = start + 1, new_start + 1
        while start < end and new_start < new_end and raw[end - 1] == edited[new_end - 1] == " ":
            end, new_end = end - 1, new_end - 1
        if start < end or new_start < new_end:
            changes.append(Change(start, end, new_start, new_end))
    return tuple(changes)


def _tokens(text: str) -> list[tuple[int, int]]:
    """Each word and each other character. A space is none, or it could be matched in place of a word."""
    inside = {place for word in words(text) for place in range(word.start + 1, word.end)}
    edges = (place for place in range(len(text) + 1) if place not in inside)
    return [(start, end) for start, end in pairwise(edges) if text[start] != " "]
