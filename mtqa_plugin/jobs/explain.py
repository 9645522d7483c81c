"""Why a segment got its probabilities: what each predictor added to the log-odds."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import numpy as np

from mtqa_plugin.engine.checker import Checker
from mtqa_plugin.engine.dismissals import silences_guess
from mtqa_plugin.engine.scorer import LoadedModel
from mtqa_plugin.engine.settings import Settings, StrPath
from mtqa_plugin.engine.spacing import spaced
from mtqa_plugin.engine.store import Store
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.jobs.dismissals import read_dismissals
from mtqa_plugin.jobs.plan import Job
from mtqa_plugin.jobs.reading import JobReader
from mtqa_plugin.measures.measurer import describe
from mtqa_plugin.model.model import standardise
from mtqa_plugin.reports.explanation import Contribution, Explanation, OutcomeSum
from mtqa_plugin.segment import OUTCOMES, Assessment, Segment

MOST_EXPLAINED = 20


def explain(path: Path, id: str, settings: Settings, reference: StrPath | None = None) -> list[Explanation]:
    """Explain each segment with this id; files may repeat ids. `line:52` picks one by its line."""
    job = Job(path, None, Path(path.name))
    # A budget ranks a whole file, and says nothing of one segment.
    alone = settings.changed(threshold=settings.threshold, workers=1)
    with (
        Checker(alone) as checker,
        checker.assessor() as assessor,
        closing(JobReader(alone, assessor.scorer, [job], reference)) as reading,
    ):
        segments = reading.segments(job, reading.open(job)[1])
        matches = matching(segments, id, path)
        dismissals = read_dismissals(path)
        assessments, _ = assessor.assess(matches, dismissals, Store())
        return [
            Explanation(
                each,
                accounts(each, assessor.scorer.route_for(each.segment)) if each.probabilities else {},
                silences_guess(dismissals.kinds_for(each.segment)),
            )
            for each in assessments
        ]


def matching(segments: Iterable[Segment], id: str, path: Path) -> list[Segment]:
    matches: list[Segment] = []
    first_ids: list[str] = []
    for segment in segments:
        if id in (segment.id, f"line:{segment.line}"):
            matches.append(segment)
        if len(matches) > MOST_EXPLAINED:
            raise MtqaError(f'over {MOST_EXPLAINED} segments are "{id}"; give --target-lang or line:N', path)
        if len(first_ids) < 3:
            first_ids.append(f'"{segment.id}"')
    if not matches:
        examples = f"; the first ids are {', '.join(first_ids)}" if first_ids else ""
        raise MtqaError(f'there is no segment "{id}"{examples}', path)
    return matches


def accounts(assessment: Assessment, route: LoadedModel) -> dict[str, OutcomeSum]:
    model = route.model
    values = route.measurer.measure([spaced(assessment.segment).segment])[0].values
    contributions = model.contributions(values[np.newaxis])[0]
    deviations = standardise(values, model.inputs)
    result = {}
    for outcome, equation in model.equations.items():
        row = OUTCOMES.index(outcome)
        columns = zip(
            model.predictors, values.tolist(), deviations.tolist(), contributions[row].tolist(), strict=True
        )
        parts = [
            Contribution(name, describe(name), *numbers)
            for name, *numbers in columns
            if name in equation.predictors
        ]
        parts.sort(key=lambda part: -abs(part.log_odds))
        result[outcome] = OutcomeSum(float(model.intercepts[row]), parts, outcome in model.calibrated)
    return result
