"""Sentence alignment on NTREX with merged and dropped lines: python -m bench.accuracy_align [LANGUAGE...]"""

import random
import sys
from collections.abc import Sequence

from bench.harness import read_rows
from bench.publishing import publish, table
from mtqa_plugin.aligning.align import align_sentences
from mtqa_plugin.aligning.beads import Bead

# The weights were chosen on documents that end before line 400.
FIRST_LINE, LINES = 1000, 300
MERGED, DROPPED = 0.05, 0.05  # On each side.


def disturb(pairs: Sequence[tuple[str, str]], seed: int) -> tuple[list[str], list[str], set[Bead]]:
    """Two texts in which some lines are merged or dropped, and the right beads."""
    chance = random.Random(seed)
    source: list[str] = []
    target: list[str] = []
    right = set()
    waiting = list(reversed(pairs))
    while waiting:
        sides = [[text] for text in waiting.pop()]
        draw, side = chance.random(), chance.randrange(2)
        if draw < 2 * DROPPED:
            sides[side] = []
        elif draw < 2 * (DROPPED + MERGED) and waiting:
            sides = [[*first, second] for first, second in zip(sides, waiting.pop(), strict=True)]
            sides[side] = [" ".join(sides[side])]
        start = len(source), len(target)
        source += sides[0]
        target += sides[1]
        right.add(Bead(range(start[0], len(source)), range(start[1], len(target))))
    return source, target, right


def f_score(found: Sequence[Bead], right: set[Bead]) -> float:
    """Strict F1 over beads, gaps included: a bead counts only if it has exactly the right sentences."""
    return 2 * len(right.intersection(found)) / (len(found) + len(right))


def main(languages: Sequence[str]) -> None:
    lines = []
    for language in languages:
        rows = read_rows(f"parallel/ntrex.en-{language}")[FIRST_LINE : FIRST_LINE + LINES]
        source, target, right = disturb([(row["source"], row["target"]) for row in rows], seed=1)
        by_meaning, by_length = align_sentences(source, target), align_sentences(source, target, None)
        lines.append(
            [f"en-{language}", *(f"{f_score(found, right):.3f}" for found in (by_meaning, by_length))]
        )
    heads = ["Strict F1", "With the encoder", "By length alone"]
    title = f"{LINES} lines of NTREX, {MERGED:.0%} merged and {DROPPED:.0%} dropped on each side"
    publish("aligning", "Sentence alignment", "bench.accuracy_align", table(heads, lines, title))


if __name__ == "__main__":
    main(sys.argv[1:] or ["sk", "de", "zh"])
