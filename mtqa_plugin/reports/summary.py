"""What the terminal shows at the end of a run. All text goes through `plain`, so none is read as markup."""

from collections.abc import Iterator

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from mtqa_plugin.formats import member_of
from mtqa_plugin.limits import shorten
from mtqa_plugin.reports.labels import (
    READING_COLUMNS,
    breakdown,
    chance,
    counted,
    headline,
    left_unflagged,
    note_or_messages,
    pair_label,
    reading_counts,
    remark_lines,
    slip_lines,
)
from mtqa_plugin.reports.output import printable
from mtqa_plugin.reports.results import RunResult, risk

ROWS_SHOWN = 15
TEXT_SHOWN = 200


def print_summary(run: RunResult, console: Console) -> None:
    if not run.files:
        return
    blocks = [count_lines(run), file_table(run), riskiest_lines(run), closing_lines(run)]
    for index, block in enumerate(filter(None, map(list, blocks))):
        if index:
            console.print()
        for item in block:
            # Lines are left for the terminal to wrap, so that a path can be copied in one piece.
            console.print(item, soft_wrap=isinstance(item, Text))


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def count_lines(run: RunResult) -> Iterator[Text]:
    tally, first = run.tally, run.files[0]
    subject = str(first.path) if len(run.files) == 1 else counted(len(run.files), "file")
    pairs = {pair for _, pair, _ in run.parts}
    if len(pairs) == 1:
        subject += f" ({pair_label(*pairs)})"
    yield plain(f"{subject}: {headline(tally)}", "bold")
    if tally.scored or tally.findings:
        is_judged = bool(tally.expected)
        nothing = "none" if is_judged else "none by the rules, which do not judge meaning"
        yield plain(f"Findings: {breakdown(tally.findings) or nothing}")
        yield from map(plain, slip_lines(run)[:ROWS_SHOWN])
    if tally.skipped:
        yield plain(f"Skipped: {breakdown(tally.skipped)}")
    if dismissed := sum(file.dismissed for file in run.files):
        yield plain(f"Dismissed: {dismissed:,}")
    if models := sorted(tally.models - {""}):
        yield plain(f"Model: {', '.join(models)}")
    remarks = remark_lines(run)
    yield from map(plain, remarks[:ROWS_SHOWN])
    if len(remarks) > ROWS_SHOWN:
        yield plain(f"... and {len(remarks) - ROWS_SHOWN:,} more on how files were read; a report lists all.")
    yield from map(plain, run.notices)
    if unread := left_unflagged(tally):
        yield plain(unread)
    if not tally.scored:
        yield plain("Nothing could be scored.", "yellow")


def file_table(run: RunResult) -> Iterator[Table | Text]:
    if len(run.parts) < 2:
        return
    numbers = (Column(name, justify="right") for name in READING_COLUMNS)
    table = Table(Column("File", overflow="fold"), "Languages", *numbers, box=None, pad_edge=False)
    for path, pair, tally in run.parts[:ROWS_SHOWN]:
        table.add_row(plain(str(path)), plain(pair_label(pair)), *reading_counts(tally))
    yield table
    if len(run.parts) > ROWS_SHOWN:
        yield plain(f"... and {len(run.parts) - ROWS_SHOWN:,} more; --report review.html lists all.")


def riskiest_lines(run: RunResult) -> Iterator[Text]:
    if not run.riskiest:
        return
    yield plain("Read these first", "bold") + plain(" (by the gravest finding, then by risk per word)", "dim")
    for file, assessment in run.riskiest:
        segment = assessment.segment
        name = file.path.name if len(run.files) > 1 else ""
        language = segment.target_language if len(file.tallies) > 1 else ""
        place = ", ".join(filter(None, (name, member_of(file.path, segment.part), language, segment.id)))
        label = chance(risk(assessment)) if assessment.probabilities else ""
        yield plain(f"{label:>4}  ", "bold red") + plain(place, "bold")
        for text, style in (
            (segment.source, "dim"),
            (segment.target, ""),
            (note_or_messages(assessment), "yellow"),
        ):
            if text:
                yield plain(f"      {shorten(text, TEXT_SHOWN)}", style)


def closing_lines(run: RunResult) -> Iterator[Text]:
    outputs = [file.output for file in run.files if file.output]
    if len(outputs) == 1:
        yield plain(f"Wrote {outputs[0]}", "green")
    elif outputs:
        shared = [folder for folder in outputs[0].parents if all(folder in each.parents for each in outputs)]
        yield plain(f"Wrote {len(outputs):,} files" + (f" under {shared[0]}" if shared else ""), "green")
    for report in run.reports:
        yield plain(f"Report: {report}", "green")
    if outputs:
        yield plain("Before you deliver, take the notes out again with `mtqa clean FILE --in-place`.")
    if run.failures:
        yield plain(f"{counted(len(run.failures), 'file')} could not be checked.", "red")
