"""The Markdown report, short enough for a comment on a pull request."""

import heapq
import re
from collections.abc import Iterator
from pathlib import Path

from mtqa_plugin.limits import shorten
from mtqa_plugin.reports.labels import (
    READING_COLUMNS,
    breakdown,
    caveats,
    headline,
    note_or_messages,
    pair_label,
    percent,
    reading_counts,
)
from mtqa_plugin.reports.output import printable, write_text
from mtqa_plugin.reports.results import RunResult, needs_attention, risk, urgency, worst_severity

# Together these keep the report under GitHub's 65,536 characters a comment.
FILES_SHOWN = 30
SEGMENTS_SHOWN = 30
CAVEATS_SHOWN = 20
TEXT_SHOWN = 250


def write(path: Path, run: RunResult) -> None:
    write_text(path, (f"{line}\n" for line in lines(run)))


def code(text: object) -> str:
    """Users' text as a code span, the one place where it can be no markup, link or @mention."""
    line = re.sub("`{3,}", "``", printable(shorten(str(text), TEXT_SHOWN)))
    return f"``` {line} ```" if "`" in line else f"`{line or ' '}`"


def lines(run: RunResult) -> Iterator[str]:
    tally = run.tally
    yield from ("## Translation check", "", f"**{headline(tally)}.**", "")
    yield f"- Findings: {breakdown(tally.findings) or 'none'}"
    if tally.skipped:
        yield f"- Skipped: {breakdown(tally.skipped)}"
    if run.failures:
        yield f"- **Files that could not be checked: {len(run.failures):,}**"
    yield from (f"- {code(caveat)}" for caveat in caveats(run)[:CAVEATS_SHOWN])
    yield from file_table(run)
    yield from segment_list(run)


def file_table(run: RunResult) -> Iterator[str]:
    if not run.parts:
        return
    yield from ("", f"| File | Languages | {' | '.join(READING_COLUMNS)} |", "|-|-|-:|-:|-:|-:|")
    for path, pair, tally in run.parts[:FILES_SHOWN]:
        names = (code(name).replace("|", "\\|") for name in (path, pair_label(pair)))
        yield f"| {' | '.join((*names, *reading_counts(tally)))} |"
    yield from remainder(len(run.parts) - FILES_SHOWN)


def segment_list(run: RunResult) -> Iterator[str]:
    candidates = ((file, each) for file in run.files for each in file.assessments if needs_attention(each))
    if urgent := heapq.nlargest(SEGMENTS_SHOWN, candidates, key=lambda candidate: urgency(candidate[1])):
        yield from ("", "### Read these first", "")
    for file, assessment in urgent:
        segment = assessment.segment
        label = worst_severity(assessment) or f"{percent(risk(assessment))} risk"
        place = file.place_of(segment)
        note = code(note_or_messages(assessment))
        yield f"- **{label}** in {code(place)}, segment {code(segment.id)}: {note}"
        yield f"  - Source: {code(segment.source)}"
        yield f"  - Target: {code(segment.target)}"
    yield from remainder(run.tally.needing_attention - SEGMENTS_SHOWN)


def remainder(count: int) -> Iterator[str]:
    if count > 0:
        yield from ("", f"... and {count:,} more; `--report review.html` lists all.")
