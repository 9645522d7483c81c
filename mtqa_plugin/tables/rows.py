"""The rows and sheets that every kind of table file is read into."""

from collections.abc import Sequence
from typing import NamedTuple


class Row(NamedTuple):
    line: int
    cells: Sequence[str]

    def cell(self, column: int | None) -> str:
        """The cell's text; a short row or an absent column gives an empty one."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def texts(self) -> list[str]:
        """The cells that are not empty."""
        return [text for cell in self.cells if (text := cell.strip())]

    @property
    def is_pair(self) -> bool:
        """Whether it could be a text and its translation. "Client: | ACME" could not."""
        first = self.cell(0).strip()
        return bool(first and (second := self.cell(1).strip()) and (first[-1] != ":" or second[-1] in ":："))


class Merge(NamedTuple):
    """Cells of one column that are merged, so that the text of the first applies to all."""

    column: int
    lines: range


class Sheet(NamedTuple):
    """A sheet of a workbook, or all of a CSV file. Empty rows are left out."""

    rows: Sequence[Row]
    name: str = ""
    hidden: bool = False
    width: int = 0  # In a workbook, the columns in use, if only for a formula or a style.
    merges: Sequence[Merge] = ()

    @property
    def may_hold_translations(self) -> bool:
        """Whether a row has words in two cells. The first row does not count: it may head figures."""
        worded = (
            [text for text in row.texts if any(map(str.isalpha, text))] for row in self.rows[1:] or self.rows
        )
        return any(Row(0, texts).is_pair for texts in worded)
