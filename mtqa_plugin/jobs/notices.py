"""The summary's sentences on how a run was set up, and on what it did not check."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mtqa_plugin.checks.registry import kinds_named
from mtqa_plugin.engine.fingerprint import text_code
from mtqa_plugin.engine.scorer import Scorer
from mtqa_plugin.engine.settings import Settings
from mtqa_plugin.errors import Caution
from mtqa_plugin.jobs.gate import Gate
from mtqa_plugin.language.codes import LanguagePair, primary
from mtqa_plugin.limits import listing
from mtqa_plugin.reports.labels import OUTCOME_LABELS
from mtqa_plugin.segment import OUTCOMES, Segment

if TYPE_CHECKING:
    from mtqa_plugin.model import Model


@dataclass
class Notices:
    settings: Settings
    scorer: Scorer
    scored: Counter[tuple[Model | None, LanguagePair]] = field(default_factory=Counter)
    with_reference: int = 0
    confirmed: int = 0
    bare_dismissals: list[Segment] = field(default_factory=list)

    def count(self, segment: Segment) -> None:
        if not segment.skip:
            pair = segment.source_language, segment.target_language
            self.scored[self.scorer.route_for(segment).model if self.scorer.has_model else None, pair] += 1
            self.with_reference += bool(segment.reference)
            self.confirmed += segment.state == "confirmed"

    def uncalibrated(self) -> list[str]:
        return [
            o
            for o in OUTCOMES
            if any(model and o in model.outcomes and o not in model.calibrated for model, _ in self.scored)
        ]

    def sentences(self, reference_given: bool) -> Iterator[str]:
        if self.settings.files:
            yield f"Settings: {', '.join(map(str, self.settings.files))}"
        yield from self.scorer.termbases.describe(list(dict.fromkeys(pair for _, pair in self.scored)))
        yield from self.scorer.checks.describe(list(dict.fromkeys(pair[1] for _, pair in self.scored)))
        if not self.scorer.has_model:
            yield Caution("Only terms and rules were checked; no model judged the meaning or the grammar.")
        if reference_given or (self.with_reference and self.scorer.has_model):
            yield self._on_references()
        if self.confirmed and self.scorer.has_model and not self.settings.guess_confirmed:
            yield f"Confirmed: {self.confirmed:,}, flagged for findings only (see --guess-confirmed)"
        yield from self._flag_rules()
        yield from untested_pairs(self.scored)
        for segment in self.bare_dismissals[:3]:
            yield (
                f"Segment {segment.id}: to dismiss its note, the comment needs the note's code: "
                f'"ignore #{text_code(segment)}".'
            )

    def _flag_rules(self) -> Iterator[str]:
        """The threshold or budget that decided the model's flags."""
        models = dict.fromkeys(model for model, _ in self.scored if model)
        for rule in dict.fromkeys(map(self._flag_rule, models)):
            yield f"Flagged: findings, and {rule}."

    def _flag_rule(self, model: Model) -> str:
        if self.settings.budget is not None:
            return f"the most risk per word, up to {self.settings.budget:.0%} of the words"
        given: Any = self.settings.threshold or {}
        limits = ({"any": model.threshold} if model.threshold else {}) | given
        rules = [
            f"a risk of {100 * limit:g}% or more ({OUTCOME_LABELS[outcome].lower()})"
            for outcome, limit in limits.items()
        ]
        own = [] if "any" in limits else [f"a risk over the thresholds in the model {model.name}"]
        return " or ".join(rules + own)

    def _on_references(self) -> str:
        sentence = f"References: {self.with_reference:,} of {self.scored.total():,} segments have one"
        chosen = self.scorer.chosen
        if not self.scorer.has_model:
            return f"{sentence}, but only a model would use them."
        if chosen and not chosen.measurer.needs_reference:
            return f"{sentence}, but the model {chosen.model.name} does not use them."
        return f"{sentence}."


def idle_gate(gate: Gate, scorer: Scorer, settings: Settings) -> Iterator[str]:
    """Names the kinds that a gate asks for, but that this run cannot find."""
    causes = {"that check is switched off": scorer.checks.disabled}
    if not scorer.termbases:
        causes["there is no termbase"] = kinds_named(["terms"])
    for name in ("memory", "checklist"):
        if not settings.check_options.get(name):
            causes[f"there is no --{name}"] = kinds_named([name])
    if not scorer.has_model or (scorer.chosen and not scorer.chosen.measurer.needs_encoder):
        causes["it takes a model with an encoder"] = kinds_named(["not-a-translation"])
    for cause, idle in causes.items():
        if kinds := sorted(gate.kinds & idle):
            yield Caution(f"--fail-on cannot trip on {', '.join(kinds)}: {cause}.")


def passed_over(paths: Sequence[Path]) -> str:
    """Names the files of a folder that are in a format of ours but did not look like jobs."""
    advice = "A scan takes no plain text and no table without a header; name such a file to check it."
    return Caution(f"Passed over: {listing(list(map(str, paths)))}. {advice}") if paths else ""


def untested_pairs(scored: Iterable[tuple[Model | None, LanguagePair]]) -> Iterator[str]:
    named = ((model, "-".join(primary(code) or "?" for code in pair)) for model, pair in scored)
    if pairs := sorted({pair for model, pair in named if model and pair not in model.languages}):
        yield Caution(
            f"The model is untested on {', '.join(pairs)}: trust its ranking more than its percentages."
        )
