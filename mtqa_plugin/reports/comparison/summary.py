"""What the terminal shows of a comparison."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Column, Table

from mtqa_plugin.reports.comparison import wording
from mtqa_plugin.reports.comparison.results import Comparison
from mtqa_plugin.reports.summary import plain
from mtqa_plugin.tables.delimited import Cell


def print_comparison(comparison: Comparison, console: Console) -> None:
    totals = comparison.totals
    for line in wording.headline(totals):
        console.print(plain(line, "bold"), soft_wrap=True)
    console.print("", _table(wording.BAND_COLUMNS, wording.band_rows(totals)), "")
    if totals.edits:
        columns = wording.KIND_COLUMNS if totals.has_flags else wording.KIND_COLUMNS[:-1]
        console.print(_table(columns, wording.kind_rows(totals)), "")
    written = ", ".join(map(str, comparison.reports))
    last = (
        f"Wrote {written}." if written else "To see each change, give --report changes.html or changes.xlsx."
    )
    for line in (*wording.on_flags(totals), *wording.cautions(comparison), last):
        console.print(plain(line), soft_wrap=True)


def _table(heads: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Table:
    table = Table(heads[0], *(Column(head, justify="right") for head in heads[1:]), box=None, pad_edge=False)
    for name, *figures in rows:
        table.add_row(str(name), *(f"{figure:,}" for figure in figures if figure is not None))
    return table
