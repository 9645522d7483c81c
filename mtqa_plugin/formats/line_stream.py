"""A text file of any size, read line by line with the bytes of each line."""

import io
import re
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import NamedTuple

from mtqa_plugin import files, limits
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.document import Remark, Source
from mtqa_plugin.formats.lines import LINE_END
from mtqa_plugin.formats.xml.encoding import CHUNK_BYTES, read_chunks

_LINE = re.compile(rf"[^\r\n]*+(?:{LINE_END.pattern})|[^\r\n]+")
_SAMPLE_CHUNKS = 4
_SOUND_FOR_EACH_BROKEN = 4


class Line(NamedTuple):
    data: bytes  # With its line end.
    text: str  # Without. A byte that is no text in the file's encoding is U+FFFD.


class LineStream:
    def __init__(self, path: Path, legacy: str | None) -> None:
        self.path = path
        with closing(read_chunks(Source.of(path))) as chunks:
            head = next(chunks, b"")
            # Only the first stretch that is not ASCII can tell the encoding.
            telling = dropwhile(_is_plain, chain([head], chunks))
            sample = b"".join(islice(telling, _SAMPLE_CHUNKS))
        marks = (each for each in files.BYTE_ORDER_MARKS.items() if head.startswith(each[0]))
        self.mark, encoding = next(marks, (b"", ""))
        encoding = encoding or files.decode(_undamaged(sample), path, legacy)[1]
        self._encoding = encoding
        self.remarks = list(map(Remark, files.on_guess(encoding, legacy)))

    def __iter__(self) -> Iterator[Line]:
        # Latin-1 gives every byte back, even where the real encoding has two ways to spell a character.
        carrier = "latin-1" if "\n".encode(self._encoding) == b"\n" else self._encoding
        with self.path.open("rb") as stream:
            stream.seek(len(self.mark))
            text = io.TextIOWrapper(stream, carrier, "surrogatepass", newline="\n")
            for number, piece in enumerate(iter(partial(text.readline, limits.MAX_UNIT_BYTES), ""), 1):
                if len(piece) == limits.MAX_UNIT_BYTES:
                    size = limits.MAX_UNIT_BYTES // limits.MEBIBYTE
                    raise MtqaError(f"this line is longer than {size} MB", self.path, number)
                for line in _LINE.findall(piece):
                    data = line.encode(carrier, "surrogatepass")
                    yield Line(data, data.decode(self._encoding, "replace").rstrip("\r\n"))


def _undamaged(sample: bytes) -> bytes:
    """Without a line that was cut, or the few broken bytes that would hide that a crawled corpus is UTF-8."""
    if b"\0" in sample:
        return sample
    sound = sample.decode(errors="ignore")
    beyond_ascii = len(sound) - len(sound.encode("ascii", "ignore"))
    if beyond_ascii > _SOUND_FOR_EACH_BROKEN * (len(sample) - len(sound.encode())):
        return sound.encode()
    return sample.rpartition(b"\n")[0] if len(sample) == _SAMPLE_CHUNKS * CHUNK_BYTES else sample


def _is_plain(chunk: bytes) -> bool:
    return chunk.isascii() and b"\0" not in chunk
