"""Worked examples for the measures that have no outside implementation, and their use as predictors."""

import math
import unicodedata
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtqa_plugin.measures.family import Batch
from mtqa_plugin.measures.reference import bertscore, bleu, character, parts_of_speech, scorers, tagger
from mtqa_plugin.measures.reference.corpus import Corpus
from mtqa_plugin.measures.reference.table import MEASURES, TEXT_MEASURES
from mtqa_plugin.measures.reference.ter import count_edits
from mtqa_plugin.measures.reference.text import SplitText
from mtqa_plugin.measures.reference.word_errors import cover_distance
from mtqa_plugin.segment import Segment


def scores(hypothesis, *references, language="sk"):
    corpus = Corpus([SplitText(hypothesis, language)], [[SplitText(r, language) for r in references]])
    found = (scorer.per_segment(scorer.statistics(corpus)) for scorer in scorers.SCORERS)
    return {name: values[0] for some in found for name, values in some.items()}


def test_rouge_on_lins_example():
    close, far = (
        scores(h, "police killed the gunman") for h in ("Police kill the gunman.", "the gunman kill police")
    )
    assert [close[name] for name in ("rouge-1", "rouge-2", "rouge-l")] == pytest.approx([3 / 4, 1 / 3, 3 / 4])
    assert [far[name] for name in ("rouge-1", "rouge-2", "rouge-l")] == pytest.approx([3 / 4, 1 / 3, 1 / 2])


def test_precision_and_recall_clip_repeats():
    found = scores("a a a b", "a b c d e")
    assert [found["precision"], found["recall"], found["f-measure"]] == pytest.approx([1 / 2, 2 / 5, 4 / 9])


def test_per_ignores_order_and_cder_pays_for_jumps():
    found = scores("e f g h a b c d", "a b c d e f g h")
    assert [found["wer"], found["per"], found["cder"], found["ter"]] == [1, 0, 3 / 8, 1 / 8]
    assert scores("a x b y z", "b a c")["per"] == 1


@given(st.text("abc", max_size=9), st.text("abcd", max_size=9))
def test_cder_follows_its_recurrence(hypothesis, reference):
    column = [0] + [1] * len(hypothesis)
    for word in reference:
        previous, column = column, [column[0] + 1]
        for i, own in enumerate(hypothesis, 1):
            column.append(min(previous[i - 1] + (own != word), previous[i] + 1, column[-1] + 1))
        column = [min(cost, min(column) + 1) for cost in column]
    assert cover_distance(hypothesis, reference) == column[-1]


@pytest.mark.parametrize(
    ("hypothesis", "expected"),
    [
        ("Technik dnes vymenil starý ventil!", {}),
        ("Technik dnes vymenila starého ventil", {"inflection": 2}),
        ("Dnes technik vymenil starý ventil", {"order": 1}),
        ("Ventilu technik dnes vymenil starý", {"order": 1, "inflection": 1}),
        ("Technik vymenil ventil", {"missing": 2}),
        ("Technik dnes už vymenil starý ventil", {"extra": 1}),
        ("Technik dnes vymenil starého kohúta ručne", {"inflection": 1, "lexical": 1, "extra": 1}),
        ("", {"missing": 5}),
    ],
)
def test_error_counts(hypothesis, expected):
    found = scores(hypothesis, "Technik dnes vymenil starý ventil.")
    assert {n.removesuffix("-errors"): v for n, v in found.items() if n.endswith("-errors") and v} == expected


def test_a_matching_reference_among_several_gives_the_best_score():
    text = "Pred údržbou vždy zatvorte hlavný ventil."
    alone, among = scores(text, text), scores(text, "Niečo celkom iné.", text)
    del alone["nist"], among["nist"]
    assert among == pytest.approx(alone)
    for name, value in alone.items():
        assert value == pytest.approx(int(MEASURES[name].kind == "accuracy"), abs=0.01), name


@pytest.mark.parametrize(
    ("hypothesis", "cost"),
    [("a term c", 0), ("a x c", 2), ("a c", 2), ("x term c", 1), ("a term x c", 1), ("a c term", 1), ("", 4)],
)
def test_weighted_edits(hypothesis, cost):
    assert count_edits(SplitText(hypothesis), SplitText("a term c"), [1, 2, 1]) == cost


@given(st.text("abcd", max_size=12).map(" ".join), st.text("abcd", min_size=1, max_size=12).map(" ".join))
def test_weights_of_one_give_plain_ter(hypothesis, reference):
    pair = SplitText(hypothesis), SplitText(reference)
    assert count_edits(*pair, [1] * len(pair[1].pieces)) == count_edits(*pair)


