import csv

import numpy as np
import pytest

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.segment import Segment
from mtqa_plugin.training.labels import load_mapping
from mtqa_plugin.training.post_edits import labelled_by_edit
from mtqa_plugin.training.rows import LabelledSegment, MarkedError, error_counts, outcomes_of, split_pair

MAPPING = load_mapping()


def outcomes(*rows):
    """Each row as six signs, for any error and the categories."""
    table = np.delete(outcomes_of(rows, MAPPING), 1, axis=1)
    return ["".join("?" if np.isnan(x) else str(int(x)) for x in row) for row in table]


def row(set_name, *labels, language="sk", target="x"):
    return LabelledSegment(
        Segment("x", target, "en", language), set_name, "doc", tuple(map(MarkedError, labels))
    )


@pytest.mark.parametrize(
    ("label", "kind", "categories"),
    [
        ("GENDER+CASE", "typed", ("predication", "correlativeness")),
        ("SOURCE_ERROR+REPHRASING", "typed", ("lexical",)),
        ("accuracy/omission (Translation 2)", "typed", ("lexical",)),
        ("Linguistic conventions > Grammar > Word order", "typed", ("correlativeness",)),
        ("Accuracy/Other", "typed", ("lexical",)),
        ("Fluency_Grammar", "coarse", ()),
        ("Locale_conventions/Number_format", "other", ()),
        ("Accuracy/Creative Reinterpretation", "not_an_error", ()),
        ("Source issue", "not_an_error", ()),
        ("No-error", "not_an_error", ()),
        (None, "untyped", ()),
        ("Preklep", "unlisted", ()),
    ],
)
def test_meaning(label, kind, categories):
    assert MAPPING.meaning("", label)[:2] == (kind, categories)


def test_a_neutral_mark_is_no_error():
    assert not MAPPING.meaning("", "Style/Awkward", "Neutral").is_error


def test_every_label_of_the_reference_data_is_listed(shared):
    with (shared / "data" / "labels.tsv").open(encoding="utf-8") as lines:
        labels = {(r["set"], r["category"]) for r in csv.DictReader(lines, delimiter="\t")}
    assert len(labels) > 400
    assert [label for label in labels if MAPPING.meaning(*label).kind == "unlisted"] == []


def test_what_a_set_cannot_express_is_unknown():
    assert outcomes(
        row("qrev", "None"), row("wmt23"), row("wmt23", "Fluency/Grammar"), row("qe22", "BAD")
    ) == [
        "100000",
        "0????0",
        "1????0",
        "1?????",
    ]
    assert outcomes(row("wmt21-ted", "Declension", language="ru")) == ["10?100"]


def test_an_unlisted_set_expresses_what_its_labels_name():
    assert outcomes(row("mine", "Tense"), row("mine", "Grammar"), row("mine", "Omission"), row("mine")) == [
        "11???0",
        "1????0",
        "10???1",
        "00???0",
    ]


def test_a_major_error_is_known_only_where_severities_tell():
    def graded(set_name, *severities):
        return LabelledSegment(
            Segment("x", "y"), set_name, "doc", tuple(MarkedError("CASE", each) for each in severities)
        )

    rows = [graded("a", "Minor", "Critical"), graded("a", "minor"), graded("a"), graded("a", "Neutral")]
    assert outcomes_of(rows, MAPPING)[:, 1].tolist() == [1, 0, 0, 0]
    assert np.isnan(
        outcomes_of([*rows, graded("a", None), graded("b", None), graded("b")], MAPPING)[4:, 1]
    ).all()


def test_errors_are_counted_for_each_rater():
    marked = LabelledSegment(
        Segment("x", "y"),
        "qrev",
        "doc",
        (MarkedError("CASE"), MarkedError("NE"), MarkedError("SOURCE_ERROR")),
        ("a", "b"),
    )
    assert error_counts([marked], MAPPING).tolist() == [[1, 0, 0, 0, 0.5, 0, 0.5]]


def test_a_users_mapping_is_laid_over_the_shipped_one(tmp_path):
    path = tmp_path / "labels.toml"
    path.write_text('[labels]\npredication = ["Zhoda"]\nnot_an_error = "style"\n', encoding="utf-8-sig")
    mapping = load_mapping(path)
    assert mapping.meaning("", "ZHODA").categories == ("predication",)
    assert not mapping.meaning("", "Style/Non_fluent").is_error
    assert mapping.meaning("", "CASE").categories == ("correlativeness",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[labels]\nlexicl = []", '"lexicl" is not one of'),
        ("[labels", "not a label mapping"),
        ("labels = 3", "not laid out"),
        ("format = 2", "reads format 1"),
    ],
)
def test_a_faulty_mapping_is_named(tmp_path, text, message):
    (tmp_path / "labels.toml").write_text(text)
    with pytest.raises(MtqaError, match=f"labels.toml: .*{message}"):
        load_mapping(tmp_path / "labels.toml")


@pytest.mark.parametrize(
    "pair", ["en-sk", "en_sk", "en > sk", "en→sk", "en-US-sk-SK", "en_US-sk_SK", "en - sk"]
)
def test_language_pairs(pair):
    assert [code[:2] for code in split_pair(pair)] == ["en", "sk"]


@pytest.mark.parametrize(
    ("raw", "edited", "expected"),
    [
        ("Správa bola odoslaná.", "Správa  bola odoslaná. ", "000000"),
        ("Správa bola odoslaná", "Správa bola odoslaná.", "100000"),
        ("Správa bol odoslaná.", "Správa bola odoslaná.", "110000"),
        ("Ventil otvárajte.", "Ventil neotvárajte.", "101000"),
        ("Ventil môžete zavrieť.", "Ventil musíte zavrieť.", "101000"),
        ("Voda tečie do nádrž.", "Voda tečie do nádrže.", "100100"),
        ("Voda tečie na nádrže.", "Voda tečie do nádrže.", "100100"),
        ("Stroj stojí, hoci chýba olej.", "Stroj stojí, pretože chýba olej.", "100010"),
        ("Zatvorte klapku.", "Zatvorte ventil.", "100001"),
        ("Zatvorte ventil.", "Zatvorte hlavný ventil.", "100001"),
    ],
)
def test_labels_from_a_slovak_post_edit(raw, edited, expected):
    labelled = labelled_by_edit(row("", target=raw), edited)
    assert outcomes(labelled) == [expected]
    assert (labelled.segment.target, labelled.segment.reference) == (raw, None)


def test_edits_in_a_language_without_facts_tell_less():
    assert outcomes(labelled_by_edit(row("", language="it", target="Il gatto dorme."), "Il cane dorme.")) == [
        "1????1"
    ]
    assert outcomes(labelled_by_edit(row("", language="ko", target="고양이가 잔다"), "고양이는 잔다")) == [
        "1?????"
    ]
