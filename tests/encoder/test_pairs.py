import numpy as np
import pytest

from mtqa_plugin.encoder.alignment import word_links
from mtqa_plugin.encoder.loading import load_encoder
from mtqa_plugin.encoder.pairs import read_pairs
from mtqa_plugin.encoder.spec import LARGE

PAIRS = [("Close the valve.", "Zatvorte ventil."), ("Close the valve.", "Zatvorte klapku."), ("OK", "OK")]


@pytest.fixture(scope="module")
def large():
    return load_encoder(LARGE)


def test_a_pair_gets_the_same_scores_in_any_batch(large):
    together = read_pairs(large, [*PAIRS, ("A long text. " * 9, "Dlhý text. " * 9)])
    for pair, (expected,) in zip(PAIRS, together, strict=False):
        ((alone,),) = read_pairs(large, [pair])
        assert np.array_equal(alone.whole, expected.whole)
        assert np.array_equal(alone.tokens, expected.tokens)


def test_a_pair_longer_than_the_window_is_read_to_its_end(large):
    source, target = "Close the main valve. " * 50 + "End", "Zatvorte hlavný ventil. " * 50 + "Koniec"
    (pieces,) = read_pairs(large, [(source, target)])
    assert len(pieces) == 2
    assert sum(len(each.tokens) for each in pieces) == len(large.tokenise(target).ids)
    assert pieces[-1].piece.source.offsets[-1, 1] == len(source)


def test_a_side_without_tokens_gives_no_piece(large):
    assert [len(each) for each in read_pairs(large, [("Valve", "\u200b"), PAIRS[0], ("", "Ventil")])] == [
        0,
        1,
        0,
    ]


def test_words_are_linked_in_the_same_pass(large):
    source, target = "The police found the car yesterday.", "Auto včera našla polícia."
    ((scored,),) = read_pairs(large, [(source, target)])
    strong = [link for link in word_links(source, target, scored.piece) if link.strength > 0.5]
    pairs = {(source[slice(*link[:2])], target[slice(*link[2:4])]) for link in strong}
    assert {("police", "polícia"), ("found", "našla"), ("car", "Auto"), ("yesterday", "včera")} <= pairs
