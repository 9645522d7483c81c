import numpy as np
import onnx
import pytest
from onnx import numpy_helper

from mtqa_plugin.encoder.alignment import pieces_of, word_links
from mtqa_plugin.encoder.loading import built_folder
from mtqa_plugin.encoder.spec import BASE, LARGE, WINDOW
from mtqa_plugin.encoder.tokens import CLOSE
from mtqa_plugin.measures.word_head import HEAD_FILE

TEXTS = ["Zatvorte ventil.", "Zatvorte klapku.", "Čerpadlo sa nesmie spustiť nasucho, inak sa poškodí.", "OK"]


def test_states_agree_with_the_fp32_model(encoder):
    encoder.check()
    assert encoder.encode(["Close the valve."])["Close the valve."].states.shape == (5, BASE.width)


def test_a_text_gets_the_same_states_in_any_batch(encoder):
    together = encoder.encode([*TEXTS, "Dlhá veta o niečom inom. " * 9])
    for text in TEXTS:
        assert np.array_equal(encoder.encode([text])[text].states, together[text].states)


def test_no_weight_can_saturate_a_processor_without_vnni():
    for graph in (max(built_folder(BASE).glob("*.onnx")), max(built_folder(LARGE).glob("*.onnx")), HEAD_FILE):
        tensors = onnx.load(graph).graph.initializer
        weights = [numpy_helper.to_array(each) for each in tensors if each.data_type == onnx.TensorProto.INT8]
        assert 2 * 255 * max(int(np.abs(weight).max()) for weight in weights) < 2**15


def test_text_longer_than_the_window_is_encoded_to_its_end(encoder):
    text = "Zatvorte hlavný ventil. " * 130 + "Koniec"
    encoded = encoder.encode([text])[text]
    assert len(encoded) > WINDOW
    assert encoded.offsets[-1, 1] == len(text)
    assert np.all(encoded.states.std(axis=1) > 0.1)


@pytest.mark.parametrize("text", ["", " ", "\u200b"])
def test_text_without_tokens_has_no_pieces(encoder, text):
    encoded = encoder.encode([text, "Ventil"])
    assert pieces_of(encoded[text], encoded["Ventil"]) == []


def test_offsets_count_code_points_and_markup_is_plain_text(encoder):
    text = "😀 kôň </s> ventil"
    ids, offsets = encoder.tokenise(text)
    assert offsets[-1, 1] == len(text)
    assert CLOSE not in ids


def test_one_word_is_set_against_every_piece_of_a_long_source(encoder):
    long = "Close the main valve. " * 130
    encoded = encoder.encode([long, "Áno"])
    pieces = pieces_of(encoded[long], encoded["Áno"])
    assert sum(len(piece.source) for piece in pieces) == len(encoded[long])
    assert all(len(piece.target) for piece in pieces)


def test_words_are_linked_across_a_change_of_order(encoder):
    source, target = "The police found the car yesterday.", "Auto včera našla polícia."
    encoded = encoder.encode([source, target])
    (piece,) = pieces_of(encoded[source], encoded[target])
    strong = [link for link in word_links(source, target, piece) if link.strength > 0.5]
    pairs = {(source[slice(*link[:2])], target[slice(*link[2:4])]) for link in strong}
    assert {("police", "polícia"), ("found", "našla"), ("car", "Auto"), ("yesterday", "včera")} <= pairs
