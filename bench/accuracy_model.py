"""Judge the shipped models on unseen text, and rewrite the tables of docs/accuracy.md."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.stats import spearmanr

from bench.harness import read_rows
from mtqa_plugin import check_segments, load_model
from mtqa_plugin.engine.measuring import measure_segments
from mtqa_plugin.language.words import words
from mtqa_plugin.model.model import logistic, logit
from mtqa_plugin.segment import CATEGORIES, OUTCOMES, Assessment, Segment
from mtqa_plugin.training.evaluation import calibration_error, evaluate
from mtqa_plugin.training.json_rows import row_of
from mtqa_plugin.training.labels import load_mapping
from mtqa_plugin.training.rows import Row, error_counts, outcomes_of
from recipes.splits import split_of

ROOT = Path(__file__).parents[1]
PAGE, MARKER = ROOT / "docs/accuracy.md", "<!-- The rest is written by python -m bench.accuracy_model -->"
FLORES = ("sk", "cs", "pl", "hr", "ru", "de", "es", "fr", "ja", "ko", "zh")
FLORES_SAMPLE = 3  # Every third sentence, outside Slovak.
WORDS_READ = (20, 40, 60, 80)
MAPPING = load_mapping()
Lines = Iterator[str]


def table(title: str, heads: Sequence[str], rows: Sequence[Sequence[object]]) -> Lines:
    yield f"\n## {title}\n"
    for cells in (heads, ["---"] * len(heads), *rows):
        yield "| " + " | ".join(map(str, cells)) + " |"


def machine_rows(*names: str, test_part: bool = False) -> list[Row]:
    records = (record for name in names for record in read_rows(f"labelled/{name}") if not record["human"])
    return [row_of(record) for record in records if not test_part or split_of(record) == "test"]


def assess(segments: Sequence[Segment], model: str = "default") -> list[Assessment]:
    # Several translations of one source stand side by side here, which is no fault.
    return check_segments(segments, model=model, disabled_rules=["inconsistent"])


def means(assessments: Sequence[Assessment]) -> np.ndarray:
    unknown = (np.nan,)
    return np.array([[each.probabilities.get(name, unknown)[0] for name in OUTCOMES] for each in assessments])


def judged(rows: Sequence[Row], model: str = "default") -> tuple[Any, np.ndarray, np.ndarray]:
    assessments = assess([row.segment for row in rows], model)
    labels, probabilities = outcomes_of(rows, MAPPING), means(assessments)
    evaluation = evaluate(
        labels,
        probabilities,
        np.array([each.words for each in assessments]),
        [row.doc for row in rows],
        flagged=np.array([each.flagged for each in assessments]),
        errors=error_counts(rows, MAPPING),
    )
    return evaluation, labels, probabilities


def auc_cell(figures: dict[str, Any] | None, contender: str = "model") -> str:
    return "{value:.3f} ({low:.2f}–{high:.2f})".format(**figures[contender]["auc"]) if figures else ""


def own_intercept_error(labels: np.ndarray, probabilities: np.ndarray, column: int) -> float:
    """Calibration error once the set has an intercept for its own raters' strictness."""
    labels, probabilities = labels[:, column], probabilities[:, column]
    known = ~np.isnan(labels) & ~np.isnan(probabilities)
    cases, logits = labels[known] > 0, logit(probabilities[known])
    shift = brentq(lambda by: logistic(logits + by).mean() - cases.mean(), -10, 10)
    return calibration_error(cases, logistic(logits + shift))


def labelled_set(title: str, rows: Sequence[Row], models: Sequence[str]) -> Lines:
    results = {model: judged(rows, model) for model in models}
    evaluation, labels, probabilities = results["default"]
    lines = [
        [
            outcome,
            figures["cases"],
            auc_cell(figures, "length_alone"),
            *(auc_cell(results[model][0].outcomes.get(outcome)) for model in models),
            f"{figures['model']['calibration_error']:.3f}",
            f"{own_intercept_error(labels, probabilities, OUTCOMES.index(outcome)):.3f}",
        ]
        for outcome, figures in evaluation.outcomes.items()
    ]
    heads = ["AUC (95%)", "Cases", "length alone", *models, "Calibration error", "with own intercept"]
    yield from table(
        f"{title}: {evaluation.segments:,} segments, {evaluation.documents} documents", heads, lines
    )
    curves = evaluation.outcomes["any"]
    yield (
        "\nThe default flags {segments:.0%} of these segments and {words:.0%} of the words: "
        "{with_errors:.0%} of those with an error and {sound:.0%} of the others.".format(**evaluation.flagged)
    )
    yield (
        "\n| Errors found after reading | " + " | ".join(f"{share}% of words" for share in WORDS_READ) + " |"
    )
    yield "|---" * (len(WORDS_READ) + 1) + "|"
    for name, curve in (
        ("most risk a word first", curves["model"]["errors_found_by_risk_per_word"]),
        ("likeliest first", curves["model"]["errors_found"]),
        ("longest first", curves["length_alone"]["errors_found"]),
    ):
        yield f"| {name} | " + " | ".join(f"{curve[share // 5]:.0%}" for share in WORDS_READ) + " |"


