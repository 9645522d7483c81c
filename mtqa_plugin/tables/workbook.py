"""New XLSX workbooks, and the XML of one cell."""

import math
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import chain, count, islice, zip_longest
from typing import BinaryIO

from mtqa_plugin.limits import truncated
from mtqa_plugin.tables.delimited import Cell

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL_CHARACTERS = 32_767
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
# Style 1 is the bold of the header.
_STYLES = (
    f'<styleSheet xmlns="{MAIN}"><fonts><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>'
    '</fills><borders><border/></borders><cellStyleXfs><xf numFmtId="0" fontId="0"/></cellStyleXfs>'
    '<cellXfs><xf fontId="0" xfId="0"/><xf fontId="1" xfId="0" applyFont="1"/></cellXfs>'
    '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)
_RUN_STYLES = {
    "same": "",
    "old": '<rPr><rFont val="Calibri"/><strike/><color rgb="FFB3261E"/><sz val="11"/></rPr>',
    "new": '<rPr><rFont val="Calibri"/><color rgb="FF17693A"/><sz val="11"/><u/></rPr>',
}
_RUN_BRACKETS = {"same": "{}", "old": "[-{}-]", "new": "{{+{}+}}"}


class Redline(str):
    """Text with its changes: struck and underlined in a workbook, [-old-]{+new+} anywhere else."""

    runs: Sequence[tuple[str, str]]  # Each stretch's kind ("same", "old" or "new") and its text.

    def __new__(cls, runs: Sequence[tuple[str, str]]) -> "Redline":
        self = super().__new__(cls, "".join(_RUN_BRACKETS[kind].format(text) for kind, text in runs))
        self.runs = runs
        return self


def cell_name(column: int, line: int) -> str:
    """A1 for column 0 of line 1."""
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters, column = chr(ord("A") + letter) + letters, column - 1
    return f"{letters}{line}"


def cell_xml(column: int, line: int, value: Cell, prefix: str = "", style: str = "") -> str:
    start = f'<{prefix}c r="{cell_name(column, line)}"{style}'
    if not isinstance(value, str):
        if value is None or not math.isfinite(value):
            return ""
        return f"{start}><{prefix}v>{float(value):.15g}</{prefix}v></{prefix}c>"
    if isinstance(value, Redline) and len(value) <= MAX_CELL_CHARACTERS:
        inline = "".join(f"<r>{_RUN_STYLES[kind]}{_text_xml(text)}</r>" for kind, text in value.runs)
    else:
        inline = _text_xml(truncated(value, MAX_CELL_CHARACTERS), prefix)
    return f'{start} t="inlineStr"><{prefix}is>{inline}</{prefix}is></{prefix}c>' if value else ""


def _text_xml(text: str, prefix: str = "") -> str:
    text = escape(_TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text), quote=False)
    return f'<{prefix}t xml:space="preserve">{text}</{prefix}t>'


def write_workbook(out: BinaryIO, sheets: Mapping[str, Iterable[Sequence[Cell]]]) -> None:
    """Write each sheet's rows, header first. Rows past Excel's last continue on a further sheet.

    Not with XlsxWriter: on 10,000 rows of segments, version 3.3 takes 1.7 times as long (0.32 s of
    processor time against 0.19 s), and `cell_xml` is needed anyway to splice notes into a user's workbook.
    """
    titles: list[str] = []
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, table in sheets.items():
            rows = iter(table)
            header = next(rows, ())
            for page in count(1):
                first = list(islice(rows, min(100, MAX_ROWS - 1)))
                if page > 1 and not first:
                    break
                titles.append(name if page == 1 else f"{name} {page}")
                with archive.open(f"xl/worksheets/sheet{len(titles)}.xml", "w") as sheet:
                    body = islice(chain(first, rows), MAX_ROWS - 1)
                    for xml in _sheet_xml(header, first, body):
                        sheet.write(xml.encode(errors="replace"))
        for name, xml in _package_parts(titles).items():
            archive.writestr(zipfile.ZipInfo(name), _DECLARATION + xml, zipfile.ZIP_DEFLATED)


def _sheet_xml(
    header: Sequence[Cell], sample: Sequence[Sequence[Cell]], rows: Iterable[Sequence[Cell]]
) -> Iterator[str]:
    yield (
        f'{_DECLARATION}<worksheet xmlns="{MAIN}"><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
    )
    longest = [
        max(len(cell) if isinstance(cell, str) else 6 for cell in column)
        for column in zip_longest(header, *sample)
    ]
    widths = "".join(
        f'<col min="{number}" max="{number}" width="{min(length + 4, 60)}" customWidth="1"/>'
        for number, length in enumerate(longest, 1)
    )
    yield f"<cols>{widths}</cols><sheetData>" if widths else "<sheetData>"
    for line, row in enumerate(chain([header], rows), 1):
        style = ' s="1"' if line == 1 else ""
        cells = "".join(cell_xml(column, line, value, style=style) for column, value in enumerate(row))
        yield f'<row r="{line}">{cells}</row>'
    autofilter = f'<autoFilter ref="A1:{cell_name(len(header) - 1, line)}"/>' if header else ""
    yield f"</sheetData>{autofilter}</worksheet>"


def _package_parts(titles: Sequence[str]) -> dict[str, str]:
    parts = [(f"worksheets/sheet{number}.xml", "worksheet") for number in range(1, len(titles) + 1)]
    parts.append(("styles.xml", "styles"))
    types = "".join(
        f'<Override PartName="/xl/{part}" ContentType="{_TYPE}.{kind}+xml"/>'
        for part, kind in [("workbook.xml", "sheet.main"), *parts]
    )
    sheets = "".join(
        f'<sheet name="{escape(title)}" sheetId="{number}" r:id="rId{number}"/>'
        for number, title in enumerate(titles, 1)
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types"><Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>',
        "_rels/.rels": _relationships([("xl/workbook.xml", "officeDocument")]),
        "xl/_rels/workbook.xml.rels": _relationships(parts),
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{_OFFICE}">'
        f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>",
        "xl/styles.xml": _STYLES,
    }


def _relationships(parts: Sequence[tuple[str, str]]) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_OFFICE}/{kind}" Target="{part}"/>'
        for number, (part, kind) in enumerate(parts, 1)
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{links}</Relationships>'
