"""Where each text of a TMX file stands, by checksums, so that a unit is read only when it is asked for."""

import html
import os
import re
import unicodedata
import zlib
from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat
from zipfile import BadZipFile

import numpy as np

from mtqa_plugin import limits
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.files import cache_folder, remove_abandoned, write_atomically
from mtqa_plugin.formats.document import Source
from mtqa_plugin.formats.xml.encoding import read_chunks, to_utf8
from mtqa_plugin.formats.xml.inline import read_content
from mtqa_plugin.formats.xml.scanner import Scanner, malformed

KEPT_FROM_BYTES = 4 * limits.MEBIBYTE  # A smaller file is indexed in no time.
LETTERS_SHIFT = 32  # A key has the checksum of a text's letters above that of all its characters.
_RECIPE = 1  # Changes with the keys, so that an earlier index is not used.
_MOST_KEPT = 8
_CHUNKS_AT_ONCE = 16

# A comment or CDATA section that the block cuts short takes the rest of it, which waits for the next.
_UNPARSED = rb"!--.*?(?:-->|\Z)|!\[CDATA\[.*?(?:\]\]>|\Z)"
_LANDMARK = re.compile(
    rb"<(?:seg(?:\s[^>]*+)?+(?<!/)>([^<]*+(?:<(?!/seg)(?:%s)?+[^<]*+)*+)|(/tu\s*>)|%s)" % ((_UNPARSED,) * 2),
    re.DOTALL,
)
_LANGUAGE = re.compile(rb"""lang(?<![a-z]lang)\s*=\s*["']([\w -]{1,40})""")
_TAG = re.compile(rb"<(?:(bpt|ept|ph|it|ut)\b[^>]*+(?<!/)>[^<]*+</\1\s*>|[^>]*+>)")
_ENTITY = re.compile(r"&#?\w+;")
_SIGNS = re.compile("[\x85\xa0«»¡¿\u1680\u2000-\u205f\u3000-\u3003、-】！（），：；？]")
_SPACES = bytes(code for code in range(128) if chr(code).isspace())
_NOT_LETTERS = bytes(code for code in range(1, 128) if not chr(code).isalpha())


class TmxIndex(NamedTuple):
    """Checksums and offsets of a memory's units. It holds no text, and the seed comes from the memory."""

    keys: np.ndarray  # In rising order, one for each text of any language.
    units: np.ndarray  # For each key, the number of its unit.
    edges: np.ndarray  # Unit n has the bytes from edge n to edge n + 1. The first includes the header.
    languages: np.ndarray


def keys_of(texts: str, seed: int) -> list[int]:
    """A key for each of the texts, which NUL separates. Many at once are much the faster."""
    plain = _SIGNS.sub("", unicodedata.normalize("NFC", texts)).lower().encode(errors="replace")
    whole, letters = (plain.translate(None, dropped).split(b"\0") for dropped in (_SPACES, _NOT_LETTERS))
    checksum = zlib.crc32
    return [
        checksum(some, seed) << LETTERS_SHIFT | checksum(every, seed)
        for some, every in zip(letters, whole, strict=True)
    ]


def index_of(source: Source, encoding: str, seed: int, cache: bool) -> TmxIndex:
    """The index of a memory. That of a large file is kept in the cache until the file changes."""
    status = source.path.stat()
    if not cache or status.st_size < KEPT_FROM_BYTES:
        return _build(source, encoding, seed)
    version = _RECIPE, seed, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    place, edition = _name(os.fsencode(source.path.resolve())), _name(repr(version).encode())
    kept = cache_folder() / "memories" / f"{place}-{edition}.npz"
    with (
        suppress(OSError, ValueError, KeyError, EOFError, RuntimeError, BadZipFile),
        kept.open("rb") as stream,
        np.load(stream) as arrays,
    ):
        return TmxIndex(*(arrays[name] for name in TmxIndex._fields))
    index = _build(source, encoding, seed)
    with suppress(OSError, MtqaError):  # A cache that fails costs time, never a result.
        remove_abandoned(kept.parent)
        by_age = sorted(kept.parent.glob("*.npz"), key=lambda path: -path.stat().st_mtime)
        for stale in {*by_age[_MOST_KEPT - 1 :], *kept.parent.glob(f"{place}-*.npz")}:
            stale.unlink()
        with write_atomically(kept, 0o600, durable=False) as out:
            np.savez(out, **index._asdict())
    return index


def _name(data: bytes) -> str:
    return blake2b(data, digest_size=8).hexdigest()


def _build(source: Source, encoding: str, seed: int) -> TmxIndex:
    """Index the file with regular expressions, which are many times faster than a parser's callbacks."""
    keys, units, edges, languages = array("Q"), array("I"), array("q", [0]), set()
    rest = b""
    for block in _well_formed_blocks(source, encoding):
        data, done = rest + block, 0
        texts: list[bytes] = []
        of_unit: list[bytes] = []
        for found in _LANDMARK.finditer(data):
            if found.lastindex == 1:
                of_unit.append(found[1])
            elif found.lastindex:
                texts += of_unit
                units.extend([len(edges) - 1] * len(of_unit))
                of_unit.clear()
                end = found.end()
                size = end - done if encoding == "utf-8" else len(data[done:end].decode().encode(encoding))
                edges.append(edges[-1] + size)
                done = end
        if texts:
            keys.extend(keys_of(_plain(texts, source.path), seed))
        languages.update(_LANGUAGE.findall(data, 0, done))
        if len(rest := data[done:]) > limits.MAX_UNIT_BYTES:
            raise MtqaError(
                f"a unit is larger than {limits.MAX_UNIT_BYTES // limits.MEBIBYTE} MB", source.path
            )
    in_order = np.frombuffer(keys, np.uint64)
    numbers = np.frombuffer(units, np.uint32)[in_order.argsort(kind="stable")]
    in_order.sort()
    labels = np.array(sorted(label.decode() for label in languages), str)
    return TmxIndex(in_order, numbers, np.frombuffer(edges, np.int64), labels)


def _well_formed_blocks(source: Source, encoding: str) -> Iterator[bytes]:
    chunks, parser = to_utf8(read_chunks(source), encoding, source.path), expat.ParserCreate("utf-8")
    try:
        while block := b"".join(islice(chunks, _CHUNKS_AT_ONCE)):
            parser.Parse(block)
            yield block
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise malformed(error, source.path) from error


def _plain(contents: Sequence[bytes], path: Path) -> str:
    """The text of each `seg` without its tags, as `keys_of` takes them."""
    joined = b"\0".join([_untagged(each, path) if b"<" in each else each for each in contents])
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), joined.decode())


def _untagged(content: bytes, path: Path) -> bytes:
    if b"<sub" in content or b"<!" in content:
        with suppress(MtqaError):
            seg = Scanner(path, {"seg": limits.MAX_UNIT_BYTES}).feed(b"<a><seg>%s</seg>" % content)[-1]
            return html.escape(read_content(seg).text).encode()
    return _TAG.sub(b"", content)
