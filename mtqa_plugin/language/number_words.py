"""What a language calls its numbers, months, thousands and units. Where there are no facts, CLDR's names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from statistics import mode
from typing import TYPE_CHECKING

from mtqa_plugin.language.codes import cldr_locale
from mtqa_plugin.language.facts import facts, spelling_table
from mtqa_plugin.language.scripts import is_unspaced
from mtqa_plugin.language.units import SYMBOLS

if TYPE_CHECKING:
    from babel import Locale

_ROMAN = re.compile(r"(?<![A-Za-z])(?=[IVXL])(XL|L?X{0,3})(IX|IV|V?I{0,3})(?:e|ème)?(?![A-Za-z])")
_ROMAN_ONES = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_ROMAN_TENS = ("", "X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX")
_WORD = re.compile(r"\w+")
_WORD_BEFORE = re.compile(r"\b([^\W\d]+)\.?\s$")
_WORD_AFTER = re.compile(r"(?:\.|st|nd|rd|th|er)?\s(?:of\s|de\s)?([^\W\d]+)")
_RAISED_DIGIT = re.compile("[¹²³⁴-⁹₀-₉①-⑨]")
_SURE_STEM = 5
_LONGEST_MONTH = 15
_LONGEST_RUN = 12


class NumberWords:
    def __init__(self, language: str) -> None:
        self._language = language
        self._facts = known = facts(language).get("numbers", {})
        self.complete = "words" in known  # Whether spelled-out numbers can be read.
        self.attached = known.get("attached", False)  # Whether words follow a number with no boundary.
        self.minus = tuple(known.get("minus", "").split())
        self._joiner = _alternatives(known.get("joiners", "").split())
        self.spelling = spelling_table(language)
        # Another calendar's years, less the Western ones; and the eras that a year may be counted in.
        self.year_offsets: list[int] = known.get("year_offsets", [])
        self.eras = {name: int(year) for name, (year,) in _table(known.get("eras", "")).items()}
        self.tenths = tuple(known.get("tenths", "").split())
        self._scales = Vocabulary(
            _table(known.get("scales", "")) or self._cldr_scales("suffix"), self.attached
        )
        self._scales_before = {} if self.complete else self._cldr_scales("prefix")
        self._cardinals = _table(known.get("cardinals", ""))
        self._units = Vocabulary(_table(known.get("units", "")), self.attached)

    def scale_at(self, text: str, position: int) -> tuple[float, int] | None:
        """The value of a word such as "million" that stands here, and its end."""
        found = self._scales.match(text, position)
        return found and (float(found[0][0]), found[1])

    def is_sure_scale(self, word: str) -> bool:
        """Whether a word that `scale_at` read can be nothing else. Turkish "bina" only begins like "bin"."""
        word = word.lower()
        stems = (
            entry[:-1] for entry in self._scales.entries if entry[-1] == "*" and word.startswith(entry[:-1])
        )
        if self.complete or (len(word) > 2 and word in self._scales.entries):
            return True
        return any(word == stem or len(stem) >= _SURE_STEM - is_unspaced(stem) for stem in stems)

    def scale_before(self, text: str, position: int) -> tuple[float, int] | None:
        """The value and start of a word such as Swahili "milioni", which precedes its number."""
        for name, (value,) in self._scales_before.items():
            start = position - len(name)  # The star stands where the space does.
            if (
                start >= 0
                and text[start : position - 1].lower() == name[:-1]
                and text[position - 1].isspace()
            ):
                return float(value), start
        return None

    def unit_at(self, text: str, position: int) -> tuple[list[str], int] | None:
        """The units that the symbol or word standing here can mean, and its end."""
        if symbol := _SYMBOL.match(text, position):
            return [SYMBOLS[symbol[0]]], symbol.end()
        return self._units.match(text, position)

    def units_named(self, text: str) -> set[str]:
        """The units that words of the text name, whatever stands before them."""
        starts = range(len(text)) if self.attached else (word.start() for word in _WORD.finditer(text))
        return {unit for start in starts if (found := self._units.match(text, start)) for unit in found[0]}

    @cached_property
    def separators(self) -> tuple[str, str]:
        """The decimal mark and the thousands mark; empty where the language is unknown."""
        if marks := self._facts.get("separators"):
            return marks[0], marks[1]
        if not (locale := self._locale):
            return "", ""
        symbols = locale.number_symbols["latn"]
        return symbols["decimal"], symbols["group"]

    def spelled_values(self, text: str) -> set[float]:
        """Every number that words of the text could mean. It errs towards too many."""
        values = {
            10.0 * _ROMAN_TENS.index(tens) + _ROMAN_ONES.index(ones)
            for tens, ones in _ROMAN.findall(text)
            if tens or ones
        }
        values.update(map(unicodedata.digit, _RAISED_DIGIT.findall(text)))
        text = text.lower().translate(self.spelling)
        for start in self._numeral.finditer(text):
            values.update(self._values_from(text, start.end()))
        return values

    def months_beside(self, text: str, start: int, end: int) -> list[tuple[float, re.Match[str]]]:
        """The months whose names begin the word just before or after a number, each with that word."""
        beside = (
            _WORD_BEFORE.search(text, max(0, start - _LONGEST_MONTH), start),
            _WORD_AFTER.match(text, end),
        )
        names = ((word, self._month.match(word[1].lower())) for word in beside if word)
        return [(self._months[name[0]], word) for word, name in names if name]

    def cardinals(self, text: str) -> list[tuple[float, re.Match[str]]]:
        """The words from two to ten that can mean nothing else."""
        if self._cardinals.keys().isdisjoint(text.split()):
            return []
        return [(float(self._cardinals[word[0]][0]), word) for word in self._cardinal.finditer(text)]

    def _values_from(self, text: str, position: int) -> Iterator[float]:
        """The value of the number word here, and of each longer run of number words that it begins."""
        run: list[float] = []
        match = self._stem.match(text, position)
        while match and len(run) < _LONGEST_RUN:
            word = match["stem"]
            stems = [word[:length] for length in range(len(word), 0, -1) if word[:length] in self._stems]
            values = [value for stem in stems for value in self._stems[stem]]
            yield from (compose([*run, value]) for value in values)
            run.append(values[0])
            if self.attached and len(run) > 1 and max(run) < 10:
                yield float("".join(str(int(digit)) for digit in run))
            match = self._next_stem.match(text, match.end())

    @cached_property
    def _stems(self) -> dict[str, list[float]]:
        stems: dict[str, list[float]] = defaultdict(list)
        for stem, values in (*_table(self._facts.get("words", "")).items(), *self._scales.entries.items()):
            if self.attached or len(stem) > 1:
                stems[stem.rstrip("*")] += map(float, values)
        for number, names in enumerate(self._month_names, 1):
            for name in names:
                stems[name].append(number)
        return dict(stems)

    @cached_property
    def _month_names(self) -> list[list[str]]:
        return [names.split(",") for names in self._facts.get("months", "").split()] or self._cldr_months()

    @cached_property
    def _months(self) -> dict[str, float]:
        return {name: number for number, names in enumerate(self._month_names, 1) for name in names}

    @cached_property
    def _month(self) -> re.Pattern[str]:
        return re.compile(_alternatives(self._months))

    @cached_property
    def _cardinal(self) -> re.Pattern[str]:
        return re.compile(rf"(?<![\w-])(?:{_alternatives(self._cardinals)})(?![\w-])")

    @cached_property
    def _stem(self) -> re.Pattern[str]:
        return re.compile(f"(?P<stem>{_alternatives(self._stems)})")

    @cached_property
    def _numeral(self) -> re.Pattern[str]:
        start = "" if self.attached else rf"(?<![^\W\d])(?:{self._joiner})??"
        return re.compile(f"{start}(?={self._stem.pattern})")

    @cached_property
    def _next_stem(self) -> re.Pattern[str]:
        joiner = self._joiner
        gap = r"\s?" if self.attached else rf"(?:(?:{joiner}){{0,2}}?|\w{{0,5}}[\s-](?:(?:{joiner})[\s-])?)"
        return re.compile(gap + self._stem.pattern)

    @cached_property
    def _locale(self) -> "Locale | None":
        return cldr_locale(self._language)

    def _cldr_months(self) -> list[list[str]]:
        if not self._locale or self.attached:
            return []
        forms = [self._locale.months[context]["wide"] for context in ("format", "stand-alone")]
        return [[_stem_of(form[number]) for form in forms] for number in range(1, 13)]

    def _cldr_scales(self, place: str) -> dict[str, list[str]]:
        """The words for thousand, million and so on that are a number's "prefix" or "suffix" in CLDR."""
        values: dict[str, list[int]] = defaultdict(list)
        formats = self._locale.compact_decimal_formats if self._locale else {}
        for length, by_count in formats.items():
            for by_magnitude in by_count.values():
                for magnitude, pattern in by_magnitude.items():
                    name = (
                        " ".join(getattr(pattern, place)[0].replace("'", "").split()).strip(".\u200f").lower()
                    )
                    if name and (zeros := pattern.pattern.partition(";")[0].count("0")):
                        value = int(magnitude) // 10 ** (zeros - 1)
                        # A long name may lose its last letter to an ending: "miljons", "miljoniem".
                        stems = [name, name[:-1]] if len(name) > _SURE_STEM + 1 else [name]
                        for entry in [stem + "*" for stem in stems] if length == "long" else [name]:
                            values[entry].append(value)
        # A few locales give one word two values by mistake.
        return {entry: [str(mode(each))] for entry, each in values.items()}


