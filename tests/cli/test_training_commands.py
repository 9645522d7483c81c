import json
import re
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from click.testing import CliRunner
from lxml import html

from mtqa_plugin.cli.main import main
from mtqa_plugin.tables.sheets import read_sheets, write_rows
from tests.job_files import numbered_pairs, write_job

SCHEMAS = Path(__file__).parents[2] / "schemas"
WORDS = [
    ("valve", "ventil"),
    ("pump", "čerpadlo"),
    ("water", "voda"),
    ("pressure", "tlak"),
    ("hose", "hadica"),
]
LANGUAGES = ["--source-lang", "en", "--target-lang", "sk"]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def mtqa(*arguments, status=0):
    result = CliRunner().invoke(main, [*map(str, arguments)])
    assert result.exit_code == status, result.output
    return result.output


def translations(count, seed=0):
    """(source, raw, right): in every other one the machine leaves English words in, and COMET notices."""
    random = np.random.default_rng(seed)
    for number in range(count):
        pairs = [WORDS[place] for place in random.integers(len(WORDS), size=random.integers(4, 12))]
        raw = [pair[not (number % 2 and place < 2)] for place, pair in enumerate(pairs)]
        yield [
            f"{' '.join(words)} {number}." for words in ([p[0] for p in pairs], raw, [p[1] for p in pairs])
        ]


def annotated(path, count, seed=0, set_name="mine"):
    rows = [
        [
            set_name,
            source,
            raw,
            right,
            "Untranslated" if raw != right else "",
            0.5 * (raw == right) + n % 7 / 10,
        ]
        for n, (source, raw, right) in enumerate(translations(count, seed))
    ]
    write_rows(Path(path), [["set", "source", "target", "reference", "category", "COMET"], *rows])


def quick(*arguments, **options):
    return mtqa(*arguments, *LANGUAGES, "--no-cache", "--workers", 1, **options)


def test_post_edits_make_a_model_that_checks_raw_translation_alone():
    write_rows(Path("edits.csv"), [["source", "mt", "post_edit"], *translations(120)])
    assert "Adapted from the model light" in quick("train", "edits.csv", "-o", "ours.json", "--base", "light")
    text = Path("ours.json").read_text(encoding="utf-8")
    model = json.loads(text)
    jsonschema.validate(model, json.loads((SCHEMAS / "model.schema.json").read_text()))
    assert (model["languages"], model["calibrated"]) == (["en-sk"], ["any"])
    assert not [word for word in ("ventil", "hose", "edits.csv") if word in text]
    assert Path("ours.report.html").is_file()

    write_rows(Path("job.csv"), [["source", "target"], *(row[:2] for row in translations(20, seed=1))])
    quick("check", "job.csv", "--model", "ours.json", "--no-write", "--report", "job.json")
    segments = json.loads(Path("job.json").read_bytes())["files"][0]["segments"]
    risks = [segment["probabilities"]["any"]["mean"] for segment in segments]
    assert min(risks[1::2]) > max(risks[::2])


def test_too_few_cases_to_test_a_model_leave_it_untested():
    annotated("few.csv", 80)
    assert "stays untested on en-sk" in quick("train", "few.csv", "-o", "m.json", "--base", "light")
    assert "untested on en-sk" in quick("check", "few.csv", "--model", "m.json", "--no-write")
    page = html.parse("m.report.html").getroot().text_content()
    assert "Case, word order" in page
    assert not [name for name in ("predication", "correlativeness", "lexical") if name in page]


def test_the_papers_method_exports_every_step_and_its_model_can_be_evaluated():
    annotated("train.csv", 100)
    annotated("test.csv", 60, seed=1, set_name="<script>=1")
    output = quick("train", "train.csv", "-o", "m.json", "--base", "light", "--paper", "--tables", "steps")
    assert "Agreement, tense: left out" in output
    steps = {"scales", "gamma-accuracy", "mauchly-accuracy", "reliability-accuracy", "stepwise", "subsets"}
    assert {path.stem for path in Path("steps").iterdir()} >= steps | {"marginal", "bootstrap", "evaluation"}
    assert len(read_sheets(Path("steps/bootstrap.csv"))[0].rows) == 1 + 2 * 100

    reports = [part for end in ("html", "json", "xlsx") for part in ("--report", f"r.{end}")]
    quick("evaluate", "test.csv", "--model", "m.json", *reports)
    figures = json.loads(Path("r.json").read_bytes())["evaluations"][0]["outcomes"]["any"]
    assert figures["model"]["auc"]["low"] > 0.9 > figures["length_alone"]["auc"]["high"]
    page = html.parse("r.html")
    assert len(page.xpath("//svg")) == 4
    assert not page.xpath("//script | //*[@src or @href]")
    assert page.xpath("//h2")[0].text == "<script>=1 en-sk"


