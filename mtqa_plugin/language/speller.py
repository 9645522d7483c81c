"""Whether a word is in a language's dictionaries, and what an unknown one was likely meant to be."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import combinations, islice, product
from typing import TYPE_CHECKING, Any, NamedTuple
from zlib import crc32

from mtqa_plugin import files
from mtqa_plugin.language.codes import normalise, primary
from mtqa_plugin.language.facts import facts
from mtqa_plugin.language.hunspell_files import HunspellFile
from mtqa_plugin.language.lemmas import listed_forms, listed_lemma

if TYPE_CHECKING:
    from mtqa_plugin.language.letter_model import LetterModel

_FORMS_LEARNT = 250_000
_MOST_COMBINATIONS = 80
_SUGGESTIONS = 3
_SHORTEST_PART = 4
# How much likelier than any other slip each kind is, as a natural logarithm.
_ACCENT, _SWAP, _EXTRA_LETTER, _LOST_LETTER, _WRONG_LETTER = 5.0, 4.0, 0.0, 4.0, 0.0
_DOUBLED_LETTER = 6.0
_OTHER_ENDING = 2.0  # Dictionaries lack some forms of the words that they have.
_OTHER_START = 2.0


class Correction(NamedTuple):
    words: tuple[str, ...] = ()  # The best first.
    odds: float = float("-inf")  # That the first was meant and not what is written, as a logarithm.


def without_accents(text: str) -> str:
    return text if text.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


@lru_cache(maxsize=64)
def endings(language: str) -> frozenset[str]:
    """All that the language's words inflect with."""
    terms = facts(language)["terms"]
    return frozenset(" ".join([*terms["paradigms"], *terms["sure_paradigms"], "-"]).split())


def _doubt(word: str, correction: str) -> float:
    """What speaks for two words, and not one with a slip: only their ends or their starts differ."""
    if word[:-1] == correction[: len(word) - 1] and word[-1] != word[-2]:
        return _OTHER_ENDING
    return _OTHER_START if without_accents(word)[0] not in without_accents(correction)[:2] else 0.0