class Vocabulary:
    """Words, and stems that end in `*`, each with its meanings."""

    def __init__(self, entries: dict[str, list[str]], attached: bool) -> None:
        self.entries = entries
        stems = _alternatives(entry[:-1] for entry in entries if entry.endswith("*"))
        whole = _alternatives(entry for entry in entries if not entry.endswith("*"))
        boundary = "" if attached else r"(?![^\W\d])"
        self._pattern = re.compile(rf"({whole}){boundary}|({stems})[^\W\d]*", re.IGNORECASE)

    def match(self, text: str, position: int) -> tuple[list[str], int] | None:
        match = self._pattern.match(text, position)
        meanings = match and self.entries.get(match[1].lower() if match[1] else match[2].lower() + "*")
        return (meanings, match.end()) if match and meanings else None


def compose(run: Iterable[float]) -> float:
    """The number that these words make one after another: 2, 100, 5, 1000 is 205,000."""
    parts: list[float] = []
    for value in run:
        smaller = 0.0
        while parts and parts[-1] < value and value in _MULTIPLIERS:
            smaller += parts.pop()
        parts.append(smaller * value if smaller else value)
    return round(sum(parts), 6)


def _table(text: str) -> dict[str, list[str]]:
    """`2=two,both 3=three` as the meanings of each word."""
    meanings = defaultdict(list)
    for entry in text.split():
        meaning, _, names = entry.partition("=")
        for name in names.replace("_", " ").split(","):
            meanings[name].append(meaning)
    return dict(meanings)


def _alternatives(texts: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"


def _stem_of(name: str) -> str:
    name = name.lower().split()[-1].removeprefix("d’")
    return name[: max(3, len(name) - 2)]


_MULTIPLIERS = frozenset(10.0**power for power in range(1, 13))
_SYMBOL = re.compile(
    rf"(?:{_alternatives(SYMBOLS)})(?:(?<![A-Za-z])|(?![A-Za-z'’\u00c0-\u024f\u1e00-\u1eff]|\.[A-Za-z]))"
)

number_words = lru_cache(maxsize=64)(NumberWords)
