"""XLSX workbooks as rows of text."""

import io
import math
import re
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from pathlib import Path
from typing import BinaryIO
from xml.sax.saxutils import escape

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.archive import open_archive

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
MAX_ROWS = 1_048_576
MAX_CELL_CHARACTERS = 32_767
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

# openpyxl stamps what it writes with the time, and the same input must give the same bytes.
_FIXED_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
    f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_PACKAGE}/relationships">'
    f'<Relationship Id="rId1" Type="{_OFFICE}/officeDocument" Target="xl/workbook.xml"/></Relationships>',
    "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{_OFFICE}">'
    '<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{_PACKAGE}/relationships">'
    f'<Relationship Id="rId1" Type="{_OFFICE}/worksheet" Target="worksheets/sheet1.xml"/></Relationships>',
}


def read_workbook(data: bytes, path: Path) -> list[tuple[str, list[tuple[int, list[str]]]]]:
    """The name and the numbered rows of each visible sheet."""
    from openpyxl import load_workbook

    open_archive(io.BytesIO(data), path).close()
    sheets = []
    try:
        with warnings.catch_warnings(action="ignore"):
            workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            for sheet in workbook.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # type: ignore[attr-defined]  # Some programs state them wrongly.
                    numbered = enumerate(sheet.iter_rows(values_only=True), 1)
                    rows = [(line, [_text(value) for value in row]) for line, row in numbered if row]
                    sheets.append((sheet.title, rows))
    except Exception as error:  # openpyxl has no one exception for a damaged file.
        raise MtqaError(f"this is not a readable XLSX workbook: {error}", path) from error
    return sheets


def _text(value: object) -> str:
    if isinstance(value, str):
        return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value) if "_x" in value else value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)


def cell_name(column: int, line: int) -> str:
    """A1 for column 0 of line 1."""
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters, column = chr(ord("A") + letter) + letters, column - 1
    return f"{letters}{line}"


def cell_xml(column: int, line: int, value: str | float | None, prefix: str = "") -> str:
    name = cell_name(column, line)
    if not isinstance(value, str):
        if value is None or not math.isfinite(value):
            return ""
        return f'<{prefix}c r="{name}"><{prefix}v>{float(value):.15g}</{prefix}v></{prefix}c>'
    if len(value) > MAX_CELL_CHARACTERS:
        raise MtqaError(f"cell {name} is longer than the {MAX_CELL_CHARACTERS:,} characters that XLSX holds")
    text = escape(_TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", value))
    inline = f'<{prefix}is><{prefix}t xml:space="preserve">{text}</{prefix}t></{prefix}is>'
    return f'<{prefix}c r="{name}" t="inlineStr">{inline}</{prefix}c>' if value else ""


def write_workbook(out: BinaryIO, rows: Iterable[Sequence[str | float | None]]) -> None:
    declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in _FIXED_PARTS.items():
            archive.writestr(zipfile.ZipInfo(name), declaration + xml, zipfile.ZIP_DEFLATED)
        with archive.open("xl/worksheets/sheet1.xml", "w") as sheet:
            sheet.write(f'{declaration}<worksheet xmlns="{MAIN}"><sheetData>'.encode())
            for line, row in enumerate(rows, 1):
                if line > MAX_ROWS:
                    raise MtqaError(f"XLSX holds at most {MAX_ROWS:,} rows; write .csv or .tsv instead")
                cells = "".join(cell_xml(column, line, value) for column, value in enumerate(row))
                sheet.write(f'<row r="{line}">{cells}</row>'.encode(errors="replace"))
            sheet.write(b"</sheetData></worksheet>")
