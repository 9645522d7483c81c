import csv
import json
import random
import string
import unicodedata

import openpyxl
import pytest
from click.testing import CliRunner
from sacrebleu.metrics import BLEU, CHRF, TER

from mtqa_plugin import check_segments
from mtqa_plugin.cli.main import main
from mtqa_plugin.measures.reference.table import TEXT_MEASURES
from mtqa_plugin.scoring import counting

SOURCE = [
    "Close the main valve before any maintenance.",
    "The pump runs quietly at night.",
    "Replace the gasket every second year.",
    "Call our service line if the error remains.",
    "Keep this manual in a dry place.",
]
REFERENCE = [
    "Pred každou údržbou zatvorte hlavný ventil.",
    "Čerpadlo v noci beží potichu.",
    "Tesnenie vymeňte každý druhý rok.",
    "Ak chyba pretrváva, zavolajte na našu servisnú linku.",
    "Tento návod uchovávajte na suchom mieste.",
]
GOOD = [
    "Pred údržbou zatvorte prívod hlavného ventilu.",
    "Čerpadlo beží v noci potichu.",
    "Tesnenie vymeňte každý druhý rok.",
    "Ak chyba zostáva, zavolajte na našu servisnú linku.",
    "Tento návod uchovajte na suchom mieste.",
]
POOR = ["Zavrite klapku pred údržbou.", "Pumpa beží ticho.", "Vymeňte tesnenie.", "", "Držte manuál v suchu."]


def lines(texts):
    return "".join(f"{text}\n" for text in texts)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, texts in {"src": SOURCE, "ref": REFERENCE, "good": GOOD, "poor": POOR}.items():
        (tmp_path / f"{name}.txt").write_text(lines(texts), encoding="utf-8")
    (tmp_path / "terms.csv").write_text("en,sk\nvalve,ventil\npump,čerpadlo\nmanual,príručka\n", "utf-8")
    return tmp_path


def run(*arguments, **options):
    return CliRunner().invoke(main, ["score", *map(str, arguments)], **options)


def report(*arguments):
    result = run(*arguments, "--report", "-")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def scores(*arguments):
    return report(*arguments)["systems"][0]["scores"]


def refusal(*arguments):
    result = run(*arguments)
    assert result.exit_code == 2
    return result.stderr


def test_scores_are_sacrebleus_with_several_references(folder):
    found = report("-r", "ref.txt", "-r", "poor.txt", "good.txt")
    metrics = {"bleu": BLEU(), "chrf++": CHRF(word_order=2), "ter": TER()}
    expected = {name: metric.corpus_score(GOOD, [REFERENCE, POOR]).score for name, metric in metrics.items()}
    assert found["systems"][0]["scores"] == pytest.approx(expected)
    for name in ("bleu", "chrf++"):
        assert found["signatures"][name].startswith(
            str(metrics[name].get_signature()).partition("version")[0]
        )


def test_systems_are_ranked_by_term_accuracy_in_the_termbases_languages(folder):
    found = report("-r", "ref.txt", "poor.txt", "good.txt", "-s", "src.txt", "-t", "terms.csv")
    ranking = [(s["name"], s["scores"]["ema"], s["scores"]["ema-surface"]) for s in found["systems"]]
    assert ranking == [("good.txt", 100, 50), ("poor.txt", 0, 0)]
    assert (found["source_language"], found["target_language"], found["required_terms"]) == ("en", "sk", 2)
    assert "Not required, because no reference has them: 1 source term." in found["notes"]


def test_a_termbase_needs_a_source_and_the_right_languages(folder):
    assert "give --source" in refusal("-r", "ref.txt", "good.txt", "-t", "terms.csv")
    assert "German" in refusal(
        "-r", "ref.txt", "good.txt", "-t", "terms.csv", "-s", "src.txt", "--target-lang", "de"
    )


def test_the_table_marks_a_system_that_differs_from_the_first(folder):
    table = run("-r", "ref.txt", "poor.txt", "good.txt", "poor.txt").stdout.splitlines()
    assert table[0].split() == ["bleu", "chrf++", "ter"]
    assert [(row.split("  ")[0], row.count("*")) for row in table[1:4]] == [
        ("poor.txt", 0),
        ("good.txt", 3),
        ("poor.txt (2)", 0),
    ]


