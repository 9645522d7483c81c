"""Whether two line-aligned translations of one text are in step, going by how alike their lines are."""

from collections import deque
from collections.abc import Iterable, Sequence

from rapidfuzz.fuzz import token_sort_ratio

from mtqa_plugin.language.words import count_words

LINES_SEARCHED = (-3, -2, -1, 1, 2, 3)
# A target that is this much more like a nearby line than like its own, on a scale of 100, has strayed.
CLEARLY_CLOSER, ALIKE = 20, 60
STRAYS_IN_A_SHIFT, STRETCH = 2, 4
COMPARED_CHARACTERS = 500
SAMPLE, FEWEST_TO_JUDGE, WINS_OF_A_TRANSLATION = 400, 20, 0.7


def find_shift(targets: Iterable[str], lines: Sequence[str]) -> tuple[int, int] | None:
    """The line from which targets close together resemble lines the same distance away, and that distance.

    A line lost in one place and gained in another leaves the count right, so counting is not enough.
    """
    strays: deque[tuple[int, int]] = deque(maxlen=STRETCH)
    for index, target in enumerate(targets):
        own = likeness(target, lines[index])
        if own >= ALIKE:
            continue
        nearby = (step for step in LINES_SEARCHED if 0 <= index + step < len(lines))
        best, distance = max(
            ((likeness(target, lines[index + step]), step) for step in nearby), default=(0, 0)
        )
        if best >= max(ALIKE, own + CLEARLY_CLOSER) and count_words(target) > 2:
            strays.append((index, distance))
            alike = [place for place, step in strays if step == distance and index - place < STRETCH]
            if len(alike) >= STRAYS_IN_A_SHIFT:
                return alike[0] + 1, distance
    return None


def are_unrelated(targets: Sequence[str], lines: Sequence[str]) -> bool:
    """Whether targets are hardly more often like their own line than like a distant one, as by chance."""
    distant = len(targets) // 2
    margins = [
        likeness(target, lines[index]) - likeness(target, lines[(index + distant) % len(targets)])
        for index, target in enumerate(targets)
        if target.strip() and lines[index].strip()
    ]
    wins = [margin > 0 for margin in margins if margin]
    return len(wins) >= FEWEST_TO_JUDGE and sum(wins) < WINS_OF_A_TRANSLATION * len(wins)


def likeness(first: str, second: str) -> float:
    return token_sort_ratio(first[:COMPARED_CHARACTERS].lower(), second[:COMPARED_CHARACTERS].lower())
