"""Exact-match term accuracy and 1-TERm (Alam et al. 2021).

1-TERm is 100 less the mean segment TER in which substituting or inserting a reference word of a term costs
2, and any other edit 1. It can be negative, and a synonym costs too. Letter case matters to accuracy for
names and slang only.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from mtqa_plugin.measures.reference.corpus import Scores, error_rate, ratio
from mtqa_plugin.measures.reference.table import Measure
from mtqa_plugin.measures.reference.ter import count_edits
from mtqa_plugin.measures.reference.text import SplitText
from mtqa_plugin.scoring.lining_up import LinedUpSegment

TERM_COST = 2


def measures(types: Sequence[str]) -> dict[str, Measure]:
    """For all terms, then for the terms of each type."""
    table = {}
    for name in ("", *types):
        suffix, terms = (f":{name}", f"{name} terms") if name else ("", "terms")
        table[f"ema{suffix}"] = Measure(
            f"share of the required {terms} that are there",
            "accuracy",
            False,
            "terms:{terms}|lemmas:{lemmas}",
        )
        table[f"ema-surface{suffix}"] = Measure(
            f"share of the required {terms} that are there as listed",
            "accuracy",
            False,
            "terms:{terms}|lemmas:no",
        )
    settings = f"terms:{{terms}}|case:lc|tok:{{split}}|cost:{TERM_COST}"
    return table | {
        "1-term": Measure("one minus TER with double cost for terms", "accuracy", False, settings)
    }


def types_of(rows: Iterable[LinedUpSegment]) -> list[str]:
    counts = Counter(term.type for row in rows for term in row.terms)
    return [name for name, _ in counts.most_common() if name]


def _weights(reference: SplitText, spans: Sequence[tuple[int, int]]) -> list[int]:
    inside = {place for span in spans for place in range(*span)}
    weights, end = [], 0
    for piece in reference.pieces:
        start = max(reference.raw.find(piece, end), end)
        end = start + len(piece)
        weights.append(1 if inside.isdisjoint(range(start, end)) else TERM_COST)
    return weights


def statistics(
    row: LinedUpSegment, hypothesis: SplitText, references: Sequence[SplitText], types: Sequence[str]
) -> list[float]:
    """Columns: terms required, found in any form and found as listed (all, then by type); TERm; 1."""
    from mtqa_plugin.scoring.term_places import find_terms

    as_listed, in_any_form = find_terms(hypothesis.raw, row.terms, hypothesis.language)
    counts: list[float] = []
    for name in ("", *types):
        own = {index for index, term in enumerate(row.terms) if name in ("", term.type)}
        counts += (len(own), len(own & in_any_form.keys()), len(own & as_listed.keys()))
    edits = min(
        count_edits(hypothesis, reference, _weights(reference, spans) if spans else None)
        for reference, spans in zip(references, row.term_spans, strict=True)
    )
    length = sum(len(reference.pieces) for reference in references) / len(references)
    return [*counts, float(error_rate(np.array(edits), np.array(length))), 1]


def scores(rows: np.ndarray, types: Sequence[str]) -> Scores:
    """Accuracy is NaN where no term is required."""
    columns = [
        np.where(rows[:, start] > 0, ratio(rows[:, start + offset], rows[:, start]), np.nan)
        for start in range(0, 3 * (len(types) + 1), 3)
        for offset in (1, 2)
    ]
    return dict(zip(measures(types), [*columns, 1 - ratio(rows[:, -2], rows[:, -1])], strict=True))
