"""The numbers that a text writes in digits, each with all that it could mean."""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import pairwise

from mtqa_plugin.language.number_words import NumberWords, compose, number_words
from mtqa_plugin.language.units import SYMBOLS

# A value, a version such as "1.2.3", or an hour that may be meant for the afternoon.
Atom = float | str

_SPACES = " \u00a0\u202f\u2009"
_NUMBER = re.compile(
    rf"""(?=[\d.¼-¾⅐-⅞])(?:  # Most places fail this one test, and are spared the six below.
      (?P<clock>(?<![\d:])[0-2]?\d)(?::|\s?h\s?)(?P<minutes>[0-5]\d)(?![\d]|:\d|[.,]\d)
    | (?P<height>[1-7](?:['’′]|\s?ft\.?)\s?(?:1[01]|\d)(?:["”″]|''|\s?in\b))
    | (?P<mixed>(?<![\d/-])\d{{1,2}}[ -](?:1/[234]|2/3|3/4|[1357]/8)(?![\d/]))
    | (?P<grouped>[1-9]\d{{0,2}}(?:[{_SPACES}'’]\d{{3}}(?!\d)){{1,6}}(?:[.,]\d{{1,20}})?)
    | (?:\d{{1,30}}\s?)?(?P<fraction>[¼-¾⅐-⅞])
    | (?:(?<![\w.])\.(?=\d++(?![.,]\d)))?\d{{1,30}}(?:[.,]\d{{1,30}}){{0,8}})""",
    re.VERBOSE,
)
_PLAIN_MARKS = str.maketrans("．，：٫٬", ".,:.,")
_MARK_BETWEEN_DIGITS = re.compile(r"[．：٫٬，](?<=\d.)(?:(?<!，)(?=\d)|(?=\d{3}(?![\d.])))")
_DIGITS = re.compile(r"\d+")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,])(?:\d{2,3}\1)*\d{3}(?:(?!\1)[.,](\d+))?")
_GAP = re.compile(rf"(?:[.,][-–—](?!\w))?[{_SPACES}]?[-‑–]?[{_SPACES}]?")
_BEFORE_UNIT = re.compile(r"\.?\s?(?:de |d[’']|-)?")
_DAY_HALF = re.compile(r"\s?([ap])\.?\s?m\b", re.IGNORECASE)
_CURRENCY_BEFORE = re.compile(r"([$€£]|USD|EUR|GBP)\s?$")
_RANGE = re.compile(r"\s?(?:[-–—~～/]|[^\W\d]{1,4})\s?[$€£]?")
_DECADE = re.compile(r"['’]?s\b|ies|er|-?[ехt]\b|年代|년대|-?ih")
_TIME_ZONE = re.compile(r"\s?(?:[A-Z]{2,3}T|UTC|hrs|hours)\b")
_BEFORE_SIGN = re.compile(r"(?:^|[(=]|(?<!\d)\s)$")
_LARGEST_PLAIN = 15
_YEARS = range(1500, 2200)


@dataclass(slots=True)
class Number:
    start: int
    end: int
    # Each way to read it, the likeliest first. Another text has the number if it has all atoms of a reading.
    readings: list[tuple[Atom, ...]]
    implied: list[Atom] = field(default_factory=list)  # What a translation may add, such as the century.
    spoken: list[tuple[Atom, ...]] = field(default_factory=list)  # Readings that hold in words only.
    scale: float = 1
    terms: list[float] = field(default_factory=list)  # With a scale: 5 and 1000 in "5 thousand".
    units: list[str] = field(default_factory=list)
    in_code: bool = False  # Part of a name such as "M8".
    negative: bool = False
    currency_length: int = 0  # Of what stands before the digits in "$5".

    @property
    def value(self) -> float | None:
        first = self.readings[0]
        return first[0] if len(first) == 1 and not isinstance(first[0], str) else None


def afternoon(hour: float) -> Atom:
    return f"{hour % 12:g} p.m."


def find_numbers(text: str, language: str) -> list[Number]:
    words = number_words(language)
    if not text.isascii():
        text = _MARK_BETWEEN_DIGITS.sub(lambda mark: mark[0].translate(_PLAIN_MARKS), text)
        if words.spelling:
            text = "".join(_one_letter(letter, words) for letter in text)
    numbers = [_read(match, text, words) for match in _NUMBER.finditer(text)]
    if len(numbers) > 1:
        numbers = _join_scaled(numbers, text)
        for first, second in reversed(list(pairwise(numbers))):
            if _RANGE.fullmatch(text, first.end, second.start):
                _read_as_range(first, second, text)
    for number in numbers:
        number.start -= number.currency_length
    return numbers


def _one_letter(letter: str, words: NumberWords) -> str:
    """The letter in the alphabet of the facts, cut to one character so that offsets hold."""
    return letter.translate(words.spelling)[0]


