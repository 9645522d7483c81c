"""Scores and profiles on the terminal. Lines are never wrapped or cut, so that they can be copied."""

from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len

from mtqa_plugin.reports.labels import counted
from mtqa_plugin.reports.output import printable
from mtqa_plugin.reports.profiles import Profiles
from mtqa_plugin.reports.scoreboard import Scoreboard, SystemScores
from mtqa_plugin.tables.sheets import Cell

SIGNIFICANCE = 0.05
_MOST_COLUMNS = 6


def scoreboard_lines(board: Scoreboard) -> Iterator[str]:
    """A row a system; with many measures, a row a measure."""
    baseline = board.systems[0].name
    differing = {
        (c.system, c.measure)
        for c in board.comparisons
        if c.baseline == baseline and c.p_value < SIGNIFICANCE
    }
    rows = [["", *board.measures]]
    for system in board.ranked():
        cells = (
            _cell(board, system, name) + " *"[(system.name, name) in differing] for name in board.measures
        )
        rows.append([system.name, *cells])
    if len(board.measures) > _MOST_COLUMNS:
        rows = [list(column) for column in zip(*rows, strict=True)]
    yield from _table([[f"{heading} " for heading in rows[0]], *rows[1:]])
    yield ""
    terms = f", {counted(board.required_terms, 'required term')}" if board.required_terms else ""
    yield f"{counted(len(board.segments), 'segment')}{terms}."
    if board.resamples:
        yield f"± is half the 95% interval of {counted(board.resamples, 'resample')} (seed {board.seed})."
    if board.comparisons:
        yield printable(f"* differs from {baseline} at p < {SIGNIFICANCE} by paired bootstrap.")
    yield from map(printable, board.notes)
    shown = list(board.signatures.items())
    if len(shown) <= _MOST_COLUMNS:
        yield from (printable(f"{name}: {signature}") for name, signature in shown)
    else:
        yield "--report FILE.json gives each measure's signature."


def profile_lines(profiles: Profiles) -> Iterator[str]:
    yield from _table([list(map(_figure, row)) for row in profiles.rows()])
    yield from map(printable, profiles.notes)


def _cell(board: Scoreboard, system: SystemScores, name: str) -> str:
    measure, score = board.measures[name], system.scores[name]
    decimals = 1 if measure.scale > 1 else 3 if measure.kind != "count" else int(not score.is_integer())
    if name not in system.intervals:
        return f"{score:.{decimals}f}"
    low, high = system.intervals[name]
    return f"{score:.{decimals}f} ±{(high - low) / 2:.{decimals}f}"


def _figure(cell: Cell) -> str:
    if isinstance(cell, int | float):
        return f"{cell:,}" if isinstance(cell, int) else f"{cell:.2f}"
    return cell or ""


def _table(rows: Iterable[Sequence[str]]) -> Iterator[str]:

    shown = [list(map(printable, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*shown, strict=True)]
    for label, *cells in shown:
        padded = (
            " " * (width - cell_len(cell)) + cell for cell, width in zip(cells, widths[1:], strict=True)
        )
        yield "  ".join([label + " " * (widths[0] - cell_len(label)), *padded]).rstrip()
