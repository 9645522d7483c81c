"""A text file of any size, read line by line with the bytes of each line."""

import io
import re
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import dropwhile, islice
from pathlib import Path
from typing import NamedTuple

from mtqa_plugin import files, limits
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.document import Remark, Source
from mtqa_plugin.formats.lines import LINE_END
from mtqa_plugin.formats.xml.encoding import read_chunks

_LINE = re.compile(rf"[^\r\n]*+(?:{LINE_END.pattern})|[^\r\n]+")
_SAMPLE_CHUNKS = 4


class Line(NamedTuple):
    data: bytes  # With its line end.
    text: str  # Without. A byte that is no text in the file's encoding is U+FFFD.


class LineStream:
    def __init__(self, path: Path, legacy: str | None) -> None:
        self.path = path
        # Only the first stretch that is not ASCII can tell the encoding.
        with closing(read_chunks(Source(path, lambda: path.open("rb")))) as chunks:
            sample = b"".join(islice(dropwhile(_is_plain, chunks), _SAMPLE_CHUNKS))
        marks = (each for each in files.BYTE_ORDER_MARKS.items() if sample.startswith(each[0]))
        self.mark, encoding = next(marks, (b"", ""))
        if not encoding:
            whole_lines = sample if b"\0" in sample else sample[: sample.rfind(b"\n") + 1] or sample
            encoding = files.decode(whole_lines, path, legacy)[1]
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


def _is_plain(chunk: bytes) -> bool:
    return chunk.isascii() and b"\0" not in chunk