def _read(match: re.Match[str], text: str, words: NumberWords) -> Number:
    start, end = match.span()
    number = Number(start, end, _readings(match, words))
    before = text[max(0, start - 5) : start]
    stem = before.removesuffix("-")[-1:]
    number.in_code = (
        stem.isascii() and stem.isalpha() and (stem.isupper() or before[-1] != "-" or end - start <= 2)
    )
    number.negative = before.endswith(("-", "−", "–")) and bool(_BEFORE_SIGN.search(before[:-1]))
    number.start -= number.negative
    if currency := _CURRENCY_BEFORE.search(before):
        number.units, number.in_code = [SYMBOLS[currency[1]]], False
        number.currency_length = len(currency[0])
    if match["height"]:
        number.units = ["in"]
        return number
    if match["clock"] and (minutes := float(match["minutes"])):
        # Half past seven is "half eight" in many languages, and 7:45 "a quarter to eight".
        coming = float(match["clock"]) % 12 + 1
        number.spoken = [(coming, minutes), (coming, 60 - minutes)]
    if half := _DAY_HALF.match(text, end):
        _read_as_time_of_day(number, half[1] in "pP")
        return number
    if not match["clock"]:
        _read_scale_and_unit(number, text, words)
    number.readings += _short_forms(number, match, before, text, words)
    return number


def _short_forms(
    number: Number, match: re.Match[str], before: str, text: str, words: NumberWords
) -> list[tuple[Atom, ...]]:
    """What else a number can mean where it stands: an hour, a year without its century, a decade, a share."""
    value, written = number.value, match[0]
    if value is None or number.scale > 1:
        return []
    forms: list[tuple[Atom, ...]] = []
    if value <= 12 or (value <= 24 and number.units == ["hour"]):
        forms.append((afternoon(value),))
    if number.units == ["%"]:
        forms.append((round(value / 100, 6),))
    if era := words.eras.get(before.rstrip()[-2:]):
        forms.append((era + value,))
    if value < 10 and text.startswith(words.tenths, match.end()):
        forms.append((value * 10,))
    if len(written) == 2 and (number.in_code or before.endswith(("'", "’"))):
        forms += [(1900 + value,), (2000 + value,)]
    if before[-1:] == ":" and before[-2:-1].isdigit():
        forms.append(tuple(map(float, _DIGITS.findall(written))))
    if len(written) == 4 and written.isdecimal():
        forms += [(value - offset,) for offset in words.year_offsets if value - offset in _YEARS]
        if value <= 2400 and (written[0] == "0" or _TIME_ZONE.match(text, match.end())):
            forms += _clock_readings(*divmod(value, 100))
        if value % 10 == 0 and _DECADE.match(text, match.end()):
            century = value // 100 + 1
            forms.append((value % 100 or century,))
            number.implied += [century, century - 1]
    return forms


def _readings(match: re.Match[str], words: NumberWords) -> list[tuple[Atom, ...]]:
    written = match[0]
    if written.isdecimal():
        return [(float(written) if len(written) <= _LARGEST_PLAIN else written,)]
    parts = tuple(map(float, _DIGITS.findall(written)))
    if match["clock"]:
        return [*_clock_readings(*parts), parts]
    if match["height"]:
        return [(12 * parts[0] + parts[1],), parts]
    if match["mixed"]:
        return [(round(parts[0] + parts[1] / parts[2], 6),), parts]
    if match["fraction"]:
        return [(round(sum(parts) + unicodedata.numeric(match["fraction"]), 6),)]
    if match["grouped"]:
        whole, *decimals = re.split("[.,]", written)
        return [(float(".".join(["".join(_DIGITS.findall(whole)), *decimals])),), parts]
    return _separated_readings(written, parts, words)


def _separated_readings(written: str, parts: tuple[float, ...], words: NumberWords) -> list[tuple[Atom, ...]]:
    """Digits with full stops or commas: a decimal, thousands, a date, a time, a version or a list."""
    thousands = _THOUSANDS.fullmatch(written)
    grouped = thousands and float(written.replace(thousands[1], "").replace(",", "."))
    if len(parts) > 2:
        return [(grouped,)] if grouped else [parts] if "," in written else _date_or_version(written, parts)
    decimal = float(written.replace(",", "."))
    if thousands and grouped:
        # Only here does the value hang on the language: "1,500" is one and a half in Slovak.
        decimal_mark, thousands_mark = words.separators
        # Hardly anyone means three noughts after a decimal point.
        if thousands[1] in (decimal_mark, thousands_mark) and not written.endswith(".000"):
            return [(decimal if thousands[1] == decimal_mark else grouped,)]
        return [(grouped,), (decimal,)]
    readings: list[tuple[Atom, ...]] = [(decimal,)]
    if "." in written[1:] and parts[0] <= 31:
        if parts[0] <= 24 and parts[1] < 60 and written[-3:-2] == ".":
            readings += _clock_readings(*parts)
        if 0 < parts[1] <= 12 or parts[1] > 1900:
            readings += [parts] if words.separators[0] != "." else []
    return readings