def test_characters_search_is_bounded(monkeypatch):
    pair = "ccc ddd aaa bbb", "aaa bbb ccc ddd"
    assert scores(*pair)["character"] == pytest.approx(3 / 15)
    monkeypatch.setattr(character, "_MOST_WORK", 4)
    assert scores(*pair)["character"] == pytest.approx(12 / 15)


def states(*rows):
    return SimpleNamespace(states=np.array(rows, np.float32).reshape(-1, 3))


def test_bertscore_and_difficulty_from_the_systems():
    reference = states([2, 0, 0], [0, 1, 0])
    rows = bertscore.compare([states([1, 0, 0]), states([0.6, 0, 0.8], [0, 0.6, 0.8])], [reference])
    found = bertscore.scores(rows)
    assert [found[f"bertscore-{n}"][0] for n in "prf"] == pytest.approx([1, 1 / 2, 2 / 3])
    # The systems' mean cosines are 0.8 and 0.3, so the tokens weigh 0.2 and 0.7.
    assert found["da-bertscore-r"] == pytest.approx([0.2 / 0.9, 0.6])


def test_difficulty_from_the_source_ignores_other_systems():
    reference, source, own = states([1, 0, 0], [0, 1, 0]), states([0.6, 0, 0.8]), states([1, 0, 0])
    alone, beside = (bertscore.compare(some, [reference], source)[0] for some in ([own], [own, reference]))
    assert list(alone) == list(beside)
    assert bertscore.scores(alone[None])["da-bertscore-r"] == pytest.approx([0.4 / 1.4])


def test_bertscore_of_empty_texts_is_zero():
    assert not bertscore.compare([states()], [states([1, 0, 0])])[0, :-1].any()
    assert not bertscore.compare([states([1, 0, 0])], [states()])[0, :-1].any()


def test_pos_bleu():
    rows = bleu.count([["ADJ", "NOUN", "VERB"]], [[["NOUN", "VERB", "ADJ"]]])
    found = parts_of_speech.bleu_scores(rows)
    assert [found["pos-bleu-1"][0], found["pos-bleu-2"][0]] == pytest.approx([1, math.sqrt(2 / 3)])


def test_errors_by_word_class():
    tags = {
        "Žena prišiel do dom a spala": ["NOUN", "VERB", "ADP", "NOUN", "CCONJ", "VERB"],
        "Žena prišla z domu spala by": ["NOUN", "VERB", "ADP", "NOUN", "VERB", "AUX"],
    }
    hypothesis, reference = (SplitText(text, "sk") for text in tags)
    rows = parts_of_speech.class_statistics(Corpus([hypothesis], [[reference]]), tags)
    found = {name: value[0] for name, value in parts_of_speech.class_scores(rows).items()}
    assert found.pop("content-word-errors") == 0
    assert list(found.values()) == [1] * 5


def test_tagger_reads_a_words_first_and_last_token():
    encoded = states([1, 0, 0], [2, 0, 0], [3, 0, 0], [4, 0, 0], [5, 0, 0])
    encoded.offsets = np.array([[0, 2], [2, 3], [3, 7], [7, 11], [11, 12]])  # "Je| |vent|ilom|."
    assert tagger.features(encoded, [(0, 2), (3, 11)])[:, [0, 3]].tolist() == [[1, 1], [3, 4]]


def test_tagger_weights_are_small():
    assert tagger.WEIGHTS_FILE.stat().st_size < 300_000


texts = st.text("ab č.水\n", max_size=12)


@given(st.lists(st.tuples(texts, texts, st.sampled_from(["", "sk", "zh"])), min_size=1, max_size=5))
def test_predictors_are_finite_and_independent_of_the_batch(rows):
    segments = [Segment("", target, "en", language, reference=wanted) for target, wanted, language in rows]
    together = scorers.FAMILY.measure(Batch(segments))
    assert together.shape == (len(rows), len(TEXT_MEASURES))
    assert np.isfinite(together).all()
    alone = np.vstack([scorers.FAMILY.measure(Batch([segment])) for segment in segments])
    assert (alone.astype(np.float32) == together.astype(np.float32)).all()


def test_predictors_ignore_how_accents_are_stored():
    text = "Zatvorte hlavný ventil čerpadla."
    segments = [
        Segment("", t, "en", "sk", reference=text) for t in (text, unicodedata.normalize("NFD", text))
    ]
    composed, decomposed = scorers.FAMILY.measure(Batch(segments))
    assert list(composed) == list(decomposed)
