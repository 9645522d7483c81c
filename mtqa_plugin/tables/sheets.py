"""Reading and writing table files: CSV, TSV and XLSX."""

import io
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

from mtqa_plugin import files, guard
from mtqa_plugin.archive import OLD_OFFICE_START, ZIP_START
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.tables import delimited
from mtqa_plugin.tables.delimited import Cell
from mtqa_plugin.tables.header import IsHeader, Table, find_table
from mtqa_plugin.tables.rows import Row, Sheet
from mtqa_plugin.tables.workbook import write_workbook

SUFFIXES = (".csv", ".tsv", ".xlsx")
_FENCE = "```"  # Around a table that was copied from a chat.


def read_tables(
    path: Path, is_header: IsHeader, encoding: str | None = None, remarks: list[str] | None = None
) -> list[Table]:
    """The table of each visible sheet that has a header. `remarks` gets what was guessed or passed over."""
    tables = []
    for sheet in read_sheets(path, encoding, remarks):
        if table := not sheet.hidden and find_table(sheet, path, is_header):
            tables.append(table)
        elif remarks is not None:
            remarks.append(unread_sheet(sheet, path))
    return tables


def unread_sheet(sheet: Sheet, path: Path) -> str:
    return f'{path}: sheet "{sheet.name}" {"is hidden" if sheet.hidden else "has no header"} and was not read'


def read_sheets(path: Path, encoding: str | None = None, remarks: list[str] | None = None) -> list[Sheet]:
    data = files.read_bytes(path)
    if is_workbook(data):
        return workbook_sheets(data, path)
    return [text_sheet(files.text_of(data, path, encoding, remarks), path)]


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP_START, OLD_OFFICE_START))


def workbook_sheets(data: bytes, path: Path) -> list[Sheet]:
    """The sheets that are not empty, hidden ones too."""
    if data.startswith(OLD_OFFICE_START):
        raise MtqaError("this is an old or password-protected Excel file; save it as plain .xlsx", path)
    from mtqa_plugin.tables.workbook_reader import read_workbook

    return [sheet for sheet in read_workbook(data, path) if sheet.rows]


def text_sheet(text: str, path: Path) -> Sheet:
    return sheet_of(delimited.records(text, delimited.find_dialect(text, path), path))


def sheet_of(records: Iterable[delimited.CsvRecord]) -> Sheet:
    rows = [
        Row(record.line, [delimited.unprotect(cell) if "'" in cell else cell for cell in record.cells])
        for record in records
        if "".join(record.cells).strip()
    ]
    is_fenced = len(rows) > 1 and rows[0].cell(0).startswith(_FENCE) and rows[-1].texts == [_FENCE]
    return Sheet(rows[1:-1] if is_fenced else rows)


def dump_rows(out: BinaryIO, suffix: str, rows: Iterable[Sequence[Cell]]) -> None:
    """Write a table in the format that `suffix` names. Text never becomes a formula."""
    if suffix.lower() == ".xlsx":
        write_workbook(out, {"Sheet1": rows})
        return
    is_tsv = suffix.lower() == ".tsv"
    dialect = delimited.CsvDialect("\t" if is_tsv else ",")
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
    with guard.write_output(path) as out:
        dump_rows(out, path.suffix, rows)
