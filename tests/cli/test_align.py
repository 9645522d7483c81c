import random

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from mtqa_plugin.aligning import beads
from mtqa_plugin.aligning.align import align_sentences
from mtqa_plugin.cli.main import main
from mtqa_plugin.language.sentences import split_sentences
from tests.formats.steps import pairs, save


def align(*arguments):
    return CliRunner().invoke(main, ["align", *map(str, arguments)])


def test_merges_and_gaps_are_found_by_meaning(samples, tmp_path):
    job = [pair for pair in pairs(samples / "reference.xlf")[:34] if pair[0].endswith(".")]
    source, target = (list(side) for side in zip(*job, strict=True))
    target[3:5] = [f"{target[3][:-1]}, {target[4].lower()}"]
    del source[20], target[11]
    save(tmp_path / "a.en.txt", " ".join(source))
    save(tmp_path / "a.sk.txt", "\r\n".join(target), "cp1250")
    result = align(tmp_path / "a.en.txt", tmp_path / "a.sk.txt", "-o", tmp_path / "a.tmx")
    assert "1 only in the source, 1 only in the translation, 1 joined" in result.output
    expected = [*job[:3], (f"{job[3][0]} {job[4][0]}", target[3]), *job[5:]]
    expected[11], expected[19] = (job[12][0], ""), ("", job[20][1])
    assert pairs(tmp_path / "a.tmx") == expected


def test_one_sentence_that_became_two(tmp_path):
    source = save(tmp_path / "a.txt", "Close the valve and switch off the pump.")
    target = save(tmp_path / "b.txt", "Zatvorte ventil. Vypnite čerpadlo.")
    assert "--source-lang" in align(source, target).output
    align(source, target, "-o", tmp_path / "a.xlf", "--source-lang", "en", "--target-lang", "sk")
    assert pairs(tmp_path / "a.xlf") == [(source.read_text("utf-8"), target.read_text("utf-8"))]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        (
            "Montáž\nPrišiel Ing. Novák, t. j. šéf. Odišiel.",
            ["Montáž", "Prišiel Ing. Novák, t. j. šéf.", "Odišiel."],
        ),
        (
            "Montáž\n\nVentil vám\nvymení pán\nNovák. Hotovo.",
            ["Montáž", "Ventil vám vymení pán Novák.", "Hotovo."],
        ),
    ],
)
def test_sentences_of_paragraphs_and_of_wrapped_text(text, sentences):
    assert split_sentences(text.split("\n"), "sk-SK") == sentences


@given(*[st.lists(st.integers(1, 300), max_size=12)] * 2)
def test_every_sentence_is_in_one_bead_in_order(source, target):
    found = align_sentences(["x" * n for n in source], ["x" * n for n in target], None)
    assert [index for bead in found for index in bead.source] == list(range(len(source)))
    assert [index for bead in found for index in bead.target] == list(range(len(target)))


def test_the_band_widens_for_a_missing_chapter(monkeypatch):
    monkeypatch.setattr(beads, "HALF_BAND", 20)
    lengths = random.Random(1).choices(range(20, 200), k=400)
    vectors = np.random.default_rng(1).normal(size=(400, 64)).astype(np.float32)
    source, target = beads.SentenceSums(lengths, vectors), beads.SentenceSums(lengths[100:], vectors[100:])
    found = beads.find_beads(source, target, beads.BY_MEANING)
    assert found[100:] == [(range(n + 100, n + 101), range(n, n + 1)) for n in range(300)]