def test_results_do_not_depend_on_batches(folder, monkeypatch):
    call = "-r", "ref.txt", "good.txt", "poor.txt", "-m", "text", "--target-lang", "sk"
    whole = report(*call)
    assert whole["systems"][0]["scores"].keys() == whole["signatures"].keys() == TEXT_MEASURES.keys()
    monkeypatch.setattr(counting, "_CHARACTERS_A_BATCH", 1)
    assert report(*call) == whole


@pytest.mark.parametrize(
    "data",
    [
        lines(GOOD).replace("\n", "\r\n").encode("utf-8-sig"),
        lines(GOOD).encode("utf-16"),
        lines(GOOD).rstrip().encode(),
        lines([*GOOD, "", " "]).encode(),
        unicodedata.normalize("NFD", lines(GOOD)).encode(),
    ],
    ids=["windows", "utf-16", "no-last-line-end", "blank-end", "decomposed"],
)
def test_how_a_file_was_saved_changes_nothing(folder, data):
    (folder / "saved").write_bytes(data)
    assert scores("-r", "ref.txt", "saved") == scores("-r", "ref.txt", "good.txt")


def test_stray_decomposed_accents_are_named(folder):
    (folder / "mixed").write_text(lines([*GOOD[:4], unicodedata.normalize("NFD", GOOD[4])]), "utf-8")
    assert "in 1 segment, first on line 5" in report("-r", "ref.txt", "mixed")["notes"][0]


def test_standard_input(folder):
    result = run("-r", "ref.txt", "-", "--report", "-", input=lines(REFERENCE).encode())
    assert json.loads(result.stdout)["systems"][0]["scores"]["ter"] == 0


def test_chinese_is_split_without_being_named(folder):
    (folder / "a").write_text("请先关闭阀门。\n", "utf-8")
    (folder / "b").write_text("请先打开阀门。\n", "utf-8")
    found = report("-r", "a", "b")
    assert found["systems"][0]["scores"]["ter"] == pytest.approx(200 / 7)
    assert "tok:zh" in found["signatures"]["bleu"]


def test_files_of_other_lengths_are_refused(folder):
    (folder / "short.txt").write_text(lines(GOOD[:4]), "utf-8")
    assert "short.txt: has 4 lines, but ref.txt has 5 lines" in refusal("-r", "ref.txt", "short.txt")
    assert "short.txt: has 4 lines" in refusal("-r", "ref.txt", "good.txt", "-s", "short.txt")
    (folder / "blank.txt").write_text("\n" * 5)
    assert "blank.txt: holds no reference" in refusal("-r", "blank.txt", "good.txt")


def test_shifted_lines_are_refused_unless_trusted(folder):
    (folder / "shifted.txt").write_text(lines([GOOD[0], *GOOD[2:], "Koniec."]), "utf-8")
    assert "shifted.txt:2: does not line up: this reads like segment 3" in refusal(
        "-r", "ref.txt", "shifted.txt"
    )
    assert scores("-r", "ref.txt", "shifted.txt", "--trust-order")["ter"] > 50


@pytest.mark.parametrize(("length", "is_refused"), [(4, False), (25, True)])
def test_a_short_displacement_in_a_long_file_is_only_noted(folder, length, is_refused):
    rng = random.Random(1)
    texts = [" ".join("".join(rng.choices(string.ascii_letters, k=6)) for _ in range(6)) for _ in range(400)]
    (folder / "a").write_text(lines(texts))
    texts.insert(200 + length, texts.pop(200))
    (folder / "b").write_text(lines(texts))
    result = run("-r", "a", "b", "--resamples", 0)
    assert result.exit_code == 2 * is_refused
    assert "reads like segment 202 of a, not 201" in result.output


