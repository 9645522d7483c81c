"""Putting the files of a test set side by side. Files that do not line up are an error.

Bilingual files are matched by source text and SGML by ids; a mix of kinds goes by position. A shift shows as
translations that resemble a neighbouring reference far more than their own. One of 12 lines or more, or of a
tenth of the file, is refused. A shorter one, as published test sets have, is only named.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.document import ReadOptions
from mtqa_plugin.jobs.shifts import find_shift, likeness
from mtqa_plugin.language.codes import name_of, primary
from mtqa_plugin.limits import shorten
from mtqa_plugin.reports.labels import counted
from mtqa_plugin.scoring.reading import TextFile, TextUnit

if TYPE_CHECKING:
    from mtqa_plugin.terms import Requirement

_NAMING_KINDS = ("bilingual", "sgml")  # Their segments are known by their source or their id.
_QUOTED_CHARACTERS = 50
_LASTING_FROM, _TOLERATED_SHARE = 12, 0.1


class Displacement(NamedTuple):
    number: int
    distance: int
    is_lasting: bool


@dataclass(frozen=True, slots=True)
class LinedUpSegment:
    """One segment of a test set."""

    number: int  # Its place in the first reference file, from 1.
    id: str
    source: str | None
    references: tuple[TextUnit, ...]
    hypotheses: tuple[TextUnit, ...]  # One for each system.
    terms: tuple["Requirement", ...] = ()  # What the translation must contain.
    term_spans: tuple[tuple[tuple[int, int], ...], ...] = ()  # Where each reference has them.

    @property
    def is_tagged(self) -> bool:
        return bool(self.terms or self.references[0].terms)


def line_up(
    references: Sequence[TextFile], systems: Sequence[TextFile], source: TextFile | None
) -> list[LinedUpSegment]:
    """The segments that have a reference."""
    sides = _in_step([*references, *systems, *([source] if source else [])])
    first_system, end = len(references), len(references) + len(systems)
    rows = []
    for number, units in enumerate(zip(*[side.units for side in sides], strict=True), 1):
        # An empty line is a reference, as for sacrebleu; a unit that nobody translated is none.
        own = tuple(unit for unit in units[:first_system] if unit.source is None or unit.text.strip())
        known = (unit.source for unit in units if unit.source is not None)
        text = units[-1].text if source and source.kind != "bilingual" else next(known, None)
        name = next((unit.id for unit in units if unit.id), "")
        if own:
            rows.append(
                LinedUpSegment(
                    number, name, text, own, units[first_system:end], units[-1].terms if source else ()
                )
            )
    if not any(unit.text.strip() for row in rows for unit in row.references):
        raise MtqaError("holds no reference translation", references[0].path)
    return rows


def languages_of(sides: Sequence[TextFile], options: ReadOptions) -> tuple[str, str]:
    """The source and target language, where the call or a file states them."""
    target = options.target_language or ""
    for side in sides:
        target = target or side.target_language
        if side.target_language and primary(side.target_language) != primary(target):
            raise MtqaError(f"is in {name_of(side.target_language)}, not {name_of(target)}", side.path)
    stated = (side.source_language for side in sides if side.source_language)
    return options.source_language or next(stated, ""), target


def _in_step(sides: list[TextFile]) -> list[TextFile]:
    """The files in one order. They are reordered only if all of them name their segments."""
    by_name = sides[0].kind in _NAMING_KINDS and len({side.kind for side in sides}) == 1
    if by_name:
        return [sides[0], *(_reordered(side, sides[0]) for side in sides[1:])]
    stated = [len(side.units) for side in sides if side.kind != "lines"]
    count = stated[0] if stated else min(len(side.units) for side in sides)
    sides = [_without_blank_end(side, count) for side in sides]
    leaders: dict[str, TextFile] = {}
    for side in sides:
        if len(side.units) != len(sides[0].units):
            raise MtqaError(f"has {_size(side)}, but {sides[0].path} has {_size(sides[0])}", side.path)
        leader = leaders.setdefault(side.kind, side)
        if side is not leader and side.kind in _NAMING_KINDS:
            for own, other in zip(side.units, leader.units, strict=True):
                if _key(own) != _key(other):
                    message = f"does not line up with {leader.path}, which has {_label(other)} here"
                    raise MtqaError(message, side.path, own.line)
    return sides


def _size(side: TextFile) -> str:
    return counted(len(side.units), "line" if side.kind == "lines" else "segment")


def _without_blank_end(side: TextFile, count: int) -> TextFile:
    is_blank = side.kind == "lines" and not any(unit.text.strip() for unit in side.units[count:])
    return replace(side, units=side.units[:count]) if is_blank else side


def _key(unit: TextUnit) -> str:
    return unit.id if unit.source is None else " ".join(unit.source.split())


def _label(unit: TextUnit) -> str:
    return f'{"segment" if unit.source is None else "the source"} "{shorten(_key(unit), _QUOTED_CHARACTERS)}"'


def _numbered(side: TextFile) -> dict[tuple[str, int], TextUnit]:
    """Each unit by its key and by how often that key has come up."""
    seen: Counter[str] = Counter()
    units = {}
    for unit in side.units:
        seen[key := _key(unit)] += 1
        units[key, seen[key]] = unit
    return units


def _reordered(side: TextFile, leader: TextFile) -> TextFile:
    own, wanted = _numbered(side), _numbered(leader)
    for key, unit in wanted.items():
        if key not in own:
            raise MtqaError(f"does not line up with {leader.path}: it lacks {_label(unit)}", side.path)
    for key, unit in own.items():
        if key not in wanted:
            message = f"does not line up with {leader.path}, which lacks {_label(unit)}"
            raise MtqaError(message, side.path, unit.line)
    return replace(side, units=[own[key] for key in wanted])


def check_order(leader: TextFile, others: Sequence[TextFile]) -> Iterator[str]:
    """Refuse a file whose lines have shifted, and note one that has a few out of place."""
    for side in others:
        if side.kind == leader.kind and side.kind in _NAMING_KINDS:
            continue
        if shift := find_displacement([u.text for u in side.units], [u.text for u in leader.units]):
            line = side.units[shift.number - 1].line
            clue = f"reads like segment {shift.number + shift.distance} of {leader.path}, not {shift.number}"
            if shift.is_lasting:
                message = f"does not line up: this {clue}; --trust-order scores the files as they are"
                raise MtqaError(message, side.path, line)
            yield f"A few lines of {side.path} seem out of place: line {line} {clue}."


def find_displacement(texts: Sequence[str], references: Sequence[str]) -> Displacement | None:
    """Where lines are out of place. Published test sets have short stretches, which are tolerated."""
    count = min(len(texts), len(references))
    first, start, displaced = None, 0, 0
    while shift := find_shift(texts[start:count], references[start:]):
        start, distance = start + shift[0] - 1, shift[1]
        stretch = range(start, min(start + 2 * _LASTING_FROM, count, len(references) - distance))
        gains = [
            likeness(texts[i], references[i + distance]) - likeness(texts[i], references[i]) for i in stretch
        ]
        totals = list(accumulate(gains))
        length = totals.index(max(totals)) + 1
        displaced += length
        if length >= _LASTING_FROM or displaced >= _TOLERATED_SHARE * count:
            return Displacement(start + 1, distance, is_lasting=True)
        first = first or Displacement(start + 1, distance, is_lasting=False)
        start += length
    return first
