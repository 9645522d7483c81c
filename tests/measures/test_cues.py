import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtqa_plugin.measures import cues, surface
from mtqa_plugin.measures.family import Batch
from mtqa_plugin.segment import Segment

FAMILIES = (cues.FAMILY, surface.FAMILY)


def values(source, target, language="sk"):
    batch = Batch([Segment(source, target, "en", language)])
    return {
        name: value
        for family in FAMILIES
        for name, value in zip(family.predictors, family.measure(batch)[0], strict=True)
    }


@pytest.mark.parametrize(
    ("predictor", "language", "source", "sound", "faulty"),
    [
        ("negation_lost", "sk", "Do not touch it.", "Nedotýkajte sa toho.", "Dotýkajte sa toho."),
        ("negation_added", "sk", "It runs.", "Beží.", "Nebeží."),
        ("negation_added", "cs", "It works.", "Funguje to.", "Nefunguje to."),
        ("negation_lost", "pl", "It doesn’t work.", "To nie działa.", "To działa."),
        ("negation_lost", "sr", "It is not good.", "Није добро.", "Добро је."),
        ("negation_lost", "ru", "It is not ready.", "Это не готово.", "Это готово."),
        ("negation_lost", "de", "I have no time.", "Ich habe keine Zeit.", "Ich habe Zeit."),
        ("negation_lost", "fr", "It is not ready.", "Ce n’est pas prêt.", "C’est prêt."),
        ("negation_added", "es", "It works.", "Funciona.", "No funciona."),
        ("negation_unpaired", "sk", "He never came.", "Nikdy neprišiel.", "Nikdy prišiel."),
        ("modal_swapped", "sk", "You must wait.", "Musíte počkať.", "Môžete počkať."),
        ("modal_lost", "sk", "It should work.", "Malo by to fungovať.", "Funguje to."),
        ("conditional_mismatch", "sk", "He would go.", "Išiel by.", "Išiel."),
        ("order_mismatch", "sk", "Press the button.", "Stlačte tlačidlo.", "Stlačí tlačidlo."),
        ("tense_mismatch", "sk", "It was cold.", "Bola zima.", "Bude zima."),
        ("person_mismatch", "sk", "They are here.", "Sú tu.", "Sme tu."),
        ("link_swapped", "sk", "Stop if it leaks.", "Zastavte, ak tečie.", "Zastavte, hoci tečie."),
        ("link_lost", "sk", "I stay because it rains.", "Ostanem, lebo prší.", "Ostanem, prší."),
        ("comma_missing", "sk", "He said that it rains.", "Povedal, že prší.", "Povedal že prší."),
        ("case_clash", "sk", "with new pumps", "s novými čerpadlami", "s nových čerpadlách"),
        ("agreement_clash", "sk", "We did it.", "Urobili sme to.", "Urobil sme to."),
        ("non_words", "sk", "The pump runs.", "To čerpadlo beží.", "To čerpadlisko beží."),
        ("foreign_words", "sk", "The gasket is old.", "To tesnenie je staré.", "Ten gasket je starý."),
        ("question_mismatch", "zh", "Is it on?", "它开着吗？", "它开着。"),
        ("doubled_words", "fi", "It is on.", "Se on päällä.", "Se on on päällä."),
        ("sentence_gap", "sk", "It leaks. Stop it.", "Tečie. Zastavte to.", "Zastavte to."),
        (
            "too_short",
            "sk",
            "Close the valve and wait for the pump.",
            "Zatvorte ventil a počkajte na čerpadlo.",
            "Zatvorte.",
        ),
    ],
)
def test_a_predictor_tells_the_fault_from_the_sound_translation(predictor, language, source, sound, faulty):
    assert values(source, sound, language)[predictor] == 0
    assert values(source, faulty, language)[predictor] > 0


def test_a_negative_word_may_be_translated_by_a_negation():
    assert values("The pump failed to start.", "Čerpadlo sa nespustilo.")["negation_added"] == 0


def test_comparisons_are_zero_for_a_language_without_facts():
    found = values("You must not go because it rained.", "Et saa mennä, koska satoi.", "qaa")
    assert not any(value for name, value in found.items() if name.endswith(("_lost", "_gap", "_shortfall")))
    assert found["source_negations"] > 0


def test_placeholders_are_not_words():
    assert values("Delete %1$s now", "Teraz odstrániť %1$s")["length"] == pytest.approx(math.log(3))


TEXTS = st.lists(
    st.sampled_from(["not", "by", "mal", "even", "if", "ne", "s", ".", "{0}"]) | st.text(max_size=5)
).map(" ".join)


@given(
    st.lists(st.builds(Segment, TEXTS, TEXTS, st.just("en"), st.sampled_from(["sk", "zh", ""])), max_size=4)
)
def test_values_are_finite_and_do_not_depend_on_the_batch(segments):
    for family in FAMILIES:
        together = family.measure(Batch(segments))
        assert together.shape == (len(segments), len(family.predictors))
        assert np.isfinite(together).all()
        for row, segment in zip(together, segments, strict=True):
            assert np.array_equal(row, family.measure(Batch([segment]))[0])
