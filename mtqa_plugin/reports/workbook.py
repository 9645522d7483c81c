"""The XLSX report: totals and bands to quote from, then the segments."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mtqa_plugin.guard import write_output
from mtqa_plugin.reports.labels import OUTCOME_LABELS, breakdown, caveats
from mtqa_plugin.reports.quote import BANDS, EXACT, REPEATED, Quote
from mtqa_plugin.reports.results import RunResult, has_result, pair_of
from mtqa_plugin.reports.segment_table import COLUMNS, PLACE_COLUMNS, cells
from mtqa_plugin.segment import OUTCOMES
from mtqa_plugin.tables.delimited import Cell
from mtqa_plugin.tables.workbook import write_workbook

COUNT_COLUMNS = ("Segments", "Target words", "Flagged segments", "Flagged words", "Findings")
ABOUT = (
    "Expected errors are summed probabilities: the number of segments expected to have an error.",
    "A repetition is a source that came earlier in this job, in any file. Its first occurrence is not one.",
    "Source words to pay leave out repetitions and 100% memory matches.",
    "Each risk band holds about a fifth of a language pair's new source words, by risk per word. "
    "To compare two jobs, use the expected errors per 100 words and not the band's name.",
)

Rows = Iterator[Sequence[Cell]]


def write(path: Path, run: RunResult) -> None:
    quote = Quote(run)
    sheets = {
        "Summary": summary_rows(run, quote),
        "Risk bands": band_rows(quote),
        "Segments": segment_rows(quote),
        "About": (("About this report",), *((line,) for line in (*ABOUT, *caveats(run)))),
    }
    with write_output(path) as out:
        write_workbook(out, sheets)


def summary_rows(run: RunResult, quote: Quote) -> Rows:
    categories = (f"Expected: {OUTCOME_LABELS[outcome].lower()}" for outcome in OUTCOMES[1:])
    source_columns = "Source words", "Source words to pay"
    yield *PLACE_COLUMNS, *source_columns, *COUNT_COLUMNS, "Expected errors", *categories, "Skipped"
    rows = [(str(path), pair, tally, [quote.counts.get((path, pair), {})]) for path, pair, tally in run.parts]
    if len(rows) > 1:
        rows.append(("Total", ("", ""), run.tally, list(quote.counts.values())))
    for name, pair, tally, parts in rows:
        words = [(band, count.source_words) for part in parts for band, count in part.items()]
        source = sum(n for _, n in words), sum(n for band, n in words if band not in (EXACT, REPEATED))
        counts = tally.scored, tally.words, tally.flagged, tally.flagged_words, tally.findings.total()
        expected = (round(tally.expected[each], 1) if each in tally.expected else None for each in OUTCOMES)
        yield name, *pair, *source, *counts, *expected, breakdown(tally.skipped)


def band_rows(quote: Quote) -> Rows:
    """No row is a total, so that a column can be summed; a filter on the file or the band gives the rest."""
    rates = "Expected errors per 100 words", "Band starts at (per 100 words)"
    yield *PLACE_COLUMNS, "Risk band", "Source words", *COUNT_COLUMNS, "Expected errors", *rates
    for (path, pair), counts in quote.counts.items():
        for band in filter(counts.__contains__, BANDS):
            count, floor = counts[band], quote.floor(pair, band)
            rate = round(100 * count.expected / max(count.target_words, 1), 1)
            yield (
                *(str(path), *pair, band, count.source_words, count.segments, count.target_words),
                *(count.flagged, count.flagged_words, count.findings),
                *((round(count.expected, 1), rate) if count.expected else (None, None)),
                None if floor is None else round(100 * floor, 3),
            )


def segment_rows(quote: Quote) -> Rows:
    yield *COLUMNS, "Risk band"
    for path, assessment, band in quote.banded():
        if band or has_result(assessment):
            yield str(path), *pair_of(assessment.segment), *cells(assessment), band
