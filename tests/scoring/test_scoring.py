"""Term scores, significance, and the readers of test sets."""

import numpy as np
import pytest

from mtqa_plugin.engine.settings import Settings
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.document import ReadOptions
from mtqa_plugin.measures.reference.corpus import means, with_count
from mtqa_plugin.scoring import significance
from mtqa_plugin.scoring.counting import Counted
from mtqa_plugin.scoring.reading import read_text_file
from mtqa_plugin.scoring.run import score_systems


def tag(text, variants=None, kind="flexi"):
    return f'<term id="1" type="{kind}" src="x" tgt="{variants or text}"> {text} </term>'


@pytest.fixture
def score(tmp_path):
    def scores(hypothesis, reference, source=None):
        for name, text in (("hyp", hypothesis), ("ref", reference), ("src", source or "")):
            (tmp_path / name).write_text(text + "\n", "utf-8")
        paths = [tmp_path / "hyp"], [tmp_path / "ref"]
        board = score_systems(
            *paths, source=source and tmp_path / "src", settings=Settings(target_language="en")
        )
        return board.systems[0].scores

    return scores


@pytest.mark.parametrize(
    ("hypothesis", "reference", "surface", "any_form"),
    [
        ("my moots", f"my {tag('mutual', 'mutual|moots')}", 100, 100),
        ("my albums", f"my {tag('album')}", 0, 100),
        ("my albumen", f"my {tag('album')}", 0, 0),
        ("one bias", f"{tag('bias')} and {tag('bias')}", 50, 50),
        ("album and albums", f"{tag('album')} and {tag('album')}", 50, 100),
        ("fan club", f"{tag('fan club')} or {tag('club')}", 50, 50),
        ("ult , favourite", f"{tag('ult', 'ult|favourite')} , {tag('ult')}", 100, 100),
        ("my BIAS", f"my {tag('bias')}", 100, 100),
        ("on IG", f"on {tag('ig', kind='slang')}", 0, 0),
        ("she stanned", f"she {tag('stanned', 'stan')}", 100, 100),
    ],
)
def test_term_accuracy(score, hypothesis, reference, surface, any_form):
    found = score(hypothesis, reference)
    assert (found["ema-surface"], found["ema"]) == (surface, any_form)


def test_accuracy_by_type_and_the_papers_attribute_names(score):
    printed = '<term id="2" type="group-NE" source="용수" target="Yongsoo"> Yongsoo </term>'
    found = score("Yongsu showed a pc", f"{printed} showed a {tag('pc')}")
    assert (found["ema"], found["ema:group-ne"], found["ema:group-lexicon"]) == (50, 0, 100)


def test_one_minus_term_doubles_edits_on_terms_and_averages_segments(score):
    reference = f"join the {tag('fan club')} now\nsee you"
    assert score("join the fan team now\nsee you", reference)["1-term"] == pytest.approx(
        100 * (1 - 2 / 5 / 2)
    )
    assert score("join a fan club now\nsee me", reference)["1-term"] == pytest.approx(100 * (1 - 0.7 / 2))


def test_tags_in_the_source_serve_when_the_reference_has_none(score):
    found = score("my favourite", "my bias", source=f"내 {tag('최애', 'bias')}")
    assert (found["ema"], found["1-term"]) == (0, 0)


def test_a_broken_tag_is_refused(score):
    with pytest.raises(MtqaError, match="ref:2: a <term> tag is not closed"):
        score("a\nb", 'a\n<term tgt="b"> b')


def p_value(first, second):
    statistics = np.array([with_count(first), with_count(second)])
    samples = significance.resample([Counted(statistics, means(["m"]))], 400, seed=1)["m"]
    return significance.p_value(second.mean() - first.mean(), samples[1] - samples[0])


def test_equal_systems_differ_by_chance_about_one_time_in_twenty():
    random = np.random.default_rng(0)
    alarms = [p_value(*random.normal(size=(2, 80))) < 0.05 for _ in range(200)]
    assert 0.02 < np.mean(alarms) < 0.1


def test_pairing_finds_a_small_steady_gain():
    scores = np.random.default_rng(0).normal(size=50)
    assert p_value(scores, scores + 0.01) < 0.01
    assert p_value(scores, scores) == 1


def read(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    return read_text_file(tmp_path / name, ReadOptions(), [])


def test_sgml(tmp_path):
    text = (
        "<refset srclang=any trglang='fr'>\n<DOC docid=\"a\">\n<seg id=1> p < 0,05 & R&D\n &amp; "
        + tag("l&apos;eau", "l&apos;eau|&quot;eau&quot;")
        + '</seg>\n<seg id="2"/></DOC><doc docid="b"><seg id="1">x</seg></doc></refset>'
    )
    side = read(tmp_path, "ref.sgm", text)
    assert (side.source_language, side.target_language) == ("", "fr")
    assert [unit[:3] for unit in side.units] == [
        ("p < 0,05 & R&D & l'eau", 3, "a/1"),
        ("", 5, "a/2"),
        ("x", 5, "b/1"),
    ]
    assert side.units[0].terms[0].variants == ("l'eau", '"eau"')


def test_sgml_segments_are_matched_by_id(tmp_path):
    first, second = '<seg id="1">one</seg>\n', '<seg id="2">two</seg>\n'
    for name, text in (("ref", first + second), ("turned", second + first), ("short", first)):
        (tmp_path / name).write_text(text)
    assert score_systems(str(tmp_path / "turned"), tmp_path / "ref").systems[0].scores["ter"] == 0
    with pytest.raises(MtqaError, match='it lacks segment "2"'):
        score_systems([tmp_path / "short"], [tmp_path / "ref"])


def word(number, form, part, last="_"):
    return "\t".join([number, form, "_", part, *"_____", last]) + "\n"


def test_conllu_with_a_contraction_and_an_empty_node(tmp_path):
    words = [("1-2", "Aby", "_"), ("1", "Aby", "SCONJ"), ("2", "by", "AUX"), ("2.1", "on", "PRON")]
    words += [("3", "spal", "VERB", "SpaceAfter=No"), ("4", ".", "PUNCT")]
    text = (
        "# newdoc\n\n"
        + "".join(word(*each) for each in words)
        + "\n# text = Áno!\n"
        + word("1", "Áno", "PART")
    )
    assert [(unit.text, unit.tags) for unit in read(tmp_path, "a.conllu", text).units] == [
        ("Aby spal.", ("SCONJ", "AUX", "VERB", "PUNCT")),
        ("Áno!", ("PART",)),
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.sgm", '<doc>\n<seg id="1">a\n<seg id="2">b</seg>', "a.sgm:2: this <seg> is not closed"),
        ("a.conllu", "# text = a\n1 a a NOUN\n", "a.conllu:2: a CoNLL-U line needs"),
        ("a.conllu", word("1", "a", "_"), 'a.conllu:1: "a" has no part of speech'),
        ("a.txt", "a\n" + "word " * 30_000, "a.txt:2: a segment is longer than"),
    ],
    ids=["open-segment", "spaces", "no-tag", "too-long"],
)
def test_bad_files_are_named_with_their_line(tmp_path, name, text, message):
    with pytest.raises(MtqaError, match=message):
        read(tmp_path, name, text)
