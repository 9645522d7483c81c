"""From the scores of a whole document to its assessments: repeats, dismissals, flags and notes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from mtqa_plugin.engine.dismissals import EVERYTHING, Dismissals, silences_guess
from mtqa_plugin.engine.flagging import Budget, BudgetItem, over_threshold
from mtqa_plugin.engine.scorer import Score, Scorer
from mtqa_plugin.engine.settings import NO_MODEL, Settings
from mtqa_plugin.engine.slips import Slips
from mtqa_plugin.segment import (
    CATEGORIES,
    OUTCOMES,
    Assessment,
    Finding,
    Probability,
    Segment,
    Suspect,
    per_word,
)
from mtqa_plugin.wording import Wording
from mtqa_plugin.wording.note import LIKELY_FROM, Guess, urgency, write_note


class Candidate(NamedTuple):
    """A scored segment with the findings that remain after dismissals."""

    segment: Segment
    score: Score
    findings: list[Finding]
    dismissed: int
    open_to_guess: bool  # Whether the model may flag it: it is neither confirmed nor dismissed.

    @property
    def is_faulty(self) -> bool:
        return bool(self.findings) and not all(finding.folded for finding in self.findings)

    def budget_item(self) -> BudgetItem:
        risk = per_word(self.score.probabilities[0][0], self.score.words)
        language = self.segment.target_language
        return BudgetItem(language, self.score.words, risk, self.is_faulty, self.open_to_guess)


@dataclass
class Assessing:
    """Turns one document's scores into assessments, and counts the findings that were dismissed."""

    settings: Settings
    scorer: Scorer
    wording: Wording
    dismissals: Dismissals
    slips: Slips
    dismissed: int = 0

    def assess(
        self, scores: Iterable[tuple[Segment, Score]], repeats: Iterable[tuple[int, Finding]]
    ) -> Iterator[Assessment]:
        """With a budget, `scores` and `repeats` are read twice."""
        budget = None
        if self.settings.budget is not None:
            scored = (each for each in self._candidates(scores, repeats) if each.score.probabilities)
            budget = Budget(float(self.settings.budget), map(Candidate.budget_item, scored))
        for candidate in self._candidates(scores, repeats):
            self.dismissed += candidate.dismissed
            yield self._assessment(candidate, budget)

    def _candidates(
        self, scores: Iterable[tuple[Segment, Score]], repeats: Iterable[tuple[int, Finding]]
    ) -> Iterator[Candidate]:
        noted: set[object] = set()
        remaining = iter(repeats)
        repeat = next(remaining, None)
        for index, (segment, score) in enumerate(scores):
            found = list(score.findings)
            while repeat and repeat[0] == index:
                found.append(repeat[1])
                repeat = next(remaining, None)
            kinds = self.dismissals.kinds_for(segment)
            kept = [] if EVERYTHING in kinds else [finding for finding in found if finding.kind not in kinds]
            kept = kept and list(self.slips.folded(kept, noted))
            settled = segment.state == "confirmed" and not self.settings.guess_confirmed
            open_to_guess = not (settled or silences_guess(kinds))
            yield Candidate(segment, score, kept, len(found) - len(kept), open_to_guess)

    def _assessment(self, candidate: Candidate, budget: Budget | None) -> Assessment:
        segment, score = candidate.segment, candidate.score
        findings = tuple(sorted(map(self._worded, candidate.findings), key=urgency))
        if not score.probabilities:
            note = write_note(segment, findings, None, self.wording) if candidate.is_faulty else ""
            name = "" if segment.skip else NO_MODEL
            return Assessment(segment, {}, (), findings, candidate.is_faulty, note, score.words, name)
        model = self.scorer.route_for(segment).model
        probabilities = {
            outcome: Probability(*values)
            for outcome, values in zip(OUTCOMES, score.probabilities, strict=True)
            if outcome in model.equations
        }
        if budget:
            doubted = budget.admits(candidate.budget_item())
        else:
            over = over_threshold(score, self.settings.threshold)  # type: ignore[arg-type]
            doubted = candidate.open_to_guess and bool(over)
        named = named_categories(probabilities, score.suspects) if doubted else ()
        guess = Guess(probabilities["any"].mean, named, score.suspects) if doubted else None
        flagged = doubted or candidate.is_faulty
        return Assessment(
            segment,
            probabilities,
            score.suspects if doubted else (),
            findings,
            flagged,
            write_note(segment, findings, guess, self.wording) if flagged else "",
            score.words,
            model.name,
            named,
        )

    def _worded(self, finding: Finding) -> Finding:
        """With its message, and the severity that the user has set for its kind."""
        severity = self.settings.severity.get(finding.kind, finding.severity)  # type: ignore[attr-defined]
        return replace(finding, message=self.wording.message(finding), severity=severity)


def named_categories(
    probabilities: Mapping[str, Probability], suspects: Sequence[Suspect]
) -> tuple[str, ...]:
    """The categories of the suspect words, the worst word's first; else one that is likely; else "any"."""
    of_words = [each.category for each in sorted(suspects, key=lambda each: -each.probability)]
    likely = [
        name for name in CATEGORIES if name in probabilities and probabilities[name].mean >= LIKELY_FROM
    ]
    likeliest = max(likely, key=lambda name: probabilities[name].mean, default="any")
    return tuple(dict.fromkeys(of_words or [likeliest]))