class Speller:
    """simplemma's forms open at once, so Hunspell is loaded only for the first word that they lack."""

    def __init__(self, language: str, file: HunspellFile):
        self.language, self.file = language, file
        known = facts(language)["prose"]
        pairs = known["variants"].split() if file.language != normalise(language) else ()
        self._variants = [pair.split("=") for pair in pairs]
        self._prefixes = tuple(known["prefixes"].split())
        ending = f"(?:{'|'.join(map(re.escape, sorted(endings(language))))})?"
        suffixes = (entry.replace("*", ending).split("=") for entry in known["suffixes"].split())
        self._suffixes = [(re.compile(f"{suffix}$"), base) for suffix, base in suffixes]
        self._unlisted = re.compile("|".join(known["unlisted"].replace("*", r"\w*").split()))
        self.correction = lru_cache(maxsize=20_000)(self._correction)

    def lists(self, word: str) -> bool:
        if listed_lemma(word, self.language) is not None:
            return True
        is_listed = not word.islower() and listed_lemma(word.lower(), self.language) is not None
        return is_listed or self.in_hunspell(word)

    def accepts(self, word: str) -> bool:
        """Listed as it is, or as the dictionary's region spells it."""
        return self.lists(word) or any(self.lists(word.replace(a, b)) for a, b in self._variants if a in word)

    def in_hunspell(self, word: str) -> bool:
        try:
            return self._hunspell.spell(word)
        except UnicodeError:  # The dictionary's encoding lacks one of the letters.
            return False

    def is_derived(self, word: str) -> bool:
        """Whether it is a known word with a usual prefix or suffix, which no dictionary lists in full."""
        rests = [word[len(prefix) :] for prefix in self._prefixes if word.startswith(prefix)]
        rests += [suffix.sub(base, word) for suffix, base in self._suffixes if suffix.search(word)]
        is_listed = any(len(rest) >= _SHORTEST_PART and self.lists(rest) for rest in rests)
        return (is_listed and not self._lacks_accents(word)) or bool(self._unlisted.fullmatch(word))

    def _lacks_accents(self, word: str) -> bool:
        return word.isascii() and any(map(self.in_hunspell, self._with_other_accents(word)))

    def is_compound(self, word: str) -> bool:
        cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        return any(self._lists_any_case(word[cut:]) and self._lists_any_case(word[:cut]) for cut in cuts)

    def _lists_any_case(self, word: str) -> bool:
        return self.lists(word.capitalize())

    def _correction(self, word: str) -> Correction:
        """Only those strings one slip away are tried that look at least as much like words."""
        small = word.lower()
        slips = self._slips(small)
        slips.pop(small, None)
        candidates = list(slips)
        scores = self._letters.scores([*candidates, small])
        odds = scores[:-1] - scores[-1] + list(slips.values())
        found = []
        for index in (odds > 0).nonzero()[0].tolist():
            candidate = candidates[index] if word == small else candidates[index].capitalize()
            if self.lists(candidate):
                found.append((float(odds[index]) - _doubt(small, candidates[index]), candidate))
        best = sorted(found, reverse=True)[:_SUGGESTIONS]
        return Correction(tuple(each for _, each in best), best[0][0]) if best else Correction()

    def _slips(self, word: str) -> dict[str, float]:
        cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
        slips = {a + b[1:]: _EXTRA_LETTER for a, b in cuts[:-1]}
        slips |= {a + b[1] + b[0] + b[2:]: _SWAP for a, b in cuts[:-2]}
        for at, new, replaces in self._letters.fitting(word, self._alphabet):
            slips[word[:at] + new + word[at + replaces :]] = _WRONG_LETTER if replaces else _LOST_LETTER
        slips |= {a + b[1:]: _DOUBLED_LETTER for a, b in cuts[1:-1] if a[-1] == b[0]}
        return slips | dict.fromkeys(self._with_other_accents(word), _ACCENT)

    def _with_other_accents(self, word: str) -> Iterator[str]:
        """Up to two letters changed, or three in a word that was typed without any."""
        choices = [(at, others) for at, letter in enumerate(word) if (others := self._accents.get(letter))]
        for count in (1, 2, 3) if word.isascii() else (1, 2):
            for chosen in islice(combinations(choices, count), _MOST_COMBINATIONS):
                for changes in product(*([(at, new) for new in others] for at, others in chosen)):
                    letters = list(word)
                    for at, new in changes:
                        letters[at] = new
                    yield "".join(letters)

    @cached_property
    def _accents(self) -> dict[str, list[str]]:
        bare = {letter: without_accents(letter) for letter in self._alphabet}
        return {one: [other for other in bare if other != one and bare[other] == bare[one]] for one in bare}

    @cached_property
    def _alphabet(self) -> str:
        """The letters that Hunspell would try, or else the commonest of the dictionary."""
        tried = re.search(rb"^TRY[ \t]+(\S+)", self._affixes, re.MULTILINE)
        text = tried[1].decode(self._encoding, "ignore") if tried else "".join(self._stems())
        return "".join(letter for letter, _ in Counter(filter(str.isalpha, text.lower())).most_common(60))

    @cached_property
    def _affixes(self) -> bytes:
        return files.read_bytes(self.file.path.with_suffix(".aff"))

    @cached_property
    def _encoding(self) -> str:
        stated = re.search(rb"^\W*SET[ \t]+(UTF-8|ISO8859-\d+|KOI8-[RU])", self._affixes, re.MULTILINE)
        return stated[1].decode() if stated else "latin-1"

    def _stems(self) -> list[str]:
        text = files.read_bytes(self.file.path).decode(self._encoding, "ignore")
        return re.findall(r"^[^\W\d_]+", text, re.MULTILINE)

    @cached_property
    def _letters(self) -> "LetterModel":
        from mtqa_plugin.language.letter_model import LetterModel

        def known_words() -> Iterator[str]:
            stems = self._stems()
            yield from map(str.lower, stems[:: len(stems) // _FORMS_LEARNT + 1])
            yield from map(str.lower, islice(listed_forms(self.language), _FORMS_LEARNT))

        version = crc32(files.read_bytes(self.file.path))
        return LetterModel(f"{primary(self.language)}-{version:08x}", known_words)

    @cached_property
    def _hunspell(self) -> Any:
        from hunspell import Hunspell

        return Hunspell(self.file.path.stem, str(self.file.path.parent), "utf-8")
