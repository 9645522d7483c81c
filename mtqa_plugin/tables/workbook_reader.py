"""XLSX workbooks as rows of text."""

import io
import re
from pathlib import Path, PurePosixPath
from xml.etree.ElementTree import ParseError, fromstring
from zipfile import ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from mtqa_plugin.archive import open_archive, reporting_damage
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.limits import MAX_FLAT_FILE_BYTES, MAX_SHEET_CELLS

_COLUMN = re.compile(rb"""r=["']([A-Z]{1,9})\d""")
_FILLED_CELL = re.compile(rb"""r=["'][A-Z]+(\d{1,12})[^>]*+(?<!/)>""")


def read_workbook(data: bytes, path: Path) -> list[tuple[str, list[list[str]]]]:
    """The name and the rows of each visible sheet, from line 1 and as wide as the sheet is in use."""
    sheets = []
    try:
        with open_archive(io.BytesIO(data), path, MAX_FLAT_FILE_BYTES) as archive, reporting_damage(path):
            parts = find_parts(archive)[0]
            workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
            for sheet in workbook.sheets_metadata:
                if sheet.visible == SheetVisibleEnum.Visible:
                    width = _used_width(archive.read(parts[sheet.name]), sheet.name, path)
                    cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
                    rows = cells.to_python(skip_empty_area=False)
                    texts = [[v if type(v) is str else _text(v) for v in row] for row in rows]
                    sheets.append((sheet.name, [row + [""] * (width - len(row)) for row in texts]))
    except (CalamineError, ParseError, LookupError, StopIteration) as error:
        raise MtqaError(f"this is not a readable XLSX workbook: {error}", path) from error
    return sheets


def _used_width(xml: bytes, name: str, path: Path) -> int:
    """Cells that show nothing count too, since they may hold a formula or a style."""
    width = max(map(column_index, set(_COLUMN.findall(xml))), default=-1) + 1
    # The reader makes room for the whole rectangle, so one stray cell far away would exhaust the memory.
    if width * max(map(int, _FILLED_CELL.findall(xml)), default=0) > MAX_SHEET_CELLS:
        advice = "delete the rows and columns that are not in use"
        raise MtqaError(f'sheet "{name}" spans more than {MAX_SHEET_CELLS:,} cells; {advice}', path)
    return width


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
