"""The review page: one HTML file that holds its data, style and code, and asks the network for nothing."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256
from importlib.resources import files
from itertools import islice
from pathlib import Path
from string import Template
from typing import Any

from mtqa_plugin.checks.registry import condemns_segment
from mtqa_plugin.language.codes import script_of
from mtqa_plugin.reports.labels import OUTCOME_LABELS, breakdown, caveats, describe_kind, pair_label
from mtqa_plugin.reports.output import to_json, write_text
from mtqa_plugin.reports.results import RunResult, has_result, pair_of
from mtqa_plugin.segment import OUTCOMES, SEVERITIES, Assessment, Finding, Suspect

ASSETS = files(__package__) / "page"
STYLES = ("base.css", "overview.css", "segments.css")
SCRIPTS = ("data.js", "dom.js", "overview.js", "segment.js", "main.js")
DATA_PLACE = "<!-- data -->"
ROWS_A_BLOCK = 2000  # Browsers limit the length of one string.
RIGHT_TO_LEFT_SCRIPTS = {"Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"}


def write(path: Path, run: RunResult) -> None:
    write_text(path, pieces(run))


def pieces(run: RunResult) -> Iterator[str]:
    style, script = asset(*STYLES), asset(*SCRIPTS)
    policy = f"default-src 'none'; style-src {csp_hash(style)}; script-src {csp_hash(script)}"
    page = Template(asset("page.html")).substitute(style=style, script=script, policy=policy)
    before, after = page.split(DATA_PLACE)
    yield before
    # The page remembers ticked segments under this digest, so ticks never move to other text.
    digest = sha256()
    rows = segment_rows(run)
    while block := list(islice(rows, ROWS_A_BLOCK)):
        element = data_element('class="rows"', block)
        digest.update(element.encode(errors="replace"))
        yield element
    yield data_element('id="run"', {**run_facts(run), "digest": digest.hexdigest()[:16]})
    yield after


def asset(*names: str) -> str:
    return "\n".join((ASSETS / name).read_text(encoding="utf-8") for name in names)


def csp_hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def data_element(attribute: str, data: object) -> str:
    # With no "<" left, no text can end the element.
    text = to_json(data).replace("<", "\\u003c")
    return f'<script type="application/json" {attribute}>{text}</script>\n'


def run_facts(run: RunResult) -> dict[str, Any]:
    tally = run.tally
    return {
        "parts": [
            {
                "path": str(file.path),
                "name": file.path.name,
                "pair": pair_label(pair),
                "languages": pair,
                "directions": list(map(direction_of, pair)),
            }
            for file in run.files
            for pair in file.tallies
        ],
        "outcomes": [
            {"label": OUTCOME_LABELS[outcome], "calibrated": outcome not in run.uncalibrated}
            for outcome in OUTCOMES
        ],
        "kinds": {kind: describe_kind(kind) for kind in tally.findings},
        "severities": SEVERITIES,
        "skipped": breakdown(tally.skipped),
        "models": sorted(tally.models - {""}),
        "failures": len(run.failures),
        "caveats": caveats(run),
    }


def direction_of(language: str) -> str:
    # Left to the browser, an Arabic sentence that opens with a product name would run the wrong way.
    return "rtl" if language and script_of(language) in RIGHT_TO_LEFT_SCRIPTS else "auto"


def segment_rows(run: RunResult) -> Iterator[tuple[Any, ...]]:
    """Each segment as the list that data.js takes apart."""
    parts_before = 0
    for file in run.files:
        parts = {pair: index for index, pair in enumerate(file.tallies, parts_before)}
        parts_before += len(parts)
        for assessment in filter(has_result, file.assessments):
            yield parts[pair_of(assessment.segment)], *row_of(assessment)


def row_of(assessment: Assessment) -> tuple[Any, ...]:
    segment = assessment.segment
    if any(map(condemns_segment, assessment.findings)):
        # As in the note: guesses about text that must be translated afresh are noise.
        assessment = replace(assessment, doubted=(), suspects=())
    probabilities = map(assessment.probabilities.get, OUTCOMES)
    return (
        *(segment.id, segment.line, segment.source, segment.target),
        *(assessment.words, int(assessment.flagged), assessment.note),
        int(segment.state == "confirmed"),
        list(map(OUTCOMES.index, assessment.doubted)),
        [probability and [round(1000 * value) for value in probability] for probability in probabilities],
        [(*spans(each), OUTCOMES.index(each.category)) for each in assessment.suspects],
        [(*spans(each), each.kind, each.severity, each.message) for each in assessment.findings],
    )


def spans(mark: Finding | Suspect) -> tuple[int | None, ...]:
    return mark.source_start, mark.source_end, mark.start, mark.end