def write_tmx(path, pairs, language="sk"):
    tuv = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'
    units = (
        f"<tu>{tuv.format('en', source)}{tuv.format(language, target)}</tu>\n" for source, target in pairs
    )
    path.write_text(
        f'<tmx version="1.4"><header srclang="en"/><body>\n{"".join(units)}</body></tmx>', "utf-8"
    )


def test_bilingual_files_line_up_by_their_sources(folder):
    pairs = list(zip(SOURCE, GOOD, strict=True))
    write_tmx(folder / "ref.tmx", zip(SOURCE, REFERENCE, strict=True))
    write_tmx(folder / "reversed.tmx", pairs[::-1])
    write_tmx(folder / "other.tmx", [*pairs[:4], ("Goodbye.", "Dovidenia.")])
    write_tmx(folder / "czech.tmx", pairs, "cs")
    plain = scores("-r", "ref.txt", "good.txt")
    assert scores("-r", "ref.tmx", "reversed.tmx") == scores("-r", "ref.tmx", "good.txt") == plain
    assert f'it lacks the source "{SOURCE[4]}"' in refusal("-r", "ref.tmx", "other.tmx")
    assert "reversed.tmx:2: does not line up" in refusal("-r", "ref.tmx", "good.txt", "reversed.tmx")
    assert "czech.tmx: is in Czech, not Slovak" in refusal("-r", "ref.tmx", "czech.tmx")


def test_units_without_a_reference_are_left_out(folder):
    write_tmx(folder / "ref.tmx", zip(SOURCE, ["", "", REFERENCE[2], "", ""], strict=True))
    found = report("-r", "ref.tmx", "good.txt")
    assert (found["segment_count"], found["systems"][0]["scores"]["ter"]) == (1, 0)
    assert found["notes"] == ["Left out for lack of a reference: 4 segments."]


def test_the_sample_job_scores_alike_in_every_format(samples):
    jobs = [samples / name for name in ("job.xlf", "job-2.1.xlf", "job.tmx", "job.sdlxliff", "job.mqxliff")]
    first, *others = report("-r", samples / "reference.xlf", *jobs, "-t", samples / "terms.tbx")["systems"]
    assert 80 < first["scores"]["ema"] < 100
    assert [other["scores"] for other in others] == [first["scores"]] * 4


def test_segment_table_and_workbook(folder):
    run(
        "-r",
        "ref.txt",
        "good.txt",
        "-s",
        "src.txt",
        "-t",
        "terms.csv",
        "--segments",
        "s.csv",
        "--report",
        "r.xlsx",
    )
    rows = list(csv.DictReader((folder / "s.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["segment"], row["source"], row["target"]) for row in rows][1] == ("2", SOURCE[1], GOOD[1])
    assert [row["ema"] for row in rows] == ["100.0", "100.0", "", "", ""]
    assert float(rows[1]["ter"]) == 20
    assert openpyxl.load_workbook(folder / "r.xlsx")["Segments"].max_row == 6


def test_outputs_are_checked_first(folder):
    assert "will not write over" in refusal(
        "-r", "ref.txt", "good.txt", "-t", "terms.csv", "--report", "terms.csv"
    )
    assert "must end in one of" in refusal("-r", "ref.txt", "good.txt", "--segments", "s.json")
    assert 'did you mean "meteor"' in refusal("-r", "ref.txt", "good.txt", "-m", "meteo")


def test_outside_scores_join_by_system_and_segment(folder):
    rows = [
        f"{name};{n};0,{n + bonus};x"
        for name, bonus in (("poor", 0), ("good.txt", 4))
        for n in (5, 4, 3, 2, 1)
    ]
    (folder / "extra.csv").write_text(lines(["Scores;;;", "System;Segment;COMET;Remarks", *rows]))
    found = report("-r", "ref.txt", "good.txt", "poor.txt", "--extra", "extra.csv")
    assert [system["scores"]["COMET"] for system in found["systems"]] == pytest.approx([0.7, 0.3])
    assert next(c["p_value"] for c in found["comparisons"] if c["measure"] == "COMET") < 0.01


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["1,1", "2,1", "3,1", "5,1"], "no row for segment 4"),
        (["0,1", "1,1", "2,1", "3,1", "4,1"], "extra.csv:2: a segment's number"),
        (["1,1", "1,2"], "extra.csv:3: segment 1 of good.txt has two rows"),
        (["1,high", "2,1"], 'extra.csv:2: "high" in column "beer" is not a number'),
        ([f"{n},1" for n in range(1, 7)], "extra.csv:7: there is no segment 6"),
    ],
)
def test_outside_scores_must_line_up(folder, rows, message):
    (folder / "extra.csv").write_text(lines(["segment,beer", *rows]))
    assert message in refusal("-r", "ref.txt", "good.txt", "--extra", "extra.csv")