def _date_or_version(written: str, parts: tuple[float, ...]) -> list[tuple[Atom, ...]]:
    version = (".".join(f"{part:.0f}" for part in parts),)
    has_year = max(parts) > 1000 or written[-3] == "."
    if len(parts) > 3 or parts[1] > 31 or not has_year:
        return [version]
    return [version, parts, *([(*parts[:2], 2000 + parts[2])] if max(parts) < 100 else [])]


def _clock_readings(hour: float, minutes: float) -> list[tuple[Atom, ...]]:
    rest = (minutes,) if minutes else ()
    return [(hour, *rest), (afternoon(hour), *rest)]


def _read_as_time_of_day(number: Number, after_noon: bool) -> None:
    clock = next((reading for reading in number.readings if isinstance(reading[0], str)), None)
    hour, rest = number.readings[0][0], clock[1:] if clock else ()
    if isinstance(hour, str):
        return
    hour = hour // 1
    hours = [hour % 12 + 12, afternoon(hour)] if after_noon else [hour % 12, *([24] if hour == 12 else [])]
    number.readings = [(each, *rest) for each in (hour, *hours)] + number.readings[:1]


def _read_scale_and_unit(number: Number, text: str, words: NumberWords) -> None:
    position = _after(_GAP, text, number.end)
    bare, digits_end = list(number.readings), number.end
    unit = words.unit_at(text, position)
    factors: list[float] = []
    is_sure = True
    while len(factors) < 3 and (scale := words.scale_at(text, position)):
        if factors and scale[0] <= factors[-1]:
            break
        factors.append(scale[0])
        is_sure &= words.is_sure_scale(text[position : scale[1]])
        number.end = scale[1]
        position = _after(_GAP, text, number.end)
    if not factors and (scale := words.scale_before(text, number.start)):
        factors, number.start = [scale[0]], scale[1]
    if factors:
        number.scale, number.terms = compose(factors), [number.value or 0, *factors]
        number.readings = _scaled(bare, number.scale) or bare
        # It need be no scale in "5 m", "4K" or the Czech "5 mil", and a word may only begin like one.
        letter = text[digits_end : number.end].strip()
        doubtful = unit or (len(letter) == 1 and letter.isascii())
        if (doubtful and not number.units) or not is_sure:
            number.readings = bare + number.readings
        unit = (
            unit if unit and not number.units else words.unit_at(text, _after(_BEFORE_UNIT, text, number.end))
        )
    if unit and not number.units:
        number.units, number.end = unit[0], max(number.end, unit[1])


def _after(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _scaled(readings: list[tuple[Atom, ...]], scale: float) -> list[tuple[Atom, ...]]:
    return [
        (round(first * scale, 6),) for first, *rest in readings if not rest and not isinstance(first, str)
    ]


def _join_scaled(numbers: list[Number], text: str) -> list[Number]:
    """Make one number of "2 million 500 thousand" and of "1億2000万"."""
    joined = numbers[:1]
    for number in numbers[1:]:
        last = joined[-1]
        if (
            last.scale > 1
            and not text[last.end : number.start].strip()
            and last.value
            and number.value
            and _continues(last, number)
        ):
            last.terms += number.terms or [number.value]
            last.readings = [(compose(last.terms),), (last.value, number.value)]
            last.end, last.scale, last.units = number.end, number.scale, last.units or number.units
        else:
            joined.append(number)
    return joined


def _continues(first: Number, second: Number) -> bool:
    """Whether the second begins below the first's last scale, unlike in the list "5 million 6 million"."""
    return compose(second.terms[:2] or [second.value or 0]) < first.terms[-1] or second.scale > first.scale


def _read_as_range(first: Number, second: Number, text: str) -> None:
    """In "5 to 10 million km" the end lends its scale and unit; in "2018-19" the start lends its century."""
    if first.scale == 1 and second.scale > 1:
        first.readings += _scaled(first.readings, second.scale)
    low, high = first.value, second.value
    if low is None or high is None:
        return
    if low < high:
        first.units = first.units or second.units
    between = text[first.end : second.start]
    if 1000 < low < 2100 and high < 100 and between.strip() in "-–/":
        second.readings.append((low // 100 * 100 + high,))
    elif between == "/" and low <= 31 and high < 100 and second.end - second.start == 2:
        second.readings += [(1900 + high,), (2000 + high,)]
    if (low, between, high) == (24, "/", 7):
        second.spoken.append((low,))  # One word may stand for all of "24/7".
    if between == "/" and 0 < low < high <= 16:
        for part in (first, second):
            part.readings.append((round(low / high, 6),))
