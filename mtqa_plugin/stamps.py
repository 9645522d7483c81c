"""A digest of a file, kept in the file itself, which proves that mtqa wrote it and nobody changed it.

The stamp goes where no program that reads the format takes it for content; schemas/annotations.md has the
details. It always lies near the end, so a file of any size is stamped without being rewritten.
"""

import hashlib
import re
from collections.abc import Callable
from io import SEEK_END
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

from mtqa_plugin.archive import ZIP_START

# A copy of a job loses its stamp when it is cleaned. A file that mtqa made from nothing keeps it.
Kind = Literal["copy", "new"]

_TAIL_BYTES = 66 * 1024  # Enough for the longest comment of a zip.
_BITS = 48
_BLANKS = str.maketrans("01", " \t")
_SIGNS = {"copy": "1011001110001011".translate(_BLANKS), "new": "1011001110001101".translate(_BLANKS)}
_ZIP_END, _ZIP_END_LENGTH = "PK\x05\x06", 22
_IGNORES_BLANKS = {".json", ".jsonl", ".sarif", ".html", ".md", ".po"}
_SEAL = r"\[#[0-9a-f-]{6,11}\]"
_NOTED_LINE_END = re.compile(rf"{_SEAL}(?![^\r\n])")
_SCORES_START = re.compile(r'(?<=[,;|\t"])v=\d+(?= (?:segment|model|flagged|pad|sum)=|[\r\n]|\Z)')
_CELL = re.compile(r'"(?:[^"]|"")*+"|[^",\r\n]++')
_PLAIN_CELL = re.compile(r'("?)([^"\s,;](?:[^"\t\r\n,;]*[^"\s,;])?)\1')
_FEWEST_CELLS = 20


class _Tail(NamedTuple):
    start: int
    text: str
    encoding: str


class _Carrier(NamedTuple):
    """How one kind of file holds a stamp. `add` gives the tail back unchanged if it has no room."""

    add: Callable[[str, str, Kind], str]
    remove: Callable[[str, Kind], str]


def add(stream: BinaryIO, path: Path, kind: Kind) -> bool:
    """Stamp what `stream` holds, unless its format has no room. `path` only names the format."""
    tail, carrier = _read(stream, path, kind)
    bare = carrier.remove(tail.text, kind)
    stamped = carrier.add(bare, _digest(stream, tail, bare), kind)
    _write(stream, tail, stamped)
    return stamped != bare


def remove(stream: BinaryIO, path: Path, kind: Kind) -> None:
    tail, carrier = _read(stream, path, kind)
    _write(stream, tail, carrier.remove(tail.text, kind))


def state(stream: BinaryIO, path: Path, kind: Kind) -> Literal["none", "intact", "broken"]:
    tail, carrier = _read(stream, path, kind)
    bare = carrier.remove(tail.text, kind)
    if bare == tail.text:
        return "none"
    return "intact" if carrier.add(bare, _digest(stream, tail, bare), kind) == tail.text else "broken"


def _read(stream: BinaryIO, path: Path, kind: Kind) -> tuple[_Tail, _Carrier]:
    stream.seek(0)
    head = stream.read(256)
    size = stream.seek(0, SEEK_END)
    # Latin-1 stands for every encoding that extends ASCII: it gives the same bytes back.
    encoding = "latin-1"
    if size % 2 == 0 and (head[:2] in (b"\xff\xfe", b"\xfe\xff") or b"\0" in head[:2]):
        encoding = "utf-16-be" if head[0] in (0, 0xFE) else "utf-16-le"
    start = stream.seek(max(0, size - size % 2 - _TAIL_BYTES))
    tail = _Tail(start, stream.read().decode(encoding, "surrogatepass"), encoding)
    suffix = path.suffix.lower()
    if head.startswith(ZIP_START):
        return tail, _ZIP_COMMENT
    if b"\0\0" in head[:4]:  # UTF-32
        return tail, _NO_ROOM
    is_xml = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(_XML_STARTS)
    if is_xml or suffix in _IGNORES_BLANKS:
        return tail, _LAST_LINE
    if kind == "new":
        return tail, _QUOTES if suffix == ".csv" else _NO_ROOM
    # Without any sign of ours, a cell that reads "v=1" is a person's.
    is_table = _SCORES_START.search(tail.text) and re.search("mtqa| flagged=| pad=", tail.text)
    return tail, _SCORES_CELL if is_table else _LAST_NOTE


