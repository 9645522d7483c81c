"""The text of our notes. Each ends in a seal: a checksum that tells our words from those that a person adds.

The seal is part of the text because CAT tools keep a comment's text, but not its id or attributes.
"""

import re
import unicodedata
from binascii import crc_hqx
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from mtqa_plugin.formats.document import NOTE_PREFIX
from mtqa_plugin.limits import truncated

AUTHOR = "mtqa"
_MAX_CHARACTERS = 8000  # MateCat refuses a file with a note of more than 65,535 bytes.
_MAX_SEARCHED = 1500
_MAX_TRIES = 8
_UNWRITABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_START = re.compile(rf"{NOTE_PREFIX.strip()}\s")
# A note may end in the code that dismisses it, which then shares the seal's brackets: [#3f9a-4c3fa9].
_CODE = re.compile(r" \[#([0-9a-f]{4})\]$")
SEAL = re.compile(r"\[#(?:(?P<code>[0-9a-f]{4})-)?(?P<checksum>[0-9a-f]{6})\]")
_LABEL = re.compile(r"(?:^|\s)\((\d{1,6})/(\d{1,6})\) ")


class CommentParts(NamedTuple):
    """A comment taken apart. A note that was rewritten beyond recognition is all `theirs`."""

    ours: str  # Without the prefix and the seal.
    theirs: str


def seal(note: str) -> str:
    """The full text to write for `Assessment.note`: one line, without the characters that XML forbids."""
    text = _UNWRITABLE.sub(" ", note).strip() or "…"
    code = _CODE.search(text, max(0, len(text) - 8))
    text = text[: code.start()].rstrip() if code else text
    text = NOTE_PREFIX + truncated(text, _MAX_CHARACTERS + 1)
    return f"{text} [#{code[1] + '-' if code else ''}{_checksum(_plain(text))}]"


def extend(note: str, words: str) -> str:
    """Add words at the end of a note, but before its code."""
    code = _CODE.search(note)
    return f"{note[: code.start()]} {words}{code[0]}" if code else f"{note} {words}"


def split(comment: str) -> CommentParts:
    """Separate what `seal` wrote from what a person typed before it, after it or at one place inside."""
    ours = ""
    for _ in range(_MAX_TRIES):  # A tool may have merged several notes into one.
        if AUTHOR not in comment or not (parts := _split_first(comment)):
            break
        ours, comment = ours or parts.ours, parts.theirs
    return CommentParts(ours, comment)


def is_rewritten(comment: str) -> bool:
    """Whether a person changed one of our notes so much that its words cannot be told from theirs."""
    rest = split(comment).theirs
    return bool(_START.search(rest) and SEAL.search(rest))


def join_notes(notes: Sequence[str]) -> str:
    """One note for a unit, from those of its segments: `(2/3) ...` is about the second of three."""
    if len(notes) == 1:
        return notes[0]
    return " ".join(f"({number}/{len(notes)}) {note}" for number, note in enumerate(notes, 1) if note)


def part_notes(note: str, count: int) -> list[str]:
    """The reverse of `join_notes`."""
    if not note:
        return [""] * count
    labels = [label for label in _LABEL.finditer(note) if 0 < int(label[1]) <= count == int(label[2]) > 1]
    notes = [""] * count
    if not labels:
        return [note, *notes[1:]]
    for label, end in zip(labels, [*(label.start() for label in labels[1:]), len(note)], strict=True):
        notes[int(label[1]) - 1] = note[label.end() : end]
    return notes


def _plain(text: str) -> str:
    """Text as it stays when a tool wraps its lines or composes its accents."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def _checksum(plain: str) -> str:
    return f"{len(plain) % 256:02x}{crc_hqx(plain.encode(), 0):04x}"


def _split_first(comment: str) -> CommentParts | None:
    for unseal in (_untouched, _typed_into):
        for mark in islice(SEAL.finditer(comment), _MAX_TRIES):
            starts = list(_START.finditer(comment, max(0, mark.start() - 2 * _MAX_CHARACTERS), mark.start()))
            for start in reversed(starts[-_MAX_TRIES:]):
                if parts := unseal(comment[start.start() : mark.start()], mark["checksum"]):
                    around = (comment[: start.start()], parts.theirs, comment[mark.end() :])
                    ours = f"{parts.ours} [#{mark['code']}]" if mark["code"] else parts.ours
                    return CommentParts(ours, " ".join(filter(None, map(str.strip, around))))
    return None


def _untouched(written: str, checksum: str) -> CommentParts | None:
    return (
        CommentParts(written[len(NOTE_PREFIX) :].strip(), "")
        if _checksum(_plain(written)) == checksum
        else None
    )


def _typed_into(written: str, checksum: str) -> CommentParts | None:
    """Find words typed into a note. The seal holds the note's length, so only their place is unknown."""
    text = _plain(written)
    if len(text) > _MAX_SEARCHED:
        return None
    for typed in range((len(text) - int(checksum[:2], 16)) % 256, len(text), 256):
        for place in range(len(text) - typed, len(NOTE_PREFIX) - 1, -1):
            ours, theirs = text[:place] + text[place + typed :], text[place : place + typed]
            is_words = " " in (theirs[:1], theirs[-1:]) or place + typed == len(text)
            if is_words and _checksum(ours) == checksum:
                return CommentParts(ours[len(NOTE_PREFIX) :], theirs)
    return None
