"""Scores that other tools gave, such as COMET and BEER, from the columns of a table."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.measures.reference.corpus import means
from mtqa_plugin.reports.scoreboard import is_segment_column
from mtqa_plugin.scoring.counting import Counted
from mtqa_plugin.tables.columns import column_key
from mtqa_plugin.tables.header import Table
from mtqa_plugin.tables.rows import Row
from mtqa_plugin.tables.sheets import read_tables

_SEGMENT = ("segment", "line")


def outside_table(path: Path, encoding: str | None, remarks: list[str]) -> Table:
    """The file's first table that numbers segments."""
    found = read_tables(path, lambda cells: set(map(column_key, cells)) & set(_SEGMENT), encoding, remarks)
    if not found:
        raise MtqaError('found no header row with a column "segment" or "line"', path)
    remarks += [f'{path}: sheet "{each.sheet}" was not read; only the first table is' for each in found[1:]]
    return found[0]


def read_outside_scores(
    table: Table, systems: Sequence[str], numbers: Sequence[int], last: int, taken: Collection[str]
) -> tuple[list[str], Counted]:
    """The names and values of the columns, but for those in `taken` or in our own per-segment table."""
    path = table.path
    own = {column_key(name) for name in (*_SEGMENT, *taken)}
    names = [
        name
        for column, name in enumerate(map(str.strip, table.header.cells))
        if name and column_key(name).partition(":")[0] not in own and not is_segment_column(name)
        if not _holds_remarks(table, column)
    ]
    if not names:
        raise MtqaError(
            "has no column of scores under a name that is not one of mtqa's", path, table.header.line
        )
    columns = [table.column(name) or 0 for name in names]
    rows = _rows_by_place(table, systems, last)
    statistics = np.ones((len(systems), len(numbers), len(names) + 1))
    for system, name in enumerate(systems):
        for place, number in enumerate(numbers):
            if not (row := rows.get((system, number))):
                raise MtqaError(f"has no row for segment {number} of {name}; segments count from 1", path)
            values = [table.number(row, column) for column in columns]
            if None in values:
                raise MtqaError(f'the score "{names[values.index(None)]}" is empty', path, row.line)
            statistics[system, place, :-1] = values
    return names, Counted(statistics, means(names))


def _holds_remarks(table: Table, column: int) -> bool:
    cells = [cell for row in table.rows if (cell := row.cell(column).strip())]
    return bool(cells) and not any(cell[-1].isdigit() or cell.endswith("%") for cell in cells)


def _rows_by_place(table: Table, systems: Sequence[str], last: int) -> dict[tuple[int, int], Row]:
    """Rows by system and segment. Those of systems that are not being scored are left out."""
    system_column, segment_column = table.column("system"), table.column(*_SEGMENT) or 0
    if system_column is None and len(systems) > 1:
        raise MtqaError('needs a column "system" with the names of the files', table.path, table.header.line)
    stems = [Path(name).stem for name in systems]
    spellings = [
        *((stem, i) for i, stem in enumerate(stems) if stems.count(stem) == 1),
        *((n, i) for i, n in enumerate(systems)),
    ]
    index_of = {column_key(name): index for name, index in spellings} | dict(spellings)
    rows: dict[tuple[int, int], Row] = {}
    for row in table.rows:
        name = row.cell(system_column).strip()
        system = 0 if system_column is None else index_of.get(name, index_of.get(column_key(name)))
        if system is None:
            continue
        number = table.number(row, segment_column)
        if not number or number < 1 or not number.is_integer():
            raise MtqaError("a segment's number must be a whole number from 1", table.path, row.line)
        if number > last:
            raise MtqaError(f"there is no segment {number:.0f}; the last is {last}", table.path, row.line)
        if rows.setdefault((system, int(number)), row) is not row:
            raise MtqaError(f"segment {number:.0f} of {systems[system]} has two rows", table.path, row.line)
    return rows