def _write(stream: BinaryIO, tail: _Tail, text: str) -> None:
    if text != tail.text:
        stream.seek(tail.start)
        stream.write(text.encode(tail.encoding, "surrogatepass"))
        stream.truncate()


def _digest(stream: BinaryIO, tail: _Tail, bare: str) -> str:
    """The first bits of the SHA-256 of the file without its stamp."""
    digest = hashlib.sha256()
    stream.seek(0)
    while chunk := stream.read(min(_TAIL_BYTES, tail.start - stream.tell())):
        digest.update(chunk)
    digest.update(bare.encode(tail.encoding, "surrogatepass"))
    return f"{int.from_bytes(digest.digest()[: _BITS // 8]):0{_BITS}b}"


def _blanks(bits: str, kind: Kind) -> str:
    return _SIGNS[kind] + bits.translate(_BLANKS)


def _without_blanks(text: str, kind: Kind) -> str:
    return re.sub(rf"{_SIGNS[kind]}[ \t]{{{_BITS}}}(?![^\r\n])", "", text)


def _on_last_line(text: str, bits: str, kind: Kind) -> str:
    end = len(text.rstrip("\r\n"))
    return text[:end] + _blanks(bits, kind) + text[end:]


def _after_last(place: re.Pattern[str], text: str, stamp: str) -> str:
    end = max((found.end() for found in place.finditer(text)), default=0)
    return text[:end] + stamp + text[end:] if end else text


def _with_zip_comment(text: str, change: Callable[[str], str]) -> str:
    end = text.rfind(_ZIP_END) + _ZIP_END_LENGTH
    old, new = text[end:], change(text[end:])
    if end < _ZIP_END_LENGTH or len(new) > 0xFFFF or text[end - 2 : end] != _two_bytes(len(old)):
        return text
    return text[: end - 2] + _two_bytes(len(new)) + new


def _two_bytes(number: int) -> str:
    return (number & 0xFFFF).to_bytes(2, "little").decode("latin-1")


def _quoted(text: str, bits: str) -> str:
    """CSV in which each of the last cells that need no quotation marks has them if its bit is 1."""
    backwards = text[::-1]
    # Not the first cell of a row: a byte-order mark or a careless reader may expect it bare.
    inner = (cell for cell in _CELL.finditer(backwards) if backwards.startswith(",", cell.end()))
    cells = list(islice((cell for cell in inner if _PLAIN_CELL.fullmatch(cell[0])), _BITS))
    if len(cells) < _FEWEST_CELLS:
        return text
    pieces, done = [], 0
    for cell, bit in zip(cells, bits, strict=False):
        mark = '"' * int(bit)
        pieces += [backwards[done : cell.start()], mark, cell[0].strip('"'), mark]
        done = cell.end()
    return "".join([*pieces, backwards[done:]])[::-1]


_XML_STARTS = (b"<?xml", b"<xliff", b"<tmx", b"<!--", b"<!DOCTYPE")
_NO_ROOM = _Carrier(lambda text, bits, kind: text, lambda text, kind: text)
_LAST_LINE = _Carrier(_on_last_line, _without_blanks)
_LAST_NOTE = _Carrier(
    lambda text, bits, kind: _after_last(_NOTED_LINE_END, text, _blanks(bits, kind)), _without_blanks
)
_ZIP_COMMENT = _Carrier(
    lambda text, bits, kind: _with_zip_comment(text, lambda old: old + _blanks(bits, kind)),
    lambda text, kind: _with_zip_comment(text, lambda old: _without_blanks(old, kind)),
)
_SCORES_CELL = _Carrier(
    lambda text, bits, kind: _after_last(_SCORES_START, text, f" sum={int(bits, 2):012x}"),
    lambda text, kind: re.sub(r"(?<=v=\d) sum=[0-9a-f]{12}", "", text),
)
_QUOTES = _Carrier(
    lambda text, bits, kind: _quoted(text, bits), lambda text, kind: _quoted(text, "0" * _BITS)
)
