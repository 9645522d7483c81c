"""CSV and TSV text as records with their offsets, whatever its separator and quoting."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from mtqa_plugin.errors import MtqaError

SAMPLE_RECORDS = 200
SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[;,\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_PLAIN_NUMBER = re.compile(r"-\d+(?:[.,]\d+)?")
SPREADSHEET_TSV = re.compile(r'(?:"(?:[^"]|"")*+"|[^"\t]*+)(?:\t(?:"(?:[^"]|"")*+"|[^"\t]*+))*+')

csv.field_size_limit(2**31 - 1)

Cell = str | int | float | None


class CsvDialect(NamedTuple):
    separator: str
    quoted: bool = True  # Scripts write TSV in which a quotation mark is only text.


# Prose is full of commas, so where two fit equally well the rarer character is the separator.
DIALECTS = (
    CsvDialect("\t"),
    CsvDialect("\t", quoted=False),
    CsvDialect(";"),
    CsvDialect(","),
    CsvDialect("|"),
)


class CsvRecord(NamedTuple):
    line: int
    cells: list[str]
    start: int
    end: int  # Before the line end.


def records(text: str, dialect: CsvDialect, path: Path, strict: bool = True) -> Iterator[CsvRecord]:
    declared = SEPARATOR_LINE.match(text)
    start = declared.end() if declared else 0
    stream = io.StringIO(text, newline="")
    stream.seek(start)
    for line, cells in read_cells(stream, dialect, path, strict, 2 if declared else 1):
        following = stream.tell()
        yield CsvRecord(line, cells, start, start + len(text[start:following].rstrip("\r\n")))
        start = following


def read_cells(
    lines: Iterable[str], dialect: CsvDialect, path: Path, strict: bool = True, first_line: int = 1
) -> Iterator[tuple[int, list[str]]]:
    """Each record's line and cells. No line is taken before its record is asked for."""
    reader = csv.reader(
        lines,
        delimiter=dialect.separator,
        quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
        skipinitialspace=dialect.separator != "\t",
        strict=strict,
    )
    line = first_line
    try:
        for cells in reader:
            yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        advice = 'put the whole cell in quotation marks and write each " inside it as ""'
        raise MtqaError(
            f"a quotation mark is not closed where its cell ends; {advice}", path, line
        ) from error


def find_dialect(text: str, path: Path) -> CsvDialect:
    """The dialect under which the most rows have the same several columns."""
    if declared := SEPARATOR_LINE.match(text):
        return CsvDialect(declared[1])

    def fit(dialect: CsvDialect) -> float:
        sample = islice(records(text, dialect, path, strict=False), SAMPLE_RECORDS)
        widths = Counter(len(record.cells) for record in sample if "".join(record.cells).strip())
        split = [count for width, count in widths.items() if width > 1]
        share = (sum(split) + max(split)) / widths.total() if split else 0
        if dialect.separator == "\t" and sum(split) == widths.total():
            share += 1  # A tab in every row is never chance.
        try:
            list(islice(records(text, dialect, path), SAMPLE_RECORDS))
        except MtqaError:
            return share * 0.6  # It can still be the best, and then the broken quotation is reported.
        return share

    dialect = max((d for d in DIALECTS if d.separator in text), key=fit, default=CsvDialect(","))
    if dialect.separator == "\t" and '"' in text:
        return CsvDialect("\t", quoted=_quotes_are_syntax(text, path))
    return dialect


def _quotes_are_syntax(text: str, path: Path) -> bool:
    """Whether a TSV was written by a spreadsheet, which leaves no quotation mark in a bare cell."""
    found = records(text, CsvDialect("\t"), path, strict=False)
    return all(SPREADSHEET_TSV.fullmatch(text, record.start, record.end) for record in found)


def protect(cell: str) -> str:
    """Keep a spreadsheet from running the cell as a formula. `unprotect` undoes it."""
    return f"'{cell}" if _FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell) else cell


def unprotect(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def format_cell(cell: str, dialect: CsvDialect) -> str:
    cell = protect(cell)
    if not dialect.quoted:
        return re.sub(r"[\t\r\n]+", " ", cell)
    # A spreadsheet may split on another separator than ours, and so start a formula in mid-cell.
    if re.search(r'^ |["\r\n\t,;]', cell) or dialect.separator in cell:
        return '"' + cell.replace('"', '""') + '"'
    return cell


def with_cells(
    text: str, record: CsvRecord, dialect: CsvDialect, change: Mapping[int, Cell], width: int
) -> str:
    """A record's text with some columns set, or taken out where the value is None.

    Columns from `width` on are new, and go before any spare cells that the record has there.
    """
    raw, separator = text[record.start : record.end], re.escape(dialect.separator)
    if dialect.quoted and '"' in raw:
        cell = rf'(?: *"(?:[^"]|"")*+"|[^{separator}]*+)(?={separator})'
        cells: list[str | None] = re.findall(f"({cell}){separator}", raw + dialect.separator)
    else:
        cells = list(raw.split(dialect.separator))
    for column, value in sorted(change.items()):
        if column >= width:
            cells.insert(column, "")
        if value is not None:
            cells += [""] * (column + 1 - len(cells))
        if column < len(cells):
            cells[column] = None if value is None else format_cell(str(value), dialect)
    return dialect.separator.join(cell for cell in cells if cell is not None)
