"""Measuring a text against a length limit, and limits as people type them into a table."""

import re
import unicodedata

from mtqa_plugin.segment import Limit

CHARACTERS, LINES, BYTES = "characters", "lines", "utf-8"
_TYPED = re.compile(
    r"(?:max[a-z]*\.?:?|<=|≤)? ?(?P<number>\d{1,3}(?:[ ,.']\d{3}){1,2}|\d{1,9})(?:[.,]00?)? ?"
    r"(?:char[a-z]*|carac\w+|zn\w*|zeichen|(?P<bytes>bytes?|bajt\w*))?\.?(?: max\.?)?"
)


def size_of(text: str, unit: str) -> int:
    """The size of a text in `unit`. A letter with its accent is one character, however it was typed."""
    if unit == CHARACTERS:
        return len(unicodedata.normalize("NFC", text))
    return len(text.splitlines()) if unit == LINES else len(text.encode(unit, "replace"))


def typed_limit(cell: str) -> tuple[Limit, ...]:
    """The limit in a cell: "20", "max. 20 chars", "64 bytes". Zero, "none" and "200 px" set none."""
    typed = _TYPED.fullmatch(" ".join(unicodedata.normalize("NFKC", cell).lower().split()))
    most = int(re.sub(r"\D", "", typed["number"])) if typed else 0
    return (Limit(most, BYTES if typed["bytes"] else CHARACTERS),) if typed and most else ()
