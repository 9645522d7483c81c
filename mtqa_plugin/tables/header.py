"""The one finder of a table's header, for jobs, termbases, labels and scores alike."""

import math
import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.language.codes import recognise
from mtqa_plugin.limits import listing
from mtqa_plugin.tables.columns import MISSING, column_key, is_numbering
from mtqa_plugin.tables.rows import Row, Sheet

HEADER_ROWS = 30  # How far down a header is looked for.
_CODE = re.compile(r"(?:[a-z]{2,3}|[A-Z]{2,3})(?:[-_]\w+)*")

IsHeader = Callable[[Sequence[str]], object]


@dataclass(frozen=True)
class Table:
    """A header and the rows below it."""

    path: Path
    header: Row
    rows: Sequence[Row]
    sheet: str = ""

    def column(self, *names: str) -> int | None:
        """The column with the first of `names` that the header has, however it was typed."""
        found = [column_key(cell) for cell in self.header.cells]
        for name in map(column_key, names):
            if found.count(name) > 1:
                raise MtqaError(f'two columns are called "{name}"', self.path, self.header.line)
            if name in found:
                return found.index(name)
        return None

    def passed_over(self, taken: Collection[int | None]) -> list[str]:
        """A remark that names the filled columns that are not in `taken`, if there are any."""
        filled = {at for row in self.rows for at, cell in enumerate(row.cells) if cell and at not in taken}
        names = [f'"{" ".join(self.header.cell(at).split()) or at + 1}"' for at in sorted(filled)]
        return [f"{self.path}: passed over the columns {listing(names)}"] if names else []

    def number(self, row: Row, column: int) -> float | None:
        """A cell with a decimal point or a decimal comma; None where it is empty or marked as missing."""
        text = unicodedata.normalize("NFKC", row.cell(column)).strip()
        if not text or text.casefold() in MISSING:
            return None
        try:
            value = float(re.sub(r"\s|%$", "", text).replace(",", ".").replace("−", "-"))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            message = f'"{text}" in column "{self.header.cell(column)}" is not a number'
            raise MtqaError(message, self.path, row.line)
        return value / 100 if text.endswith("%") else value


def find_table(sheet: Sheet, path: Path, is_header: IsHeader) -> Table | None:
    """The sheet's table, without the titles above it and the repeats of its header further down."""
    rows = sheet.rows
    top = range(min(len(rows), HEADER_ROWS))
    fitting = (at for at in top if is_header(rows[at].cells) and not _is_data(rows, at))
    if (first := next(fitting, None)) is None:
        return None
    # A title may be one word that names a column.
    at = first if len(rows[first].texts) > 1 else next((i for i in fitting if len(rows[i].texts) > 1), first)
    header, printed = rows[at], rows[at : at + 1]
    for upper, lower in ((at, at + 1), (at - 1, at)):
        stacked = _stacked(rows[upper], rows[lower]) if upper >= 0 and lower < len(rows) else None
        if stacked and not _language_recurs(rows, lower) and is_header(stacked.cells):
            header, printed, at = stacked, rows[upper : lower + 1], lower
            break
    body = rows[at + 1 :]
    for row in printed:
        body = _without_repeats(body, row)
    return Table(path, header, body, sheet.name)


def _is_data(rows: Sequence[Row], at: int) -> bool:
    """Whether the row is data whose words happen to name languages, such as "It, To" below other pairs."""
    texts = rows[at].texts
    if not at or not all(other.is_pair and len(other.texts) >= len(texts) for other in rows[:at]):
        return False
    return _language_recurs(rows, at) or all(recognise(t) and not _CODE.fullmatch(t) for t in texts)


def _language_recurs(rows: Sequence[Row], at: int) -> bool:
    """Whether a language stands in the row before or after too, as it does in a column of languages."""
    row = rows[at]
    beside = [other for other in rows[max(at - 1, 0) : at + 2] if other.texts != row.texts]
    named = [(column, cell) for column, cell in enumerate(row.cells) if _language(cell)]
    return any(other.cell(column) == cell for other in beside for column, cell in named)


def _stacked(upper: Row, lower: Row) -> Row | None:
    """Two rows as one header, if one names the languages: "Source" and "Target" over "en" and "sk"."""
    spans = any(below.strip() and not upper.cell(at).strip() for at, below in enumerate(lower.cells))
    languages = _languages(lower)
    if len(upper.texts) < 2 or (len(languages) > 1) == (spans and len(_languages(upper)) > 1):
        return None
    if any(text[0].isdigit() for text in lower.texts):
        return None
    cells, group = [], ""
    for above, below in zip_longest(map(str.strip, upper.cells), map(str.strip, lower.cells), fillvalue=""):
        group = above or group  # A merged cell has its text in the first column.
        is_half = below and (_language(below) if len(languages) > 1 else _language(group))
        cells.append(f"{group} {below}".strip() if is_half and not is_numbering(below) else below or above)
    return Row(lower.line, cells)


def _language(cell: str) -> str | None:
    return None if is_numbering(cell) or len(cell) > 60 else recognise(cell)


def _languages(row: Row) -> set[str]:
    return set(filter(None, map(_language, row.texts)))


def _without_repeats(rows: Sequence[Row], header: Row) -> list[Row]:
    """The rows without repeats of the header, which pasted or printed tables have."""
    names = [cell.strip().casefold() for cell in header.cells]
    first = next(at for at, name in enumerate(names) if name)

    def repeats(row: Row) -> bool:
        pairs = [(cell.strip().casefold(), name) for cell, name in zip(row.cells, names, strict=False)]
        same = [cell == name for cell, name in pairs if cell]
        return all(same) and len(same) >= min(2, len(header.texts))

    return [row for row in rows if row.cell(first).strip().casefold() != names[first] or not repeats(row)]
