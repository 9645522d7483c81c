"""Judge the shipped models on text that none has learnt from."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import spearmanr

from bench.harness import read_rows
from bench.publishing import publish, table
from mtqa_plugin import check_segments
from mtqa_plugin.language.words import count_words, words
from mtqa_plugin.segment import CATEGORIES, OUTCOMES, Assessment, Segment
from mtqa_plugin.training.evaluation import evaluate
from mtqa_plugin.training.json_rows import row_of
from mtqa_plugin.training.labels import load_mapping
from mtqa_plugin.training.rows import LabelledSegment, error_counts, outcomes_of
from recipes.splits import split_of

PAIRS = Path(__file__).parents[1] / "recipes/data/slovak_pairs_test.tsv"
MODELS = ("default", "fast", "light")
OTHER_PROSE = ("cs", "pl", "ru", "de", "fr", "ja")
PROSE_SAMPLE = 6  # Every sixth sentence, outside Slovak.
TED_SAMPLE = 3
WORDS_READ = (20, 30, 40, 60)
MAPPING = load_mapping()
METHOD = """\
- A segment has an error if any rater marked one. AUC is the chance that such a segment outranks one without;
  its 95% interval resamples documents. A row with under 50 cases decides nothing.
- Only `reference` and `paper` see a reference. "Flagged" counts the model's flags, not findings.
- Calibration error is the mean gap between predicted and observed shares, in ten bins.
- The Slovak sets are model-labelled or model-written; no Slovak speaker has checked them."""


class Judged(NamedTuple):
    assessments: list[Assessment]
    labels: np.ndarray
    evaluation: Any


def machine_rows(*names: str, test_part: bool = False) -> list[LabelledSegment]:
    records = (record for name in names for record in read_rows(name) if not record["human"])
    return [row_of(record) for record in records if not test_part or split_of(record) == "test"]


def assess(segments: Sequence[Segment], model: str) -> list[Assessment]:
    return check_segments(segments, model=model)


def means(assessments: Sequence[Assessment]) -> np.ndarray:
    unknown = (np.nan,)
    return np.array([[each.probabilities.get(name, unknown)[0] for name in OUTCOMES] for each in assessments])


def doubted(assessments: Sequence[Assessment]) -> np.ndarray:
    return np.array([bool(each.doubted) for each in assessments])


def percent(flags: Any) -> str:
    return f"{np.mean(flags):.1%}" if len(flags) else ""


def judged(rows: Sequence[LabelledSegment], model: str) -> Judged:
    assessments, labels = assess([row.segment for row in rows], model), outcomes_of(rows, MAPPING)
    lengths, documents = np.array([each.words for each in assessments]), [row.doc for row in rows]
    evaluation = evaluate(labels, means(assessments), lengths, documents, errors=error_counts(rows, MAPPING))
    return Judged(assessments, labels, evaluation)


def auc_cell(figures: dict[str, Any] | None, contender: str = "model") -> str:
    return "{value:.3f} ({low:.2f}–{high:.2f})".format(**figures[contender]["auc"]) if figures else ""


def first_words_wrong(rows: Sequence[LabelledSegment], assessments: Sequence[Assessment]) -> list[bool]:
    """For each flagged segment with suspects: whether the first word of the worst lies in a marked error."""
    wrong = []
    for row, each in zip(rows, assessments, strict=True):
        if worst := max(each.suspects, key=lambda suspect: suspect.probability, default=None):
            word = next(word for word in words(row.segment.target) if word.end > worst.start)
            placed = (mark for mark in row.marks if mark.start is not None)
            wrong.append(any(mark.start < word.end and word.start < mark.end for mark in placed))
    return wrong


def labelled_set(title: str, rows: Sequence[LabelledSegment], models: Sequence[str] = MODELS) -> str:
    results = {model: judged(rows, model) for model in models}
    default, labels = results["default"].evaluation, results["default"].labels
    ranking = [
        [
            outcome,
            figures["cases"],
            auc_cell(figures, "length_alone"),
            *(auc_cell(each.evaluation.outcomes.get(outcome)) for each in results.values()),
            f"{figures['model']['calibration_error']:.3f}",
        ]
        for outcome, figures in default.outcomes.items()
    ]
    flags = []
    for model, (assessments, _, evaluation) in results.items():
        flagged, named = doubted(assessments), first_words_wrong(rows, assessments)
        found = evaluation.outcomes["any"]["model"]["errors_found_by_risk_per_word"]
        groups = (labels[:, 1] == 1, labels[:, 0] == 1, labels[:, 0] == 0)
        reading = "; ".join(f"{found[share // 5]:.0%}" for share in WORDS_READ)
        flags.append(
            [model, *(percent(flagged[group]) for group in groups), len(named), percent(named), reading]
        )
    heads = [
        "Flagged",
        "with a major error",
        "with any error",
        "sound",
        "Notes naming a word",
        "The first is wrong",
    ]
    return "\n\n".join(
        [
            table(
                ["AUC", "Cases", "length alone", *models, "Calibration error of default"],
                ranking,
                f"{title}: {default.segments:,} segments, {default.documents} documents",
            ),
            table([*heads, f"Errors met in {'; '.join(map(str, WORDS_READ))}% of the words"], flags),
        ]
    )


def rank_correlations() -> str:
    lines = []
    for pair in ("en-cs", "en-ru"):
        rows = machine_rows(f"labelled/judge/qe22.{pair}")
        segments, faults = [row.segment for row in rows], [-row.score for row in rows]
        risks = [[count_words(each.target) for each in segments]]
        risks += [means(assess(segments, model))[:, 0] for model in MODELS]
        risks += [[-row.metrics["IST-Unbabel"] for row in rows]]
        lines.append([pair, len(rows), *(f"{spearmanr(risk, faults)[0]:.3f}" for risk in risks)])
    heads = [
        "Spearman",
        "Segments",
        "length alone",
        *MODELS,
        "CometKiwi's team (IST-Unbabel), published scores",
    ]
    return table(heads, lines, "WMT22 quality estimation, people's scores")


def slovak_pairs() -> str:
    with PAIRS.open(encoding="utf-8") as file:
        pairs = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    categories, lines = np.array([pair["category"] for pair in pairs]), []
    for model in MODELS:
        sound, faulty = (
            doubted(assess([Segment(pair["source"], pair[side], "en", "sk") for pair in pairs], model))
            for side in ("sound", "faulty")
        )
        by_category = (percent(faulty[categories == name]) for name in CATEGORIES)
        lines.append([model, *by_category, percent(faulty), percent(sound)])
    heads = ["Flagged", *CATEGORIES, "all faulty", "sound"]
    return table(heads, lines, f"{len(pairs)} model-written Slovak pairs that differ by one clear error")


def false_alarms() -> str:
    lines = []
    for name in ("mozilla.en-sk", *(f"flores.en-{language}" for language in ("sk", *OTHER_PROSE))):
        records = read_rows(f"parallel/{name}")[:: 1 if name.endswith("sk") else PROSE_SAMPLE]
        segments = [row_of(record | {"reference": None}).segment for record in records]
        lines.append([name, len(segments), *(percent(doubted(assess(segments, model))) for model in MODELS)])
    return table(["Flagged", "Segments", *MODELS], lines, "People's translations")


def main() -> None:
    slovak, course = (machine_rows(f"model-labelled/judge/mt-{name}.en-sk") for name in ("flores", "course"))
    qrev = machine_rows("labelled/train/qrev.en-hr", "labelled/train/qrev.en-sr", test_part=True)
    with_references = (*MODELS, "reference", "paper")
    publish(
        "models",
        "Accuracy of the models",
        "bench.accuracy_model",
        METHOD,
        labelled_set("Slovak from five engines, model-labelled", slovak, with_references),
        labelled_set("Slovak from a language model, model-labelled", course),
        slovak_pairs(),
        false_alarms(),
        rank_correlations(),
        labelled_set(
            "WMT21 TED talks, Russian, people's labels, every third row",
            machine_rows("labelled/judge/wmt21-ted.en-ru")[::TED_SAMPLE],
        ),
        labelled_set("QRev, Croatian and Serbian, people's labels", qrev, with_references),
    )


if __name__ == "__main__":
    main()
