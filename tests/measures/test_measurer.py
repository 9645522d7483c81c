import pickle

import numpy as np
import pytest

from mtqa_plugin.encoder.spec import BASE
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.measures.measurement import Measurement
from mtqa_plugin.measures.measurer import Measurer, available
from mtqa_plugin.segment import Link, Segment, Suspect

TEXTS = [
    ("Close the valve.", "Zatvorte ventil."),
    ("OK", "OK"),
    ("...", "…"),
    ("Save", "\u200b"),
    ("\u200b", "Uložiť"),
    ("The pump must not run dry. " * 90, "Čerpadlo nesmie bežať nasucho. " * 90),
    ("Close the valve before you open the pump.", "ポンプを開ける前にバルブを閉じてください。"),
]
SEGMENTS = [Segment(source, target, "en", "sk") for source, target in TEXTS]


def test_measurements_are_finite_and_the_same_in_any_batch():
    measurer = Measurer(available([BASE], reference=False))
    together = measurer.measure(SEGMENTS)
    assert np.isfinite([each.values for each in together]).all()
    assert [measurer.measure([each])[0].to_bytes() for each in SEGMENTS] == [
        each.to_bytes() for each in together
    ]


def test_values_come_in_the_order_asked_for():
    one, other = (
        Measurer(names).measure(SEGMENTS[:1])[0]
        for names in (["length", "marked_any"], ["marked_any", "length"])
    )
    assert one.values.tolist() == other.values.tolist()[::-1]
    assert one.values[0] == pytest.approx(np.log(3))


def test_a_measurement_survives_its_bytes():
    suspects = (Suspect(0, 4, "modality", 0.731), Suspect(None, None, "lexical", 0.5, 3, 9))
    measurement = Measurement(np.array([1.5, -2], np.float32), suspects, (Link(0, 3, 4, 9, 0.75),))
    back = Measurement.from_bytes(measurement.to_bytes())
    assert (back.values.tolist(), back.suspects, back.links) == ([1.5, -2], suspects, measurement.links)


def test_a_measurer_can_be_sent_to_another_process():
    assert (
        pickle.loads(pickle.dumps(Measurer(["marked_any"]))).signature == Measurer(["marked_any"]).signature
    )


def test_a_mistyped_predictor_gets_a_suggestion():
    with pytest.raises(MtqaError, match='"length"'):
        Measurer(["lenght"])
