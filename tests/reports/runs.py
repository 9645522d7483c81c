"""Results made up for tests, so that no model is needed."""

from pathlib import Path

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.reports.results import FileResult, RunResult
from mtqa_plugin.segment import OUTCOMES, Assessment, Finding, Probability, Segment, Suspect

AWKWARD = '=1+1 </script><b id="injected">[red]x[/red] \x1b[2J\x00 `a` ``` @team | [a](b) {0} ]]> & $style'
NUMBER = Finding("number", "major", "the source has 10, not 16", 5, 7, 9, 11)
FORBIDDEN = Finding("term-forbidden", "minor", '"klapku" is forbidden', 11, 17, 12, 17)
EMPTY = Finding("empty", "critical", "the translation is empty")


def scored(id, source="Open it.", target="Otvorte to.", risk=0.1, *, language="sk", line=None, **fields):
    means = {outcome: risk if outcome == "any" else risk / 4 for outcome in OUTCOMES}
    return Assessment(
        Segment(source, target, "en", language, id=id, line=line),
        {outcome: Probability(mean, mean * 0.9, min(mean * 1.1, 1)) for outcome, mean in means.items()},
        **{"flagged": bool(fields.get("findings")), "words": len(target.split()), "model": "toy", **fields},
    )


def skipped(id, why, **fields):
    return Assessment(Segment("Close it.", "", "en", "sk", id=id, skip=why), **fields)


def run_of(*assessments, path="job.xlf", **fields):
    return RunResult([FileResult(Path(path), assessments)], **fields)


def small_job():
    """Four scored segments of 2, 3, 3 and 4 words, and two skipped ones."""
    assessments = [
        scored("1", line=10),
        scored("2", "Pressure 10 bar", "Tlak 16 barov", 0.3, line=20, findings=(NUMBER,), note="check 16"),
        scored("3", "🔧 Close the valve", "🔧 Zatvorte klapku", 0.2, line=30, findings=(FORBIDDEN,)),
        scored(
            *("4", "The pump was sent.", "Čerpadlo už bol odoslaný.", 0.8),
            suspects=(Suspect(12, 24, "predication", 0.7), Suspect(None, None, "lexical", 0.4, 4, 8)),
            flagged=True,
            doubted=("predication",),
            note="Likely agreement error.",
            line=40,
        ),
        skipped("5", "locked"),
        skipped("6", "not-translated", findings=(EMPTY,), flagged=True),
    ]
    return RunResult(
        [FileResult(Path("in/my job.xlf"), assessments, Path("mtqa-out/my job.xlf"))],
        failures=[MtqaError("not well-formed", "bad.xlf", 3)],
        notices=["Termbase: 18 terms."],
        uncalibrated=["compound"],
    )


def awkward_job():
    finding = Finding("number", "major", AWKWARD)
    return run_of(
        scored(AWKWARD, AWKWARD, AWKWARD, 0.9, findings=(finding,), note=AWKWARD),
        path="[red]a|b<i>\udcff.xlf",
        notices=[AWKWARD],
        failures=[MtqaError(AWKWARD, "b.xlf")],
    )