def test_expected_errors_sum_the_models_probabilities(folder):
    call = "-r", "ref.txt", "poor.txt", "-s", "src.txt", "--model", "light", "--no-cache"
    assert "give --source-lang" in refusal(*call)
    found = scores(*call, "--source-lang", "en", "--target-lang", "sk")
    pairs = zip(SOURCE, POOR, strict=True)
    assessed = check_segments(pairs, source_language="en", target_language="sk", model="light", cache=False)
    for outcome, for_the_empty_line in (("any", 1), ("lexical", 1), ("predication", 0)):
        total = sum(each.probabilities[outcome].mean for each in assessed if each.probabilities)
        assert found[f"expected-{outcome}"] == pytest.approx(total + for_the_empty_line, abs=1e-3)


def test_pos_bleu_from_conllu(folder):
    for name, words in (
        ("ref", "Pes/NOUN spí/VERB ticho/ADV ./PUNCT"),
        ("hyp", "Mačka/NOUN je/AUX ticho/ADV"),
    ):
        cells = (word.split("/") for word in words.split())
        rows = (f"{n}\t{form}\t_\t{tag}" + "\t_" * 6 for n, (form, tag) in enumerate(cells, 1))
        (folder / f"{name}.conllu").write_text(lines(rows), "utf-8")
    found = report("-r", "ref.conllu", "hyp.conllu", "-m", "pos-bleu")
    assert found["systems"][0]["scores"]["pos-bleu-1"] == pytest.approx(200 / 3)
    assert "tags:conllu" in found["signatures"]["pos-bleu-1"]


def test_measures_of_the_encoder(folder, encoder):
    call = "-r", "ref.txt", "ref.txt", "good.txt", "poor.txt", "-m", "bertscore,pos-bleu,word-classes"
    same, good, poor = (system["scores"] for system in report(*call, "--target-lang", "sk")["systems"])
    for name in ("bertscore-f", "da-bertscore-f", "pos-bleu-2"):
        assert pytest.approx(100, abs=0.01) == same[name] > good[name] > poor[name]
    assert (good["nominal-form-errors"], same["nominal-form-errors"]) == (2, 0)


def test_the_shared_tasks_published_term_accuracy(shared):
    data = shared / "data/terms/wmt21-en-fr"
    found = report("-r", data / "dev.en-fr.fr.sgm", data / "en-fr.dev.txt.truecased.sgm", "--resamples", 0)
    assert found["required_terms"] == 901
    assert found["systems"][0]["scores"]["ema"] == pytest.approx(85.9, abs=1)
    assert found["systems"][0]["scores"]["ema-surface"] == pytest.approx(100 * 759 / 901, abs=1)


def test_a_report_on_dev_stdout_is_not_mixed_with_the_summary(folder):
    result = run("-r", "ref.txt", "good.txt", "--report", "/dev/stdout")
    assert json.loads(result.stdout) == report("-r", "ref.txt", "good.txt")


def test_a_term_that_the_settings_forbid_earns_no_credit(folder):
    (folder / "terms.csv").write_text("en,sk,status\npump,čerpadlo,\npump,pumpa,stage-9\n", "utf-8")
    call = ("-r", "ref.txt", "poor.txt", "--source", "src.txt", "-t", "terms.csv")
    assert scores(*call)["ema"] == 100
    (folder / "mtqa.toml").write_text('forbid-status = ["stage-9"]\n')
    assert scores(*call)["ema"] == 0
