"""The default model, on model-written sentences that it never learnt from."""

import csv
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from mtqa_plugin import Segment, check_file, check_segments, load_model
from mtqa_plugin.encoder.spec import LARGE
from mtqa_plugin.measures import family
from mtqa_plugin.measures.measurer import Measurer
from tests.measures.test_word_errors import FAULTS


def checked(pairs):
    return check_segments(pairs, source_language="en", target_language="sk")


@pytest.mark.parametrize(("category", "source", "target", "right", "wrong"), FAULTS)
def test_a_wrong_word_raises_its_category_and_the_right_one_is_not_flagged(
    category, source, target, right, wrong
):
    (sound,), (faulty,) = checked([(source, target)]), checked([(source, target.replace(right, wrong))])
    assert not sound.flagged
    assert faulty.probabilities[category].mean > 2 * sound.probabilities[category].mean


def test_most_wrong_words_are_named_with_their_category():
    faulty = checked([(source, target.replace(right, wrong)) for _, source, target, right, wrong in FAULTS])
    named = [
        each.doubted[:1] == (fault[0],) and fault[-1] in each.note
        for each, fault in zip(faulty, FAULTS, strict=True)
    ]
    assert sum(named) >= 4


def test_one_number_decides_every_flag(samples):
    threshold = load_model("default").threshold
    for each in check_file(samples / "fluent.xlf").assessments:
        risk = each.probabilities["any"].mean
        assert bool(each.doubted) == (risk > threshold)
        assert risk >= each.probabilities["major"].mean
        assert all(suspect.probability >= 0.5 for suspect in each.suspects)


def test_the_default_and_the_reference_model_share_one_download():
    for name in ("default", "reference"):
        assert Measurer(load_model(name).predictors).encoders == (LARGE,)


@pytest.mark.parametrize("number", range(1, 11))
def test_of_the_reference_guesses_only_the_two_wrong_rows_are_flagged(shared, number):
    with (shared / "cases/files/false-guesses.tsv").open(encoding="utf-8") as file:
        row = list(csv.DictReader(file, delimiter="\t"))[number - 1]
    assert checked([(row["en"], row["sk"])])[0].flagged == (number in (8, 9))


@pytest.mark.parametrize(
    "pair",
    [
        ("The VPN was set up yesterday.", "VPN bola nastavená včera."),
        ("An SMS is sent after each payment.", "Po každej platbe je odoslaná SMS."),
        ("VAT is paid by the buyer.", "DPH je hradená kupujúcim."),
    ],
)
def test_an_abbreviation_may_take_the_gender_of_the_noun_that_it_stands_for(pair):
    assert not checked([pair])[0].doubted


def test_two_threads_encode_at_the_same_time(monkeypatch):
    both_inside = Barrier(2, timeout=20)
    monkeypatch.setattr(family, "read_pairs", lambda *_: [[both_inside.wait()]])
    with ThreadPoolExecutor(2) as pool:
        arrivals = pool.map(lambda _: family.Batch([Segment("a", "b")]).pairs, range(2))
    assert sorted(arrivals) == [[[0]], [[1]]]
