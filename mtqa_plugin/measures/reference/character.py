"""CharacTER (Wang et al. 2016), with the values of the cer package.

The search for shifts stops after a fixed amount of work, which only segments of some hundred words reach.
There the value can differ from cer's.
"""

from collections.abc import Iterator, Sequence

from rapidfuzz.distance import LCSseq, Levenshtein, Prefix

from mtqa_plugin.measures.reference.corpus import averaged
from mtqa_plugin.measures.reference.text import SplitText

# The published search has no bound and would take hours on a page of text. This one, in trials times
# the cost of one, lets it finish on paragraphs.
_MOST_WORK = 20_000_000


def _character(hypothesis: SplitText, reference: SplitText) -> float:
    if not hypothesis.pieces or not reference.pieces:
        return float(hypothesis.pieces != reference.pieces)
    # Ties between shifts go to the alphabetically last result, so the letters keep the words' order.
    vocabulary = sorted({*hypothesis.pieces, *reference.pieces})
    letters = {word: chr(number) for number, word in enumerate(vocabulary)}
    given, wanted = ("".join(map(letters.__getitem__, text.pieces)) for text in (hypothesis, reference))
    moved = _reorder(given, wanted)
    text = " ".join(vocabulary[ord(letter)] for letter in moved)
    edits = Levenshtein.distance(text, " ".join(reference.pieces))
    return min((edits + _shift_cost(given, moved, hypothesis.pieces)) / len(text), 1)


def _reorder(given: str, wanted: str) -> str:
    """Shift phrases for as long as that brings the words closer to the reference."""
    edits = Levenshtein.distance(given, wanted)
    shared = LCSseq.similarity("".join(sorted(given)), "".join(sorted(wanted)))
    if edits == max(len(given), len(wanted)) - shared:  # No order of these words needs fewer.
        return given
    rate, trials = edits / len(wanted), _MOST_WORK // (len(given) * (1 + len(wanted) // 256))
    while rate > 0:
        best = (0.0, given)
        for moved in _shifted(given, wanted):
            trials -= 1
            if trials < 0:
                return given
            best = max(best, (rate - Levenshtein.distance(moved, wanted) / len(wanted), moved))
        if best[0] <= 0:
            break
        rate, given = rate - best[0], best[1]
    return given


def _shifted(given: str, wanted: str) -> Iterator[str]:
    """The sentence with one shared phrase moved to where the reference has it."""
    for start, word in enumerate(given):
        place = wanted.find(word)
        while place >= 0:
            if place != start:
                end = start + Prefix.similarity(given[start:], wanted[place:])
                rest = given[:start] + given[end:]
                yield rest[:place] + given[start:end] + rest[place:]
            place = wanted.find(word, place + 1)


def _shift_cost(given: str, moved: str, words: Sequence[str]) -> float:
    """The mean word length of each phrase that now stands further right."""
    cost, start = 0.0, 0
    while start < len(given):
        place = moved.find(given[start], start)
        length = 1
        if place > start:
            length = Prefix.similarity(given[start:], moved[place:])
            cost += sum(map(len, words[start : start + length])) / length
        start += length
    return cost


SCORER = averaged("character", _character, best=min)