def rank_correlations() -> Lines:
    lines = []
    for pair in ("en-ru", "en-cs"):
        rows = machine_rows(f"judge/qe22.{pair}")
        segments, faults = [row.segment for row in rows], [-row.score for row in rows]
        risks = [[len(words(each.target)) for each in segments]]
        risks += [means(assess(segments, model))[:, 0] for model in ("light", "default")]
        lines.append([pair, len(rows), *(f"{spearmanr(risk, faults)[0]:.3f}" for risk in risks)])
    yield from table(
        "WMT22 quality estimation", ["Spearman", "Segments", "length alone", "light", "default"], lines
    )


def slovak_pairs() -> Lines:
    with (ROOT / "recipes/data/slovak_pairs_test.tsv").open(encoding="utf-8") as file:
        pairs = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    sound, faulty = (
        assess([Segment(pair["source"], pair[side], "en", "sk") for pair in pairs])
        for side in ("sound", "faulty")
    )
    own = np.arange(len(pairs)), [OUTCOMES.index(pair["category"]) for pair in pairs]
    figures = np.array(
        [
            means(faulty)[own] > means(sound)[own],
            *([each.flagged for each in side] for side in (faulty, sound)),
        ]
    )
    groups = {name: [pair["category"] == name for pair in pairs] for name in CATEGORIES} | {
        "all": [True] * len(pairs)
    }
    lines = [
        [name, sum(rows), *(f"{x:.0%}" for x in figures[:, rows].mean(axis=1))]
        for name, rows in groups.items()
    ]
    heads = ["Category", "Pairs", "Faulty scores higher", "Faulty flagged", "Sound flagged"]
    yield from table("Model-written Slovak pairs that differ by one error", heads, lines)


def false_alarms() -> Lines:
    lines = []
    for name in ("mozilla.en-sk", *(f"flores.en-{language}" for language in FLORES)):
        records = read_rows(f"parallel/{name}")[:: 1 if name.endswith("sk") else FLORES_SAMPLE]
        segments = [row_of(record).segment for record in records]
        default, light = (assess(segments, model) for model in ("default", "light"))
        flagged = np.array([each.flagged for each in default])
        thirds = np.array_split(flagged[np.argsort([each.words for each in default], kind="stable")], 3)
        shares = [flagged, thirds[0], thirds[2], [each.flagged for each in light]]
        lines.append([name, len(segments), *(f"{np.mean(share):.1%}" for share in shares)])
    heads = ["Set", "Segments", "default", "shortest third", "longest third", "light"]
    yield from table("People's translations that are flagged, by the model or a rule", heads, lines)


def covered(text: str, spans: Sequence[tuple[int | None, int | None]]) -> list[bool]:
    placed = [(start, end) for start, end in spans if start is not None]
    return [any(start < word.end and word.start < end for start, end in placed) for word in words(text)]


def suspect_words(sets: dict[str, list[Row]]) -> Lines:
    lines = []
    for name, rows in sets.items():
        measured = measure_segments([row.segment for row in rows], load_model("default").predictors)
        marked, suspected = [], []
        for row, measurement in zip(rows, measured, strict=True):
            errors = [
                mark for mark in row.marks if MAPPING.meaning(row.set, mark.label, mark.severity).is_error
            ]
            marked += covered(row.segment.target, [(mark.start, mark.end) for mark in errors])
            suspected += covered(row.segment.target, [suspect[:2] for suspect in measurement.suspects])
        hits, share, rate = np.mean(np.logical_and(marked, suspected)), np.mean(suspected), np.mean(marked)
        scores = (hits / share, hits / rate, 2 * hits / (share + rate), 2 * share * rate / (share + rate))
        lines.append([name, f"{rate:.0%}", f"{share:.0%}", *(f"{score:.2f}" for score in scores)])
    heads = ["Set", "Words marked", "Words suspected", "Precision", "Recall", "F1", "F1, as many at random"]
    yield from table("Suspect words against people's marks", heads, lines)


def main() -> None:
    qrev = machine_rows("train/qrev.en-hr", "train/qrev.en-sr", test_part=True)
    ted = machine_rows("judge/wmt21-ted.en-ru")
    medical = machine_rows(
        *(f"train/biomqm.en-{language}" for language in ("de", "es", "fr", "ru")), test_part=True
    )
    lines = [
        *labelled_set("QRev, Croatian and Serbian", qrev, ("light", "default", "paper", "reference")),
        *labelled_set("WMT21 TED talks, Russian", ted, ("light", "default")),
        *labelled_set("Bio-MQM, German, Spanish, French and Russian", medical, ("light", "default")),
        *rank_correlations(),
        *slovak_pairs(),
        *false_alarms(),
        *suspect_words({"QRev": qrev, "WMT21 TED, Russian": ted, "Bio-MQM": medical}),
    ]
    introduction = PAGE.read_text(encoding="utf-8").split(MARKER)[0]
    PAGE.write_text(introduction + "\n".join([MARKER, *lines, ""]), encoding="utf-8")
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
