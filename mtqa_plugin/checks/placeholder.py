"""Placeholders: each of the source's, and no others, in any order that still works."""

import re
from collections import Counter

from mtqa_plugin.checks.base import Check, Context
from mtqa_plugin.checks.changes import changes, difference
from mtqa_plugin.checks.plural_forms import plural_form
from mtqa_plugin.language.placeholders import Placeholder, placeholders
from mtqa_plugin.segment import Finding, Segment

_PRINTF = re.compile(r"%(?:(\d+)\$)?[^A-Za-z@]*(.+)")
_FORMAT = re.compile(r"(?<=\w)\s*[,:!|][^}]*|[\s{}]")
_COUNT = re.compile(r"%.*[dnui]|\{+\s*(?:n|num|number|count|0)?\s*\}+")
_SELECTOR = re.compile(r"([^\s{}]+)\s*\{$")
_PLURAL_SELECTOR = re.compile(r"=\d+|zero|one|two|few|many|other")

# The name or type of a placeholder, and the argument that it takes where its place decides that.
Key = tuple[str, int]


class Placeholders(Check):
    id = "placeholder"
    description = "Placeholders differ from the source"
    severity = "critical"
    its_type = "markup"
    messages = {
        "en": {
            "placeholder-missing": "the placeholder {source} is missing",
            "placeholder-added": "the source has no placeholder {target}",
            "placeholder-changed": "the placeholder {source} became {target}",
            "placeholder-order": "{target} would get another placeholder's value; to reorder, number "
            "them as in %2$s",
            "placeholder-icu": "the plural or select message is broken: check its braces, its "
            'keywords and its "other" branch',
        },
        "sk": {
            "placeholder-missing": "chýba zástupný symbol {source}",
            "placeholder-added": "zástupný symbol {target} v zdroji nie je",
            "placeholder-changed": "zástupný symbol {source} sa zmenil na {target}",
            "placeholder-order": "{target} by dostal hodnotu iného zástupného symbolu; pri zmene "
            "poradia ich očíslujte, napríklad %2$s",
            "placeholder-icu": "správa typu plural alebo select je poškodená: skontrolujte zátvorky, "
            "kľúčové slová a vetvu „other“",
        },
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        in_source, in_target = placeholders(segment.source), placeholders(segment.target)
        if not (in_source or in_target):
            return []
        source, target = _by_key(segment.source, in_source), _by_key(segment.target, in_target)
        if source.keys() == target.keys():
            broken = _is_broken_icu(segment.target, in_target) and not _is_broken_icu(
                segment.source, in_source
            )
            return [difference(self, "icu", segment, None, None)] if broken else []
        # One that is lost shifts those behind it, which are not to blame.
        missing, added = _surplus(source, target), _surplus(target, source)
        if not (missing or added):
            moved = next(place for key, place in target.items() if key not in source)
            return [difference(self, "order", segment, None, moved)]
        if plural_form(segment) == "[0]" and len(missing + added) == 1:
            # The singular may say "one file" on either side.
            (start, end, _), text = (missing[0], segment.source) if missing else (added[0], segment.target)
            if _COUNT.fullmatch(text, start, end):
                return []
        added = [place for place in added if not _is_percentage(segment, place)]
        return changes(self, segment, missing, added)


def _by_key(text: str, places: list[Placeholder]) -> dict[Key, Placeholder]:
    """`%s %d` and `%2$d %1$s` give the same keys, and so do `{n}`, `{ n }` and `{n, plural, ...}`."""
    keys: dict[Key, Placeholder] = {}
    unnumbered = 0
    for place in places:
        written = text[place.start : place.end]
        if place.style == "printf" and (parts := _PRINTF.fullmatch(written)):
            unnumbered += not parts[1]
            keys.setdefault((f"%{parts[2]}".replace("i", "d"), int(parts[1] or unnumbered)), place)
        elif place.style in ("named", "choice"):
            name = (
                ("{{" if "{{" in written else "{") + _FORMAT.sub("", written) if "{" in written else written
            )
            anonymous = name == "{" or name.startswith("{:")
            unnumbered += anonymous
            keys.setdefault((f"{{{unnumbered - 1}" if anonymous else name, 0), place)
    return keys


def _surplus(keys: dict[Key, Placeholder], others: dict[Key, Placeholder]) -> list[Placeholder]:
    spare = Counter(key[0] for key in others if key not in keys)
    surplus = []
    for key, place in keys.items():
        if key not in others:
            spare[key[0]] -= 1
            if spare[key[0]] < 0:
                surplus.append(place)
    return surplus


def _is_percentage(segment: Segment, place: Placeholder) -> bool:
    """Turkish writes 5% as %5."""
    digit = segment.target[place.start + 1 : place.end]
    return digit.isdigit() and bool(re.search(rf"\b{digit}\s?(%|per)", segment.source))


def _is_broken_icu(text: str, places: list[Placeholder]) -> bool:
    choices = [text[start:end] for start, end, style in places if style == "choice"]
    if not choices:
        return False
    syntax = (_SELECTOR.search(text[start:end]) for start, end, style in places if style == "syntax")
    selectors = [selector[1] for selector in syntax if selector]
    only_plurals = not any(re.search(r",\s*select\s*,", choice) for choice in choices)
    return (
        text.count("{") != text.count("}")
        or selectors.count("other") < len(choices)
        or (only_plurals and not all(map(_PLURAL_SELECTOR.fullmatch, selectors)))
    )
