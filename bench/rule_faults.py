"""Faults of each rule's kind, injected into sound translations by program."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from mtqa_plugin.segment import Segment, Tag

# Each takes a sound segment and translations of its source into other languages. It gives a small document
# whose last segment has the fault, or None where the fault cannot be made.
Injector = Callable[[Segment, dict[str, str], Random], list[Segment] | None]

_PLACEHOLDER_PAIRS = (
    ("%s", "%d"),
    ("%1$s", "%2$d"),
    ("%1$@", "%2$@"),
    ("%1", "%2"),
    ("{0}", "{1}"),
    ("{name}", "{count}"),
    ("{{user}}", "{{total}}"),
    ("%(name)s", "%(count)d"),
    ("${file}", "{n, number}"),
)
_NEIGHBOURS = {"sk": "cs", "cs": "sk", "pl": "cs", "hr": "sk", "es": "fr", "fr": "es", "ja": "zh", "zh": "ja"}


def _places(text: str, count: int, random: Random) -> list[int] | None:
    """Places between words, in rising order, that split no number, placeholder or Latin word."""
    gaps = [
        gap.start()
        for gap in re.finditer(r"(?<=[^\W\d]{2}) (?=[^\W\d])|(?<=[、，的はをに])(?=[^\W\d])", text)
    ]
    return sorted(random.sample(gaps, count)) if len(gaps) >= count else None


def with_tags(segment: Segment, random: Random) -> Segment | None:
    """A pair and a lone tag on each side, in different orders."""
    source, target = _places(segment.source, 3, random), _places(segment.target, 3, random)
    if not (source and target):
        return None
    return replace(
        segment,
        source_tags=(Tag(source[0], "open", "1"), Tag(source[1], "close", "1"), Tag(source[2], "empty", "2")),
        target_tags=(Tag(target[0], "empty", "2"), Tag(target[1], "open", "1"), Tag(target[2], "close", "1")),
    )


def _tags(segment: Segment, others: dict[str, str], random: Random) -> list[Segment] | None:
    if not (tagged := with_tags(segment, random)):
        return None
    lone, opening, closing = tagged.target_tags
    faults = (
        (opening, closing),
        (lone,),
        (lone, opening),
        (lone, lone, opening, closing),
        (lone._replace(key="3"), opening, closing),
        (lone, opening._replace(kind="close"), closing._replace(kind="open")),
    )
    return [replace(tagged, target_tags=random.choice(faults))]


def insert(text: str, codes: Sequence[str], random: Random) -> str | None:
    if not (places := _places(text, len(codes), random)):
        return None
    for place, code in reversed(list(zip(places, codes, strict=True))):
        text = f"{text[:place]} {code} {text[place:].lstrip()}"
    return text


def with_placeholders(segment: Segment, random: Random, faulty: bool = False) -> Segment | None:
    first, second = random.choice(_PLACEHOLDER_PAIRS)
    codes = [first, second] if first == "%s" else [second, first]
    if faulty:
        renamed = (
            re.sub(r"[a-z]{4}", "meno", first)
            if len(first) > 5
            else first.translate(str.maketrans("s01", "f77"))
        )
        spaced = first.replace("%", "% ") if first[0] == "%" else first[:-1]
        codes = random.choice(([first], [second], [renamed, second], [spaced, second], [*codes, "{9}"]))
    source, target = insert(segment.source, (first, second), random), insert(segment.target, codes, random)
    return replace(segment, source=source, target=target) if source and target else None


def _placeholder(segment: Segment, others: dict[str, str], random: Random) -> list[Segment] | None:
    faulty = with_placeholders(segment, random, faulty=True)
    return faulty and [faulty]


def _number(segment: Segment, others: dict[str, str], random: Random) -> list[Segment] | None:
    """A digit changed, added or lost, or the whole number lost, in a number that both sides write alike."""
    digits = re.compile(r"(?<![%{$\d])\d+")
    shared = [
        match for match in digits.finditer(segment.target) if match[0] in digits.findall(segment.source)
    ]
    if not shared:
        return None
    match = random.choice(shared)
    old, place = match[0], random.randrange(len(match[0]))
    changed = (
        old[:place]
        + random.choice([digit for digit in "123456789" if digit != old[place]])
        + old[place + 1 :]
    )
    new = random.choice(
        (changed, changed, old + random.choice("123456789"), old[:-1] if old[-1] != "0" else changed)
    )
    return [replace(segment, target=segment.target[: match.start()] + new + segment.target[match.end() :])]


def _untranslated(segment: Segment, others: dict[str, str], random: Random) -> list[Segment] | None:
    if segment.source == segment.target:
        return None
    words = segment.source.split()
    if len(words) < 14 or random.random() < 0.5:
        return [replace(segment, target=segment.source)]
    head = segment.target[: len(segment.target) // 2].rsplit(" ", 1)[0]
    return [replace(segment, target=" ".join([head, *words[len(words) // 2 :]]))]


def _wrong_language(segment: Segment, others: dict[str, str], random: Random) -> list[Segment] | None:
    """Half the time the closest language at hand, such as Czech for Slovak."""
    if not others:
        return None
    close = _NEIGHBOURS.get(segment.target_language) if random.random() < 0.5 else None
    target = others[close or random.choice(sorted(others))]
    return [replace(segment, target=target)] if target not in (segment.target, segment.source) else None


def _inconsistent(segment: Segment, others: dict[str, str], random: Random) -> list[Segment] | None:
    """The segment twice, the second time with one word replaced by another of the text."""
    words = list(re.finditer(r"[^\W\d]{2,12}", segment.target))
    if len({word[0].lower() for word in words}) < 2:
        return None
    old = random.choice(words)
    new = random.choice([word[0] for word in words if word[0].lower() != old[0].lower()])
    return [
        segment,
        replace(segment, target=segment.target[: old.start()] + new + segment.target[old.end() :]),
    ]


def _empty(segment: Segment, others: dict[str, str], random: Random) -> list[Segment] | None:
    return [replace(segment, target=random.choice(("", " ")), skip="not-translated", state="translated")]


def _length(segment: Segment, others: dict[str, str], random: Random) -> list[Segment] | None:
    """Cut to a quarter, or said three times, in a source of at least 40 characters."""
    if len(segment.source) < 40:
        return None
    target = segment.target
    return [replace(segment, target=random.choice((target[: len(target) // 4], " ".join([target] * 3))))]


INJECTORS: dict[str, Injector] = {
    "tags": _tags,
    "placeholder": _placeholder,
    "number": _number,
    "untranslated": _untranslated,
    "wrong-language": _wrong_language,
    "inconsistent": _inconsistent,
    "empty": _empty,
    "length": _length,
}
