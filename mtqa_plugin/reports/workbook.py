"""The XLSX report: totals and risk bands to quote from, then the segments."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from mtqa_plugin.guard import write_output
from mtqa_plugin.language.words import count_words
from mtqa_plugin.reports.labels import OUTCOME_LABELS, breakdown, caveats
from mtqa_plugin.reports.results import FileResult, LanguagePair, RunResult, Tally, pair_of, risk
from mtqa_plugin.reports.segment_table import PLACE_COLUMNS, segment_rows
from mtqa_plugin.segment import OUTCOMES
from mtqa_plugin.tables.delimited import Cell
from mtqa_plugin.tables.workbook import write_workbook

BAND_WIDTH = 20
BAND_STARTS = range(100 - BAND_WIDTH, -1, -BAND_WIDTH)
COUNT_COLUMNS = ("Segments", "Target words", "Flagged segments", "Flagged words", "Findings")
EXPECTED_MEANING = (
    "Expected errors are summed probabilities: the number of segments expected to have an error."
)

Rows = Iterator[Sequence[Cell]]


def write(path: Path, run: RunResult) -> None:
    sheets = {
        "Summary": summary_rows(run),
        "Risk bands": band_rows(run),
        "Segments": segment_rows(run),
        "About": (("About this report",), *((line,) for line in (EXPECTED_MEANING, *caveats(run)))),
    }
    with write_output(path) as out:
        write_workbook(out, sheets)


def counts(tally: Tally) -> Sequence[Cell]:
    return tally.scored, tally.words, tally.flagged, tally.flagged_words, tally.findings.total()


def summary_rows(run: RunResult) -> Rows:
    categories = (f"Expected: {OUTCOME_LABELS[outcome].lower()}" for outcome in OUTCOMES[1:])
    yield *PLACE_COLUMNS, *COUNT_COLUMNS, "Expected errors", *categories, "Skipped"
    rows = [(str(path), pair, tally) for path, pair, tally in run.parts]
    if len(rows) > 1:
        rows.append(("Total", ("", ""), run.tally))
    for name, pair, tally in rows:
        expected = (round(tally.expected[each], 1) if each in tally.expected else None for each in OUTCOMES)
        yield name, *pair, *counts(tally), *expected, breakdown(tally.skipped)


def band_rows(run: RunResult) -> Rows:
    yield *PLACE_COLUMNS, "Risk band", "Source words", *COUNT_COLUMNS, "Expected errors"
    for file in run.files:
        tallies, source_words = tally_bands(file)
        for pair in file.tallies if file.tally.expected else ():
            for start in BAND_STARTS:
                tally = tallies[pair, start]
                label = f"{start} to {start + BAND_WIDTH}%"
                expected = round(tally.expected.get("any", 0.0), 1)
                yield str(file.path), *pair, label, source_words[pair, start], *counts(tally), expected


def tally_bands(file: FileResult) -> tuple[dict[tuple[LanguagePair, int], Tally], Counter]:
    tallies: dict[tuple[LanguagePair, int], Tally] = defaultdict(Tally)
    source_words: Counter[tuple[LanguagePair, int]] = Counter()
    for assessment in file.assessments:
        segment = assessment.segment
        if not segment.skip:
            # Banded by the whole percentage that the segment's own row shows.
            shown = min(round(100 * risk(assessment)), 99)
            band = pair_of(segment), shown - shown % BAND_WIDTH
            tallies[band].add(assessment)
            source_words[band] += count_words(segment.source)
    return tallies, source_words
