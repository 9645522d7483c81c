"""A target that breaks a length limit which the file states."""

import re
from collections.abc import Iterator

from mtqa_plugin.checks.base import NOWHERE, Check, Context
from mtqa_plugin.formats.sizes import CHARACTERS, LINES, size_of
from mtqa_plugin.segment import Finding, Limit, Segment

_FLAGS = {"max-length": CHARACTERS, "max-lines": LINES}  # Weblate's, in a PO file or passed on by it.
# Android's convention, or a comment that says nothing else: "Max 20 characters per line" is no such limit.
_IN_COMMENT = re.compile(
    r"\[CHAR[ _]LIMIT ?[=:] ?(\d{1,9})\]"
    r"|^(?:max(?:imum|\.)?[ _-]?length|char(?:acter)? limit) ?[:=]? ?(\d{1,9})(?: char(?:acter)?s)?\.?$"
    r"|^max(?:imum|\.)? ?(\d{1,9}) char(?:acter)?s\.?$",
    re.IGNORECASE | re.MULTILINE,
)


class LengthLimit(Check):
    id = "length-limit"
    description = "The translation breaks a length limit that the file states"
    severity = "major"
    its_type = "length"
    messages = {
        "en": {
            "limit-characters": "too long: {size} characters, and the limit is {limit}",
            "limit-bytes": "too long: {size} bytes, and the limit is {limit}",
            "limit-lines": "too long: {size} lines, and the limit is {limit}",
            "limit-least": "too short: its length is {size}, and must be at least {limit}",
        },
        "sk": {
            "limit-characters": "pridlhé: počet znakov je {size}, limit je {limit}",
            "limit-bytes": "pridlhé: počet bajtov je {size}, limit je {limit}",
            "limit-lines": "pridlhé: počet riadkov je {size}, limit je {limit}",
            "limit-least": "prikrátke: dĺžka je {size}, musí byť aspoň {limit}",
        },
    }

    def find(self, segment: Segment, context: Context) -> Iterator[Finding]:
        for most, unit, least, measured in segment.limits or _remarked(segment):
            size = size_of(segment.target, unit) if measured is None else measured
            if most is not None and size > most:
                excess = (most, size) if unit == CHARACTERS and size == len(segment.target) else NOWHERE
                reason = f"limit-{unit}" if unit in (CHARACTERS, LINES) else "limit-bytes"
                yield self.finding(reason, excess, size=str(size), limit=str(most))
            elif size < least:
                yield self.finding("limit-least", size=str(size), limit=str(least))


def _remarked(segment: Segment) -> Iterator[Limit]:
    for flag in segment.flags:
        name, _, value = flag.partition(":")
        if name in _FLAGS and value.isdecimal() and len(value) < 10:
            yield Limit(int(value) or None, _FLAGS[name])
    for comment in segment.comments:
        if stated := _IN_COMMENT.search(comment.text):
            yield Limit(int(stated[stated.lastindex or 1]) or None)
            break
