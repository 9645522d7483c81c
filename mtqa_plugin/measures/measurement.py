"""What is measured of one segment. It holds numbers and offsets, never text."""

import struct
from dataclasses import dataclass
from itertools import starmap

import numpy as np

from mtqa_plugin.segment import CATEGORIES, Link, Suspect

_COUNTS = struct.Struct("<II")
_SUSPECT = struct.Struct("<iiBdii")
_LINK = struct.Struct("<iiiiff")
_NOWHERE = -1


@dataclass(frozen=True, slots=True)
class Measurement:
    values: np.ndarray  # float32, in the order of the predictors that were asked for.
    suspects: tuple[Suspect, ...] = ()
    links: tuple[Link, ...] = ()

    def to_bytes(self) -> bytes:
        counts = _COUNTS.pack(len(self.values), len(self.suspects))
        values = self.values.astype("<f4", copy=False).tobytes()
        return b"".join(
            [counts, values, *map(_pack_suspect, self.suspects), *starmap(_LINK.pack, self.links)]
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> "Measurement":
        values, suspects = _COUNTS.unpack_from(data)
        suspects_at = _COUNTS.size + 4 * values
        links_at = suspects_at + _SUSPECT.size * suspects
        return cls(
            np.frombuffer(data, "<f4", values, _COUNTS.size),
            tuple(starmap(_unpack_suspect, _SUSPECT.iter_unpack(data[suspects_at:links_at]))),
            tuple(map(Link._make, _LINK.iter_unpack(data[links_at:]))),
        )


def _pack_suspect(suspect: Suspect) -> bytes:
    offsets = (suspect.start, suspect.end, suspect.source_start, suspect.source_end)
    start, end, *in_source = (_NOWHERE if offset is None else offset for offset in offsets)
    return _SUSPECT.pack(start, end, CATEGORIES.index(suspect.category), suspect.probability, *in_source)


def _unpack_suspect(start: int, end: int, category: int, probability: float, *in_source: int) -> Suspect:
    first, last, *source = (None if offset == _NOWHERE else offset for offset in (start, end, *in_source))
    return Suspect(first, last, CATEGORIES[category], probability, *source)
