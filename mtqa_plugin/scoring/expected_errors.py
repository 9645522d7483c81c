"""How many segments of each system a model expects to have an error, by category."""

from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np

from mtqa_plugin.engine.measuring import Measuring
from mtqa_plugin.engine.progress import Advance
from mtqa_plugin.engine.scorer import Scorer
from mtqa_plugin.engine.settings import Settings
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.jobs.notices import untested_pairs
from mtqa_plugin.measures.reference.corpus import sums
from mtqa_plugin.measures.reference.table import Measure
from mtqa_plugin.reports.labels import OUTCOME_LABELS
from mtqa_plugin.scoring.counting import Counted
from mtqa_plugin.scoring.lining_up import LinedUpSegment
from mtqa_plugin.segment import OUTCOMES, Segment

NAMES = {outcome: f"expected-{outcome}" for outcome in OUTCOMES}
_OMISSION = [float(outcome in ("any", "major", "lexical")) for outcome in OUTCOMES]


class Expected(NamedTuple):
    measures: dict[str, Measure]
    counted: Counted
    notes: list[str]


def expect_errors(
    rows: Sequence[LinedUpSegment], languages: tuple[str, str], settings: Settings, advance: Advance
) -> Expected:
    """A segment that a system left empty is an omission; one without a source has no error."""
    scorer = Scorer(Settings(model=settings.model or "reference", encoder=settings.encoder))
    if not scorer.chosen:
        raise MtqaError("expected errors need a model; leave out --model none")
    model = scorer.chosen.model
    statistics = np.zeros((len(rows[0].hypotheses), len(rows), len(OUTCOMES)))
    segments = {}
    for place, row in enumerate(rows):
        reference = next((unit.text for unit in row.references if unit.text.strip()), None)
        for system, unit in enumerate(row.hypotheses if row.source and row.source.strip() else ()):
            if unit.text.strip():
                segments[system, place] = Segment(
                    row.source or "", unit.text, *languages, reference=reference
                )
            else:
                statistics[system, place] = _OMISSION
    with closing(Measuring(scorer, settings.cache, settings.workers)) as measuring:
        for (_, score), at in zip(measuring.stream(segments.values(), advance), segments, strict=True):
            statistics[at] = [mean for mean, _, _ in score.probabilities]

    signature = f"model:{model.name}".replace("{", "{{").replace("}", "}}")
    measures = {
        NAMES[o]: Measure(
            f"segments expected to have: {OUTCOME_LABELS[o].lower()}", "count", False, signature, 1
        )
        for o in model.outcomes
    }
    kept = statistics[:, :, [OUTCOMES.index(outcome) for outcome in model.outcomes]]
    notes = list(untested_pairs([(model, languages)]))
    if doubtful := [NAMES[outcome] for outcome in model.outcomes if outcome not in model.calibrated]:
        notes.append(f"These compare systems, but were not tested as counts: {', '.join(doubtful)}.")
    return Expected(measures, Counted(kept, sums(list(measures))), notes)


def require_inputs(rows: Sequence[LinedUpSegment], languages: tuple[str, str]) -> None:
    if rows[0].source is None:
        raise MtqaError("expected errors need the source text; give --source")
    if not all(languages):
        raise MtqaError("expected errors need both languages; give --source-lang and --target-lang")
