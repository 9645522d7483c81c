"""Every table that mtqa reads or writes: CSV, TSV and XLSX."""

import io
import math
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from mtqa_plugin import files
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.tables import delimited
from mtqa_plugin.tables.delimited import Cell

SUFFIXES = (".csv", ".tsv", ".xlsx")
HEADER_ROWS = 30  # How far down a header is looked for.
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


class Row(NamedTuple):
    line: int
    cells: Sequence[str]
    sheet: str = ""

    def cell(self, column: int | None) -> str:
        """The cell's text; a short row or an absent column gives an empty one."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    """The rows below a header."""

    path: Path
    header: Row
    rows: Sequence[Row]

    def column(self, *names: str) -> int | None:
        """The column with the first of `names` that the header has, however it was typed."""
        found = [column_key(cell) for cell in self.header.cells]
        for name in map(column_key, names):
            if found.count(name) > 1:
                raise MtqaError(f'two columns are called "{name}"', self.path, self.header.line)
            if name in found:
                return found.index(name)
        return None

    def number(self, row: Row, column: int) -> float | None:
        """A cell with a decimal point or a decimal comma; None where it is empty."""
        text = row.cell(column).strip()
        if not text:
            return None
        try:
            value = float(re.sub(r"\s|%$", "", text).replace(",", ".").replace("−", "-"))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            message = f'"{text}" in column "{self.header.cell(column)}" is not a number'
            raise MtqaError(message, self.path, row.line)
        return value / 100 if text.endswith("%") else value


def column_key(name: str) -> str:
    """A column's name without what typing varies: "Source text " and "source_text" are one."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFC", name).strip().casefold())


def parse_sheets(data: bytes, path: Path) -> list[list[Row]]:
    """The rows that are not empty, for each visible sheet that has any."""
    if data.startswith(_OLD_OFFICE):
        raise MtqaError("this is an old or password-protected Excel file; save it as plain .xlsx", path)
    if is_workbook(data):
        from mtqa_plugin.tables.workbook_reader import read_workbook

        sheets = [
            [Row(line, cells, name) for line, cells in enumerate(rows, 1)]
            for name, rows in read_workbook(data, path)
        ]
    else:
        text = files.decode(data, path)[0]
        found = delimited.records(text, delimited.find_dialect(text, path), path)
        sheets = [[row_of(record) for record in found]]
    return filled(sheets)


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", _OLD_OFFICE))


def filled(sheets: Iterable[Iterable[Row]]) -> list[list[Row]]:
    with_text = ([row for row in rows if "".join(row.cells).strip()] for rows in sheets)
    return [rows for rows in with_text if rows]


def row_of(record: delimited.Record) -> Row:
    return Row(record.line, [delimited.unprotect(cell) if "'" in cell else cell for cell in record.cells])


def read_sheets(path: Path) -> list[list[Row]]:
    return parse_sheets(files.read_bytes(path), path)


def read_rows(path: Path) -> list[Row]:
    """All rows that are not empty, sheet after sheet."""
    return [row for rows in read_sheets(path) for row in rows]


def find_header(rows: Sequence[Row], is_name: Callable[[str], object], at_least: int = 1) -> int | None:
    """The index of the first row near the top with `at_least` known names, passing over titles."""
    top = rows[:HEADER_ROWS]
    fitting = [
        index
        for index, row in enumerate(top)
        if sum(bool(is_name(cell.strip())) for cell in row.cells if cell.strip()) >= at_least
    ]
    wide = [index for index in fitting if sum(bool(cell.strip()) for cell in top[index].cells) > 1]
    return next(iter(wide or fitting), None)


def read_table(path: Path, names: Collection[str], at_least: int = 1) -> Table:
    """The first sheet whose header has `at_least` of `names`."""
    keys = set(map(column_key, names))
    for rows in read_sheets(path):
        index = find_header(rows, lambda cell: column_key(cell) in keys, at_least)
        if index is not None:
            header = rows[index]
            return Table(path, header, [row for row in rows[index + 1 :] if row.cells != header.cells])
    raise MtqaError(f"found no header row with {at_least} of the columns {', '.join(names)}", path)


def dump_rows(out: BinaryIO, suffix: str, rows: Iterable[Sequence[Cell]]) -> None:
    """Write a table in the format that `suffix` names. Text never becomes a formula."""
    if suffix.lower() == ".xlsx":
        from mtqa_plugin.tables.workbook import write_workbook

        write_workbook(out, {"Sheet1": rows})
        return
    is_tsv = suffix.lower() == ".tsv"
    dialect = delimited.Dialect("\t" if is_tsv else ",")
    # Excel takes a CSV file without a byte-order mark for the local code page.
    stream = io.TextIOWrapper(out, "utf-8" if is_tsv else "utf-8-sig", errors="replace", newline="")
    for row in rows:
        cells = (delimited.format_cell(c, dialect) if isinstance(c, str) else _plain(c) for c in row)
        stream.write(dialect.separator.join(cells) + ("\n" if is_tsv else "\r\n"))
    stream.detach()


def _plain(number: float | None) -> str:
    return "" if number is None or not math.isfinite(number) else str(number)


def write_rows(path: Path, rows: Iterable[Sequence[Cell]]) -> None:
    """Write a table, header first, in the format of the path's extension."""
    if path.suffix.lower() not in SUFFIXES:
        raise MtqaError(f"a table's name must end in one of {', '.join(SUFFIXES)}", path)
    with files.write_atomically(path) as out:
        dump_rows(out, path.suffix, rows)
