"""The columns of a table that hold our notes: three for each target language, after the last."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mtqa_plugin.tables.columns import column_key
from mtqa_plugin.tables.header import HEADER_ROWS
from mtqa_plugin.tables.rows import Row, Sheet

NOTE, RISK, SCORES = OUR_COLUMNS = ("mtqa_note", "mtqa_risk", "mtqa_scores")
_TITLE = re.compile(rf"({'|'.join(OUR_COLUMNS)})((?:_[a-z0-9]+)*)")
_SCORES_TEXT = re.compile(r"v=\d+(?: [\w-]+=\S*)+|v=1")
_PADDING = re.compile(r" pad=(\d{1,5})\b")


class NoteColumns(NamedTuple):
    """One language's columns. A person may have deleted some."""

    at: dict[str, int]  # By name in OUR_COLUMNS.
    title_line: int | None = None

    def cell(self, row: Row, name: str) -> str:
        return row.cell(self.at.get(name))

    def padding(self, row: Row) -> int:
        """How many cells the line of CSV lacked, so that `clean` can give the same line back."""
        stated = _PADDING.search(self.cell(row, SCORES))
        return int(stated[1]) if stated else 0


def find_note_columns(sheet: Sheet) -> dict[str, NoteColumns]:
    """Our columns by the suffix of their titles, such as "_sk". The sheet's own header is not needed."""
    found: dict[str, NoteColumns] = {}
    for row in sheet.rows[:HEADER_ROWS]:
        for column, cell in enumerate(row.cells):
            if "mtqa" in cell.lower() and (title := _TITLE.fullmatch(column_key(cell))):
                found.setdefault(title[2], NoteColumns({}, row.line)).at.setdefault(title[1], column)
    return found or dict(_untitled(sheet))


def _untitled(sheet: Sheet) -> Iterator[tuple[str, NoteColumns]]:
    """Our columns in a table without a header, recognised by the scores in the fifth."""
    has_scores = any(_SCORES_TEXT.fullmatch(row.cell(4)) for row in sheet.rows)
    if has_scores and not any(map(str.isalpha, sheet.rows[0].cell(3))):  # Else a person retitled them.
        yield "", NoteColumns(dict(zip(OUR_COLUMNS, (2, 3, 4), strict=True)))
