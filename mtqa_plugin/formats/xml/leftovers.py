"""What is still ours in cleaned XML, found by its bytes alone, wherever a person or a tool has put it."""

import re

from mtqa_plugin.formats.notes import SEAL

# A sealed note, a note that is still signed, or scores.
_OURS = re.compile(
    rb"mtqa:\s[^<]{0,20000}?%b|=.mtqa.[^<>]{0,300}>mtqa:\s|x-mtqa-scores" % SEAL.pattern.encode()
)
_OVERLAP = 21_000


class Leftovers:
    def __init__(self) -> None:
        self.lines: dict[int, None] = {}
        self._tail, self._line = b"", 1

    def watch(self, chunk: bytes) -> bytes:
        """Pass on the next chunk of UTF-8."""
        data = self._tail + chunk
        line, counted = self._line, 0
        for found in _OURS.finditer(data) if b"mtqa" in data else ():
            line, counted = line + data.count(b"\n", counted, found.start()), found.start()
            self.lines[line] = None
        self._line += data.count(b"\n", 0, -_OVERLAP)
        self._tail = data[-_OVERLAP:]
        return chunk
