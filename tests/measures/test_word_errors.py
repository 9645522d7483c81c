"""The shipped word head and the fast model, on model-written sentences that they never learnt from."""

import pytest

from mtqa_plugin import check_segments
from mtqa_plugin.measures.measurer import Measurer
from mtqa_plugin.measures.word_head import neighbours
from mtqa_plugin.segment import Segment

FAULTS = [
    ("predication", "The children played in the garden.", "Deti sa hrali v záhrade.", "hrali", "hral"),
    ("modality", "The door is not locked at night.", "Dvere sa v noci nezamykajú.", "nezamykajú", "zamykajú"),
    (
        "correlativeness",
        "She spoke with the new director.",
        "Hovorila s novým riaditeľom.",
        "riaditeľom",
        "riaditeľa",
    ),
    ("compound", "We stayed home because it rained.", "Zostali sme doma, pretože pršalo.", "pretože", "hoci"),
    (
        "lexical",
        "The farmer sold his old tractor.",
        "Farmár predal svoj starý traktor.",
        "predal",
        "prečítal",
    ),
]


def suspects(source, target):
    return Measurer(["marked_any"]).measure([Segment(source, target, "en", "sk")])[0].suspects


@pytest.mark.parametrize(("category", "source", "target", "right", "wrong"), FAULTS)
def test_one_wrong_word_raises_its_category(category, source, target, right, wrong):
    faulty = target.replace(right, wrong)
    before, after = (
        check_segments([(source, text)], source_language="en", target_language="sk", model="fast")[0]
        for text in (target, faulty)
    )
    assert after.probabilities[category].mean > before.probabilities[category].mean


def test_most_wrong_words_are_pointed_at():
    faulty = [(source, target.replace(right, wrong), wrong) for _, source, target, right, wrong in FAULTS]
    found = [
        any(wrong in text[each.start : each.end] for each in suspects(source, text))
        for source, text, wrong in faulty
    ]
    assert sum(found) >= 4


def test_most_faults_are_flagged_and_most_sound_sentences_are_not():
    def flagged(pairs):
        options = {"source_language": "en", "target_language": "sk", "model": "fast"}
        return sum(each.flagged for each in check_segments(pairs, **options))

    assert flagged([(source, target) for _, source, target, _, _ in FAULTS]) <= 1
    assert (
        flagged([(source, target.replace(right, wrong)) for _, source, target, right, wrong in FAULTS]) >= 3
    )


def test_an_error_at_the_end_of_a_text_longer_than_the_window_is_seen():
    source, target = "The children played in the garden. " * 70, "Deti sa hrali v záhrade. " * 70
    found = suspects(source + "We stayed home because it rained.", target + "Zostali sme doma, hoci pršalo.")
    assert any((each.start or 0) > len(target) for each in found)


def test_no_token_sees_into_another_segment():
    assert neighbours([2, 3]).tolist() == [
        [-1, -1, 0, 1, -1],
        [-1, 0, 1, -1, -1],
        [-1, -1, 2, 3, 4],
        [-1, 2, 3, 4, -1],
        [2, 3, 4, -1, -1],
    ]
