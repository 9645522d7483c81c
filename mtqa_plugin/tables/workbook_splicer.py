"""Cells set in an XLSX file, or taken out of it, with every other byte of every part left as it is."""

import io
import re
from collections.abc import Mapping
from functools import partial
from itertools import count
from pathlib import Path
from typing import BinaryIO

from mtqa_plugin.archive import copy_archive, open_archive, reporting_damage
from mtqa_plugin.tables.delimited import Cell
from mtqa_plugin.tables.workbook import cell_name, cell_xml
from mtqa_plugin.tables.workbook_reader import column_index, find_parts

_ROW = re.compile(rb"(<(\w+:|)row\b[^>]*?)(?:/>|>(.*?)</\2row>)", re.DOTALL)
_CELL = re.compile(rb"(<(\w+:|)c\b[^>]*?)(?:/>|>.*?</\2c>)", re.DOTALL)
_PLACE = re.compile(rb"""\sr=["']([A-Z]*)(\d+)""")
_SHARED_INDEX = re.compile(rb"""\st=["']s["'][^>]*><(?:\w+:)?v>(\d+)<""")
_SHARED_STRING = re.compile(rb"<(\w+:|)si\b(?:[^>]*/>|.*?</\1si>)", re.DOTALL)
_LAST_COLUMN = re.compile(rb"""(<(?:\w+:)?dimension\s+ref=["'][A-Z]+\d+:)([A-Z]+)""")
_OUR_TEXT = re.compile(rb"mtqa|>v=\d")

RowChanges = Mapping[int, Mapping[int, Cell]]


def splice_workbook(data: bytes, path: Path, out: BinaryIO, changes: Mapping[str, RowChanges]) -> None:
    """`changes` gives, for a sheet and a line, the new value of each column. None takes a cell out."""
    with open_archive(io.BytesIO(data), path) as archive, reporting_damage(path):
        sheet_parts, strings_part = find_parts(archive)
        freed: set[int] = set()
        parts = {
            sheet_parts[name]: _spliced(archive.read(sheet_parts[name]), lines, freed)
            for name, lines in changes.items()
        }
        if freed:
            parts[strings_part] = _blanked(archive.read(strings_part), freed)
        copy_archive(archive, out, {name: partial(_write, xml) for name, xml in parts.items()})


def _write(xml: bytes, member: BinaryIO) -> None:
    member.write(xml)


def _spliced(xml: bytes, lines: RowChanges, freed: set[int]) -> bytes:
    line = 0

    def splice_row(row: re.Match[bytes]) -> bytes:
        nonlocal line
        place = _PLACE.search(row[1])
        line = int(place[2]) if place else line + 1
        if line not in lines or row[3] is None:
            return row[0]
        cells = _spliced_cells(row[3], line, lines[line], row[2].decode(), freed)
        return b"%s>%s</%srow>" % (row[1], cells, row[2])

    return _LAST_COLUMN.sub(partial(_resized, lines), _ROW.sub(splice_row, xml), count=1)


def _spliced_cells(xml: bytes, line: int, change: Mapping[int, Cell], prefix: str, freed: set[int]) -> bytes:
    waiting = sorted(change)
    pieces, column, done = [], -1, 0

    def write_up_to(last: float) -> None:
        while waiting and waiting[0] <= last:
            due = waiting.pop(0)
            pieces.append(cell_xml(due, line, change[due], prefix).encode(errors="replace"))

    for cell in _CELL.finditer(xml):
        place = _PLACE.search(cell[1])
        column = column_index(place[1]) if place else column + 1
        pieces.append(xml[done : cell.start()])
        write_up_to(column)
        if column in change:
            freed.update(map(int, _SHARED_INDEX.findall(cell[0])))
        else:
            pieces.append(cell[0])
        done = cell.end()
    write_up_to(float("inf"))
    return b"".join([*pieces, xml[done:]])


def _resized(lines: RowChanges, dimension: re.Match[bytes]) -> bytes:
    """The sheet's stated size with our columns added or taken off. Some readers stop at its last column."""
    change = max(lines.values(), key=len, default={})
    last = column_index(dimension[2])
    if not change or not min(change) - 1 <= last <= max(change):
        return dimension[0]
    last = max((column for column, value in change.items() if value is not None), default=min(change) - 1)
    return dimension[1] + cell_name(last, 1)[:-1].encode()


def _blanked(xml: bytes, freed: set[int]) -> bytes:
    """The shared strings without our text, which a spreadsheet moves there when it saves the file."""
    numbers = count()

    def blank(item: re.Match[bytes]) -> bytes:
        is_ours = next(numbers) in freed and _OUR_TEXT.search(item[0])
        return b"<%ssi><%st/></%ssi>" % ((item[1],) * 3) if is_ours else item[0]

    return _SHARED_STRING.sub(blank, xml)
