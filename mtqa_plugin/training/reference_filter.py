"""The paper's steps 7 and 8: drop redundant metrics, then unreliable ones, each kind of metric apart.

Of two redundant metrics, the one with more ties goes. Predictors that need no reference are not tested by
default: they are meant to be independent, and would fail for that reason.
"""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from mtqa_plugin.measures.reference.table import MEASURES
from mtqa_plugin.reports.statistics.figures import Screening, failed_indicators
from mtqa_plugin.reports.statistics.tables import FigureTable
from mtqa_plugin.training import redundancy, reliability

SCALES = ("accuracy", "error-rate")
REDUNDANT_GAMMA = 0.99
UNLIKE_UNITS = 40  # As the spreads of a score from 0 to 100 and one from 0 to 1.
_ERROR_RATE_NAME = re.compile(r"(?<![a-z])(h?ter|wer|per|cer|cder|wil|character|errors?)(?![a-z])")
_RUNS_AGAINST = -0.2  # A correlation that is too far below zero for a merely poor metric.


def scales_of(values: np.ndarray, names: Sequence[str]) -> dict[str, str]:
    """Each metric's scale: by the table of measures, else by its name, else by the way it runs."""
    scales = {}
    for name in names:
        if measure := MEASURES.get(name.casefold()):
            scales[name] = str(measure.kind)
        else:
            scales[name] = "error-rate" if _ERROR_RATE_NAME.search(name.casefold()) else "accuracy"
    spread = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), np.inf)
    upward = (values - values.mean(axis=0)) / spread * [1 if scales[n] == "accuracy" else -1 for n in names]
    for name, column in zip(names, upward.T, strict=True):
        others = upward.sum(axis=1) - column
        if name.casefold() not in MEASURES and (column * others).mean() < _RUNS_AGAINST * others.std():
            scales[name] = SCALES[scales[name] == "accuracy"]
    return scales


def screen(
    values: np.ndarray, names: Sequence[str], scales: Mapping[str, str], gamma_limit: float = REDUNDANT_GAMMA
) -> Screening:
    """Test the columns that `scales` puts on one of SCALES, and leave the others alone."""
    result = Screening()
    for scale in SCALES:
        columns = {n: values[:, at].astype(float) for at, n in enumerate(names) if scales.get(n) == scale}
        result.dropped |= {name: "constant" for name, column in columns.items() if not np.ptp(column)}
        if len(kept := [name for name in columns if name not in result.dropped]) > 1:
            _drop_redundant(result, scale, kept, np.column_stack([columns[n] for n in kept]), gamma_limit)
        if len(kept := [name for name in kept if name not in result.dropped]) >= reliability.MIN_METRICS:
            _drop_unreliable(result, scale, kept, np.column_stack([columns[n] for n in kept]))
        elif columns:
            result.notes.append(f"{scale}: reliability needs {reliability.MIN_METRICS} distinct metrics")
    if result.scales:
        rows = [{"scale": scale} | summary._asdict() for scale, (summary, _) in result.scales.items()]
        result.tables.insert(0, FigureTable("scales", "Reliability of each scale", "", rows))
    return result


def reliable_predictors(values: np.ndarray, names: Sequence[str]) -> list[str]:
    """`names` without the reference metrics that are redundant or unreliable."""
    dropped = screen(values, names, {name: MEASURES[name].kind for name in names if name in MEASURES}).dropped
    return [name for name in names if name not in dropped]


def _drop_redundant(
    result: Screening, scale: str, names: list[str], scores: np.ndarray, limit: float
) -> None:
    gamma = redundancy.gammas(scores)
    rows = [{"": name} | dict(zip(names, row, strict=True)) for name, row in zip(names, gamma, strict=True)]
    explanation = f"Of two metrics whose gamma reaches {limit}, the one with fewer ties stays."
    result.tables.append(
        FigureTable(f"gamma-{scale}", f"Goodman-Kruskal gamma, {scale} metrics", explanation, rows)
    )
    for column, twin in redundancy.redundant(scores, gamma, limit).items():
        result.dropped[names[column]] = f"redundant beside {names[twin]} (gamma {gamma[column, twin]:.3f})"


def _drop_unreliable(result: Screening, scale: str, names: list[str], scores: np.ndarray) -> None:
    summary, items = result.scales[scale] = reliability.analyse(scores, names)
    unreliable = [item.metric for item in items if reliability.is_unreliable(item, summary)]
    spreads = scores.std(axis=0)
    if spreads.max() > UNLIKE_UNITS * spreads.min():
        widest, narrowest = names[spreads.argmax()], names[spreads.argmin()]
        result.notes.append(f"{widest} and {narrowest} seem to be in different units, which lowers alpha")
    result.dropped |= dict.fromkeys(unreliable, "unreliable on all four indicators")
    rows = [
        item._asdict()
        | {
            "fails": ", ".join(failed_indicators(item, summary)),
            "dropped": "yes" if item.metric in unreliable else "",
        }
        for item in items
    ]
    result.tables += [
        FigureTable(
            f"reliability-{scale}",
            f"Reliability of the {scale} metrics",
            "A metric is dropped when it fails on correlation, R², alpha and entropy alike.",
            rows,
        ),
        FigureTable(
            f"mauchly-{scale}",
            f"Mauchly's test, {scale} metrics",
            "A small p says that some metrics are closer to each other than to the rest.",
            [redundancy.mauchly(scores)._asdict()],
        ),
    ]
