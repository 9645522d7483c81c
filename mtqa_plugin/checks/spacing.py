"""Spaces that are doubled, misplaced or lost. What the source does too is taken to be meant."""

import re
from collections.abc import Iterator

from mtqa_plugin.checks.base import Context
from mtqa_plugin.checks.typography import Typography
from mtqa_plugin.language.addresses import prose, without_script
from mtqa_plugin.language.facts import facts
from mtqa_plugin.segment import Finding, Segment

_FULL_WIDTH = "\u2e80"  # From here on, characters need no space beside them.
_DOUBLE_SPACE = re.compile(r"(?<=[^\s\u0336])[ \xa0]{2,}(?=[^\s\u0336])")
_ODD_SPACE = re.compile(r"[ ,(](?:(?<= )[ \xa0,.;:!?)]|(?<=,)[^\s\d]|(?<=\() )")
_SPACE_BEFORE = re.compile(r"(?<=[\w)“”»\"]) +(?=([,.;:!?)])(?:\s|$|(?<=\))[.,]))|(?<=\() +(?=\w)")
_SMALL, _CAPITAL = "[a-zà-ɏа-я]", "[A-ZÀ-ÞČŠŽĽА-Я]"
_NO_SPACE_AFTER = re.compile(
    rf"(?<={_SMALL}{{2}}),(?={_CAPITAL}?{_SMALL}{{2}})|(?<={_SMALL}{{3}})[.!?](?={_CAPITAL}{_SMALL})"
)
_SPACED_BY_RULE = re.compile(r"\. \.|: \d")  # An ellipsis, and a ratio or score.
_RUN_ON = re.compile(f"[.!?]{_CAPITAL}")


class Spacing(Typography):
    id = "spacing"
    description = "A space is doubled, misplaced or lost"
    its_type = "whitespace"
    needs_source = False
    messages = {
        "en": {
            "spacing-double": 'two spaces after "{near}"',
            "spacing-mark": 'a space too many after "{near}"',
            "spacing-lost": 'no space after "{near}"',
            "spacing-start": "the spaces at the start differ from the source",
            "spacing-end": "the spaces at the end differ from the source",
        },
        "sk": {
            "spacing-double": "dve medzery za „{near}“",
            "spacing-mark": "nadbytočná medzera za „{near}“",
            "spacing-lost": "chýba medzera za „{near}“",
            "spacing-start": "medzery na začiatku sa líšia od zdroja",
            "spacing-end": "medzery na konci sa líšia od zdroja",
        },
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        source, target = segment.source, segment.target
        findings: list[Finding] = []
        if source and (len(source.strip()) != len(source) or len(target.strip()) != len(target)):
            findings += self._at_ends(segment)
        if _ODD_SPACE.search(target) or _RUN_ON.search(target):
            findings += self._inside(segment)
        return findings

    def _at_ends(self, segment: Segment) -> Iterator[Finding]:
        source, target = segment.source, without_script(segment.target)
        if not (source.strip() and target.strip()):
            return
        # Beside a tag, the space may rightly have moved to its other side.
        places = [(tag.position, len(source)) for tag in segment.source_tags]
        places += [(tag.position, len(target)) for tag in segment.target_tags]
        wanted, found = (text[: len(text) - len(text.lstrip())] for text in (source, target))
        has_own_space = not found and target[0] >= _FULL_WIDTH
        if (
            bool(wanted) != bool(found)
            and not has_own_space
            and not any(at <= len(wanted + found) for at, _ in places)
        ):
            first = target[len(found)]
            yield self.finding("spacing-start", (0, len(found) + 1), replacements=[wanted + first])
        wanted, found = (text[len(text.rstrip()) :] for text in (source, target))
        has_own_space = not found and target[-1] >= _FULL_WIDTH
        is_at_tag = any(size - at <= len(wanted + found) for at, size in places)
        if bool(wanted) != bool(found) and not (has_own_space or is_at_tag):
            last = len(target) - len(found) - 1
            yield self.finding("spacing-end", (last, len(target)), replacements=[target[last] + wanted])

    def _inside(self, segment: Segment) -> Iterator[Finding]:
        spaced_marks = facts(segment.target_language)["prose"]["spaced_marks"]
        target, text = segment.target, prose(segment.target)
        tags = {tag.position for tag in segment.target_tags}
        faults = ("double", _DOUBLE_SPACE, " "), ("mark", _SPACE_BEFORE, ""), ("lost", _NO_SPACE_AFTER, None)
        for name, pattern, replacement in faults:
            if pattern.search(segment.source) or (name == "double" and "\n" in target.strip()):
                continue
            for match in pattern.finditer(target):
                start, end = match.span()
                is_meant = match.lastindex and (
                    match[1] in spaced_marks or _SPACED_BY_RULE.match(target, end)
                )
                is_code = name == "lost" and (text[start] == " " or "`" in target or "_" in target)
                if not (is_meant or is_code or tags.intersection(range(start, end + 1))):
                    near = target[max(0, start - 30) : end].split()[-1]
                    better = f"{match[0]} " if replacement is None else replacement
                    yield self.finding(f"spacing-{name}", (start, end), replacements=[better], near=near)
                    break
