"""XLSX workbooks as rows of text."""

import io
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from xml.etree.ElementTree import ParseError, fromstring
from zipfile import ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from mtqa_plugin.archive import copy_archive, open_archive, reporting_damage
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.limits import MAX_FLAT_FILE_BYTES, MAX_SHEET_CELLS
from mtqa_plugin.tables.rows import Merge, Row, Sheet
from mtqa_plugin.tables.workbook import cell_name

_COLUMN = re.compile(rb"""r=["']([A-Z]{1,9})\d""")
_FILLED_CELL = re.compile(rb"""r=["'][A-Z]+(\d{1,12})[^>]*+(?<!/)>""")
_PLACE = re.compile(rb"""(<(?:\w+:)?(?:c|row)\b[^>]*?\sr=["'])([A-Z]*)(\d{1,12})""")
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]+(\d{1,7})""")
_SPARSE_CELLS = 1_000_000


class Grid(NamedTuple):
    """The lines and columns of a sheet that are in use."""

    lines: Sequence[int]
    columns: Sequence[int]


def read_workbook(data: bytes, path: Path) -> Iterator[Sheet]:
    try:
        with open_archive(io.BytesIO(data), path, MAX_FLAT_FILE_BYTES) as archive, reporting_damage(path):
            parts = find_parts(archive)[0]
            workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
            for sheet in workbook.sheets_metadata:
                if sheet.typ != SheetTypeEnum.WorkSheet:
                    continue
                xml = archive.read(parts[sheet.name])
                grid = _grid(xml, sheet.name, path)
                width = max(grid.columns, default=-1) + 1
                # The library makes room for the whole rectangle, however far away one stray cell is.
                if width * max(grid.lines, default=0) > max(_SPARSE_CELLS, len(xml)):
                    packed = _packed(archive, parts[sheet.name], xml, grid)
                    rows = [_unpacked(row, grid) for row in _rows(packed, sheet.name)]
                else:
                    rows = _rows(workbook, sheet.name)
                merges = [
                    Merge(column_index(letters), range(int(first), int(last) + 1))
                    for letters, first, last in _MERGE.findall(xml)
                    if first != last
                ]
                yield Sheet(rows, sheet.name, sheet.visible != SheetVisibleEnum.Visible, width, merges)
    except (CalamineError, ParseError, LookupError, StopIteration) as error:
        raise MtqaError(f"this is not a readable XLSX workbook: {error}", path) from error


def _grid(xml: bytes, name: str, path: Path) -> Grid:
    """The lines and columns in use. An empty column counts if it has a formula or a style."""
    lines = sorted(map(int, set(_FILLED_CELL.findall(xml))))
    columns = sorted(map(column_index, set(_COLUMN.findall(xml))))
    if len(lines) * len(columns) > MAX_SHEET_CELLS:
        advice = "delete the rows and columns that are not in use"
        raise MtqaError(f'sheet "{name}" spans more than {MAX_SHEET_CELLS:,} cells; {advice}', path)
    return Grid(lines, columns)


def _rows(workbook: CalamineWorkbook, name: str) -> list[Row]:
    values = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
    texts = ([value if type(value) is str else _text(value) for value in row] for row in values)
    return [Row(line, cells) for line, cells in enumerate(texts, 1) if "".join(cells).strip()]


def _packed(archive: ZipFile, part: str, xml: bytes, grid: Grid) -> CalamineWorkbook:
    """The workbook with no gaps between the lines and columns of one sheet."""

    def moved(place: re.Match[bytes]) -> bytes:
        line = bisect_left(grid.lines, int(place[3])) + 1
        name = cell_name(bisect_left(grid.columns, column_index(place[2])), line) if place[2] else str(line)
        return place[1] + name.encode()

    copy = io.BytesIO()
    copy_archive(archive, copy, {part: lambda member: member.write(_PLACE.sub(moved, xml))})
    return CalamineWorkbook.from_filelike(io.BytesIO(copy.getvalue()))


def _unpacked(row: Row, grid: Grid) -> Row:
    texts = {grid.columns[at]: cell for at, cell in enumerate(row.cells) if cell}
    return Row(grid.lines[row.line - 1], [texts.get(column, "") for column in range(max(texts) + 1)])


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def find_parts(archive: ZipFile) -> tuple[dict[str, str], str]:
    """The member that holds each sheet, and the one that holds the shared strings."""

    def links(part: PurePosixPath) -> list[tuple[str, str, str]]:
        root = fromstring(archive.read(str(part.parent / "_rels" / f"{part.name}.rels")))
        return [
            (link.attrib["Id"], link.attrib["Type"], str(part.parent / link.attrib["Target"]).lstrip("/"))
            for link in root
        ]

    book = next(part for _, kind, part in links(PurePosixPath()) if kind.endswith("/officeDocument"))
    linked = links(PurePosixPath(book))
    by_id = {key: part for key, _, part in linked}
    sheets = {
        sheet.attrib["name"]: by_id[value]
        for sheet in fromstring(archive.read(book)).iterfind(".//{*}sheet")
        for name, value in sheet.attrib.items()
        if name.endswith("}id")
    }
    return sheets, next((part for _, kind, part in linked if kind.endswith("/sharedStrings")), "")


def column_index(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number - 1
