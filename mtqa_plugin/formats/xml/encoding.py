"""Scanning and splicing work on UTF-8. Other encodings are turned into it, and back without loss."""

import codecs
import re
from collections.abc import Generator, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.files import BYTE_ORDER_MARKS
from mtqa_plugin.formats.document import Source

CHUNK_BYTES = 1 << 16

# The first bytes that XML itself prescribes. These codecs keep a byte order mark as a character.
_SIGNATURES = BYTE_ORDER_MARKS | {b"<\0": "utf-16-le", b"\0<": "utf-16-be"}
_DECLARED = re.compile(rb"""<\?xml[^>]*?\sencoding\s*=\s*["']([\w.:-]+)""")


def read_chunks(source: Source) -> Generator[bytes, None, None]:
    try:
        with source.open() as stream:
            yield from iter(partial(stream.read, CHUNK_BYTES), b"")
    except OSError as error:
        raise MtqaError(f"cannot read: {error.strerror or error}", source.path) from error


def encoding_of(head: bytes, path: Path) -> str:
    for signature, encoding in _SIGNATURES.items():
        if head.startswith(signature):
            return encoding
    declared = _DECLARED.match(head)
    name = declared[1].decode() if declared else "utf-8"
    try:
        # A declaration that we could read as ASCII is not in UTF-16, whatever it says.
        return codecs.lookup(name).name if "<?xml".encode(name) == b"<?xml" else "utf-8"
    except (LookupError, UnicodeError) as error:
        raise MtqaError(f'unknown encoding "{name}"; save the file as UTF-8', path, 1) from error


def to_utf8(chunks: Iterable[bytes], encoding: str, path: Path) -> Iterator[bytes]:
    if encoding == "utf-8":
        yield from chunks
        return
    decoder, encoder = codecs.getincrementaldecoder(encoding)(), codecs.getincrementalencoder(encoding)()
    unmatched, line = b"", 1
    for chunk in chain(chunks, [b""]):
        try:
            text = decoder.decode(chunk, final=not chunk)
            again = encoder.encode(text, final=not chunk)
        except UnicodeDecodeError as error:
            line += error.object[: error.start].decode(encoding, "replace").count("\n")
            raise MtqaError(f"these bytes are not {encoding}, the file's encoding", path, line) from error
        except UnicodeError as error:
            raise MtqaError(f"cannot read {encoding} text; save the file as UTF-8", path) from error
        # A few East Asian encodings spell one character in two ways, of which we could write only one.
        unmatched += chunk
        if not unmatched.startswith(again):
            raise MtqaError(f"cannot write this {encoding} text back unchanged; save the file as UTF-8", path)
        unmatched = unmatched[len(again) :]
        line += text.count("\n")
        yield text.encode(errors="surrogatepass")


def from_utf8(chunks: Iterable[bytes], encoding: str) -> Iterable[bytes]:
    if encoding == "utf-8":
        return chunks
    return codecs.iterencode(codecs.iterdecode(chunks, "utf-8"), encoding)
