"""Writing a text report as a stream."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from mtqa_plugin.guard import write_output

# Terminal escapes, characters that XML forbids, and the controls that reorder the rest of a line.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

to_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def printable(text: str) -> str:
    """Text as one line that a terminal or an XML parser shows and does not obey."""
    return UNPRINTABLE.sub("\ufffd", " ".join(text.splitlines()))


def write_text(path: Path, pieces: Iterable[str]) -> None:
    with write_output(path) as stream:
        stream.writelines(map(to_bytes, pieces))


def to_bytes(text: str) -> bytes:
    """A file name need not be valid Unicode; its stray bytes become escapes that JSON reads back."""
    return text.encode("utf-8", "backslashreplace")


def json_object(fields: dict[str, Any], name: str, items: Iterable[str | Iterable[str]]) -> Iterator[str]:
    """A JSON object whose last member, `name`, is a list that is never held in memory.

    Each item is JSON text, whole or in pieces, and starts a line of its own.
    """
    yield to_json({**fields, name: []}).removesuffix("]}")
    for index, item in enumerate(items):
        yield ",\n" if index else "\n"
        yield from [item] if isinstance(item, str) else item
    yield "\n]}"


def mtqa_version() -> str:
    from importlib.metadata import version

    return version("mtqa-plugin")
