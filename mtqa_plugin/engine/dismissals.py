"""Findings that a translator has set aside by saying `ignore #3f9a`, then perhaps which kinds.

The code comes from the segment's text, so a dismissal lapses when the text changes.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile

from mtqa_plugin.checks.registry import kinds_by_name
from mtqa_plugin.engine.fingerprint import CODE_DIGITS, text_code
from mtqa_plugin.segment import Segment

GUESS, EVERYTHING = "guess", "all"
FILLERS = ("the", "and", "a", "only", "for")
WORD = r"(?:ignore|ignoruj|ignorova[tť])"
# What follows the code up to a bracket, a colon or a spaced dash may name kinds; the rest is a reason.
COMMAND = re.compile(
    rf"(?<!\w)(?<!not )(?<!n['’]t )(?<!dont )(?<!never ){WORD}:?\s*"
    rf"\[?#?(?P<code>[0-9a-f]{{{CODE_DIGITS}}})(?:-[0-9a-f]+)?\b\]?"
    r"(?P<kinds>(?:[ ,\t\xa0]+\w[\w-]*)*)",
    re.IGNORECASE,
)
WITHOUT_CODE = re.compile(rf"\W*(?:mtqa\W+)?{WORD}\b[\w\s,-]{{0,30}}\W*", re.IGNORECASE)


def dismissible() -> dict[str, frozenset[str]]:
    """What may follow the code, with the kinds that each word stands for."""
    return kinds_by_name() | {GUESS: frozenset([GUESS])}


def silences_guess(kinds: frozenset[str]) -> bool:
    return EVERYTHING in kinds or GUESS in kinds


def plain_id(segment: Segment) -> str:
    """The id on one line, as the file beside the job has it."""
    return " ".join(segment.id.split())


def words_after(command: re.Match[str]) -> list[str]:
    return command["kinds"].lower().replace(",", " ").split()


class Dismissals:
    """The commands in segments' comments, and `listed` ones by segment id."""

    def __init__(self, listed: Mapping[str, list[re.Match[str]]] | None = None):
        self._words = dismissible()
        self._listed = listed or {}
        self.without_code: list[Segment] = []  # A few whose comment says "ignore" but has no code.

    def kinds_for(self, segment: Segment) -> frozenset[str]:
        """The kinds that are dismissed for this text; `EVERYTHING` stands for all."""
        if not segment.comments and not self._listed:
            return frozenset()
        commands = [match for comment in segment.comments for match in COMMAND.finditer(comment.text)]
        if not commands and len(self.without_code) < 3 and any(map(_lacks_code, segment.comments)):
            self.without_code.append(segment)
        code = text_code(segment)
        current = (c for c in commands + self._listed.get(plain_id(segment), []) if c["code"].lower() == code)
        return frozenset(kind for command in current for kind in self._kinds(words_after(command)))

    def _kinds(self, words: Sequence[str]) -> Iterable[str]:
        """The kinds that the first words name. From the first other word on, all is the person's reason."""
        meant = (word for word in words if word not in FILLERS)
        named = (self._words.get(word) or self._words.get(word.removesuffix("s"), ()) for word in meant)
        return [kind for kinds in takewhile(bool, named) for kind in kinds] or [EVERYTHING]


def _lacks_code(comment: tuple[str, str]) -> bool:
    return bool(WITHOUT_CODE.fullmatch(comment[0]))
