"""The word lists of the language facts, as an index from a word to the lists that hold it."""

from collections import defaultdict
from collections.abc import Callable


class WordLists:
    """Each list has its bits, and `lookup` gives the bits of all lists that hold a word.

    An entry is `word`, `stem*`, `*ending`, or `prefix+` for a prefix before a known word. `class:` in front
    keeps an ending or prefix to one word class, and `!` takes words out of the list again.
    """

    def __init__(self) -> None:
        self._words: dict[str, int] = defaultdict(int)
        self._stems: dict[str, int] = defaultdict(int)
        self._endings: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        self._prefixes: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        self._stem_starts: set[str] = set()
        self._longest_ending = 0
        self._excluded: WordLists | None = None

    def add(self, entry: str, bits: int) -> None:
        word_class, _, text = entry.rpartition(":")
        if entry.startswith("!"):
            self._excluded = self._excluded or WordLists()
            self._excluded.add(entry[1:], bits)
        elif text.startswith("*"):
            self._endings[text[1:]][word_class] |= bits
            self._longest_ending = max(self._longest_ending, len(text) - 1)
        elif text.endswith("*"):
            self._stems[text[:-1]] |= bits
            self._stem_starts.update(text[:length] for length in range(1, len(text)))
        elif text.endswith("+"):
            self._prefixes[text[:-1]][word_class] |= bits
        else:
            self._words[text] |= bits

    def lookup(self, word: str, word_class: str = "", classify: Callable[[str], str] | None = None) -> int:
        """`classify` gives the class of what follows a prefix, or "" when that is no word."""
        bits = self._words.get(word, 0)
        size = len(word)
        for length in range(1, size + 1):
            if (stem := word[:length]) not in self._stem_starts:
                break
            bits |= self._stems.get(stem, 0)
        for start in range(max(1, size - self._longest_ending), size + 1):
            if by_class := self._endings.get(word[start:]):
                bits |= by_class.get("", 0) | by_class.get(word_class, 0)
        for prefix, by_class in self._prefixes.items():
            if classify and word.startswith(prefix) and (rest := classify(word[len(prefix) :])):
                bits |= by_class.get("", 0) | by_class.get(rest, 0)
        return bits & ~self._excluded.lookup(word) if bits and self._excluded else bits
