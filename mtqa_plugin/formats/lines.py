"""Plain text with one segment a line."""

import re
from pathlib import Path

from mtqa_plugin import files

# Not str.splitlines: it also breaks at U+2028 and form feeds, which would shift a line-aligned file.
LINE_END = re.compile(r"\r*\n|\r")
WHOLE_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")


def split_lines(text: str) -> list[str]:
    lines = LINE_END.split(text)
    return lines if lines[-1] else lines[:-1]


def read_lines(path: Path, encoding: str | None = None, remarks: list[str] | None = None) -> list[str]:
    """Every line without its end. Empty lines stay, since they keep parallel files in step."""
    return split_lines(files.read_text(path, encoding, remarks))
