"""What `mtqa explain` prints: where to look in a segment, and how the model reached its probabilities."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from rich.console import Console, RenderableType
from rich.table import Column, Table

from mtqa_plugin.model.model import logistic
from mtqa_plugin.reports.labels import OUTCOME_LABELS, chance, counted, pair_label
from mtqa_plugin.reports.results import pair_of, risk
from mtqa_plugin.reports.summary import plain
from mtqa_plugin.segment import Assessment

PARTS_SHOWN = 5


class Contribution(NamedTuple):
    predictor: str
    description: str
    value: float
    deviations: float  # Standard deviations from the mean of the model's training data.
    log_odds: float


class OutcomeSum(NamedTuple):
    """One outcome: the log-odds of an average segment, and each predictor's part, the largest first."""

    start: float
    parts: Sequence[Contribution]
    calibrated: bool


class Explanation(NamedTuple):
    assessment: Assessment
    accounts: Mapping[str, OutcomeSum]  # By outcome; empty for a segment that was not scored.
    guess_dismissed: bool = False


def print_explanation(explanation: Explanation, console: Console, every_part: bool = False) -> None:
    """Print the segment and its probabilities, then the predictors of any error or of every outcome."""
    assessment, accounts, _ = explanation
    for line in (*segment_lines(assessment), *verdict_lines(explanation)):
        console.print(line, soft_wrap=True)
    for outcome, account in accounts.items():
        if every_part or outcome == "any":
            console.print()
            console.print(plain(f"How the model got there: {OUTCOME_LABELS[outcome].lower()}", "dim"))
            console.print(steps(account, every_part))
    console.print()


def verdict_lines(explanation: Explanation) -> Iterator[RenderableType]:
    assessment, accounts, guess_dismissed = explanation
    if assessment.doubted:
        yield plain("The model doubts this segment: read it against the source.")
    elif accounts and guess_dismissed:
        yield plain("The model's guess on this segment was dismissed, so it flags nothing.")
    elif accounts and assessment.segment.state == "confirmed":
        yield plain("The model does not flag this segment; a confirmed one needs --guess-confirmed for that.")
    elif accounts:
        yield plain("The model does not flag this segment, which may still have an error.")
    for outcome in sorted(accounts, key=lambda outcome: -assessment.probabilities[outcome].mean):
        yield plain(
            probability_line(assessment, outcome, accounts[outcome]), "bold" if outcome == "any" else ""
        )


def segment_lines(assessment: Assessment) -> Iterator[RenderableType]:
    segment = assessment.segment
    place = filter(
        None, (pair_label(pair_of(segment)), segment.part, f"line {segment.line}" if segment.line else "")
    )
    yield plain(f"Segment {segment.id} ({', '.join(place)})", "bold")
    texts = {"Source": segment.source, "Target": segment.target, "Reference": segment.reference}
    yield from (plain(f"{label}: {text}") for label, text in texts.items() if text)
    yield plain(f"Not scored: {segment.skip}" if segment.skip else f"Model: {assessment.model}")
    for finding in assessment.findings:
        yield plain(f"Finding: {finding.message} ({finding.kind}, {finding.severity})", "red")
    for suspect in assessment.suspects:
        words, label = segment.target[suspect.start : suspect.end], OUTCOME_LABELS[suspect.category].lower()
        yield plain(
            f'Look at: "{words}" ({label}; {chance(suspect.probability)} likely to be wrong)', "yellow"
        )


def probability_line(assessment: Assessment, outcome: str, account: OutcomeSum) -> str:
    mean, low, high = assessment.probabilities[outcome]
    text = f"{OUTCOME_LABELS[outcome]}: {chance(mean)} (95% interval {chance(low)} to {chance(high)})"
    if not account.calibrated:
        text += "; untested as a percentage"
    categories = (each.mean for name, each in assessment.probabilities.items() if name != "any")
    if outcome == "any" and risk(assessment) in categories:
        text += "; raised to that of its likeliest category"
    return text


def steps(account: OutcomeSum, every_part: bool) -> Table:
    numbers = (Column(name, justify="right") for name in ("Odds", "So far"))
    table = Table(
        Column("What was measured", ratio=1), "Here", *numbers, box=None, header_style="dim", expand=True
    )
    listed = account.parts if every_part else account.parts[:PARTS_SHOWN]
    rows = [
        (
            part.description + (f" ({part.predictor} = {part.value:.3g})" if every_part else ""),
            level(part),
            part.log_odds,
        )
        for part in listed
    ]
    if rest := account.parts[len(listed) :]:
        rows.append(
            (f"{counted(len(rest), 'smaller part')} (see --all)", "", sum(part.log_odds for part in rest))
        )
    total = account.start
    table.add_row("an average segment of the model's training data", "", "", as_percent(total))
    for description, here, log_odds in rows:
        total += log_odds
        factor = plain(f"x {np.exp(log_odds):.2f}", "red" if log_odds > 0 else "green")
        table.add_row(plain(description), here, factor, as_percent(total))
    return table


def level(part: Contribution) -> str:
    """A value as "usual", "high" and so on, since logarithms and cosines tell a translator nothing."""
    if part.value == 0 and part.deviations < 0:
        return "none"
    side = "high" if part.deviations > 0 else "low"
    size = abs(part.deviations)
    return "usual" if size < 0.25 else f"a bit {side}" if size < 1 else side if size < 2 else f"very {side}"


def as_percent(log_odds: float) -> str:
    return chance(float(logistic(np.array(log_odds))))