def test_a_model_with_refused_categories_checks_a_file(samples):
    annotated("train.csv", 80)
    quick("train", "train.csv", "-o", "m.json", "--base", "light", "--from-scratch")
    reports = [part for end in ("html", "json", "xlsx", "md") for part in ("--report", f"r.{end}")]
    quick("check", samples / "job.xlf", "--model", "m.json", "-o", "out.xlf", *reports)
    segment = json.loads(Path("r.json").read_bytes())["files"][0]["segments"][0]
    assert list(segment["probabilities"]) == ["any", "lexical"]
    assert "nan" not in Path("out.xlf").read_text(encoding="utf-8").split("=")


def test_an_outside_score_serves_evaluate_but_not_check(samples):
    annotated("train.csv", 80)
    quick("train", "train.csv", "-o", "m.json", "--predictor", "length", "--extra", "COMET")
    assert "Any error" in quick("evaluate", "train.csv", "--model", "m.json")
    assert '"COMET"' in quick("check", samples / "job.xlf", "--model", "m.json", "--no-write", status=2)


def test_reliability_of_a_table_of_scores():
    random = np.random.default_rng(0)
    scores = random.normal(size=(200, 1)) + 0.3 * random.normal(size=(200, 8))
    scores[:, 4], scores[:, 5:] = random.normal(size=200), -scores[:, 5:]
    lines = [f"{n};" + ";".join(f"{x:.4f}".replace(".", ",") for x in row) for n, row in enumerate(scores)]
    Path("s.csv").write_text("\n".join(["Scores", "ID;BLEU;chrF;BEER;COMET;Dice;TER;WER;MetricX", *lines]))
    assert "Dropped Dice: unreliable" in mtqa(
        "reliability", "s.csv", "--report", "r.json", "--report", "r.html"
    )
    report = json.loads(Path("r.json").read_bytes())
    assert list(report["dropped"]) == ["Dice"]
    assert [row["metric"] for row in report["tables"]["reliability-error-rate"]] == ["ter", "wer", "MetricX"]
    assert len(html.parse("r.html").xpath("//svg")) == 8


def test_reliability_measures_texts():
    write_rows(Path("t.csv"), [["source", "target", "reference"], *translations(40)])
    assert "chrf" in quick("reliability", "t.csv", "--light")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "m.txt"], "must end in .json"),
        (["-o", "m.json", "--report", "m.json"], "two outputs"),
        (["-o", "m.json", "--report", "a.xlsx"], "will not write over an input"),
        (["-o", "m.json", "--report", "r.pdf"], "must end in one of"),
        (["-o", "m.json", "--tables", "."], "a folder of their own"),
        (["-o", "m.json", "--paper", "--adapt"], "not both"),
        (["-o", "m.json", "--predictor", "lenght"], '"length"'),
        (["-o", "m.json", "--extra", "BEER"], 'no score "BEER"'),
        (["-o", "m.json", "--base", "light"], "20 different segments"),
    ],
)
def test_a_wrong_call_writes_nothing(arguments, message):
    annotated("a.xlsx", 8)
    assert message in quick("train", "a.xlsx", *arguments, status=2)
    assert [path.name for path in Path().iterdir()] == ["a.xlsx"]


def test_training_sets_the_new_model_beside_its_base(tmp_path):
    pairs = numbered_pairs(60)
    edited = [
        (source, target.replace("počkajte", "čakajte") if "while" not in source else target)
        for source, target in pairs
    ]
    raw, post_edit = write_job(tmp_path / "raw.xlf", pairs), write_job(tmp_path / "edited.xlf", edited)
    said = mtqa("train", raw, "--post-edit", post_edit, "--base", "light", "-o", tmp_path / "ours.json")
    before, after = re.search(
        r"light has AUC \S+ and Brier (\S+), and the new one .* Brier (\S+)", said
    ).groups()
    assert float(after) < float(before)
