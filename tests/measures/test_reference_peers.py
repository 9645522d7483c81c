"""Each measure against the implementation that users compare it with."""

import random

import cer
import jiwer
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.translate.meteor_score import meteor_score
from nltk.translate.nist_score import corpus_nist, sentence_nist
from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from bench.harness import read_rows
from mtqa_plugin.language.lemmas import lemma
from mtqa_plugin.measures.reference import ngrams, nist
from mtqa_plugin.measures.reference.corpus import Corpus
from mtqa_plugin.measures.reference.scorers import SCORERS
from mtqa_plugin.measures.reference.text import SplitText, tokenize

WORDS = [
    "a",
    "A",
    "the",
    "ventil",
    "ventilu",
    "Čerpadlo",
    "čerpadlo,",
    "(tlak)",
    "3,5",
    "1-2",
    "e.g.",
    "don't",
    "x&amp;y",
    "...",
    "—",
    "水",
    "😀",
    ".",
    "!",
]
sentences = st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join)
long_sentences = st.lists(st.sampled_from(WORDS), min_size=5, max_size=14).map(" ".join)


def corpora(texts=sentences, most_references=3):
    segment = st.tuples(texts, st.lists(texts, min_size=1, max_size=most_references))
    return st.lists(segment, min_size=1, max_size=4)


def build(segments, language=""):
    return Corpus(
        [SplitText(h, language) for h, _ in segments],
        [[SplitText(r, language) for r in own] for _, own in segments],
    )


def ours(name, segments, language=""):
    """The segment scores and the corpus score."""
    scorer = next(scorer for scorer in SCORERS if name in scorer.names)
    rows = scorer.statistics(build(segments, language))
    return list(scorer.per_segment(rows)[name]), scorer.scores(rows.sum(axis=0, keepdims=True))[name][0]


def assert_like_sacrebleu(name, segments, metric, segment_metric=None, language=""):
    each, whole = ours(name, segments, language)
    expected = [(segment_metric or metric).sentence_score(h, own).score / 100 for h, own in segments]
    assert each == pytest.approx(expected, abs=1e-9)
    most = max(len(own) for _, own in segments)
    streams = list(zip(*[own + [None] * (most - len(own)) for _, own in segments], strict=True))
    assert whole == pytest.approx(
        metric.corpus_score([h for h, _ in segments], streams).score / 100, abs=1e-9
    )


PEERS = {
    "bleu": (BLEU(force=True), BLEU(effective_order=True)),
    **{f"bleu-{n}": (BLEU(smooth_method="none", max_ngram_order=n),) for n in (1, 2, 3, 4)},
    **{f"bleu-{n}-smooth": (BLEU(smooth_method="add-k", max_ngram_order=n),) for n in (2, 3, 4)},
    "chrf": (CHRF(),),
    "chrf++": (CHRF(word_order=2),),
    "ter": (TER(),),
}


@pytest.mark.parametrize("name", PEERS)
@settings(max_examples=25)
@given(corpora())
def test_values_are_sacrebleus(name, segments):
    assert_like_sacrebleu(name, segments, *PEERS[name])


@settings(max_examples=300)
@given(st.text("a1.,-' &\n(\u00a0\u0663", max_size=10))
def test_tokens_are_mtevals(text):
    assert tokenize(text, "13a") == Tokenizer13a()(text.rstrip()).split()


@settings(max_examples=150)
@given(st.text("ab(.' \n\x1f", max_size=8), st.text("ab(.' ", max_size=8))
def test_chrf_splits_words_as_sacrebleu_does(hypothesis, reference):
    assert_like_sacrebleu("chrf++", [(hypothesis, [reference])], *PEERS["chrf++"])


@pytest.mark.parametrize(("language", "tokenizer"), [("zh-Hans", "zh"), ("ja", "char")])
def test_languages_without_spaces_get_their_tokenizer(language, tokenizer):
    segments = [
        ("请关闭 USB 阀门，然后等待。", ["请先关闭 USB 阀门并等待。"]),
        ("バルブを閉める", ["弁を閉める"]),
    ]
    peers = BLEU(tokenize=tokenizer), BLEU(tokenize=tokenizer, effective_order=True)
    assert_like_sacrebleu("bleu", segments, *peers, language=language)
    assert ours("ter", segments[1:], "ja")[1] == pytest.approx(3 / 5)


def hard_pairs():
    """Pairs that leave sacrebleu's beam, or that reach its limits on shifts."""
    rng = random.Random(1)
    words = [f"w{n}" for n in range(70)]
    filler = [f"x{n}" for n in range(32)]
    yield filler + words[:30], words[:30]
    yield words[:30], filler + words[:30]
    yield words[:35] + filler, filler[::-1][:28] + words[:20] + words[25:35] + words[20:25]
    yield words[55:] + words[:55], words
    yield words[:1], words[::-1]
    yield words[60:62], words * 2
    yield words, words[40:42]
    yield rng.choices("abc", k=30), rng.choices("abc", k=30)
    for _ in range(8):
        wanted = rng.choices(words, k=rng.randint(26, 60))
        cut = rng.randrange(len(wanted))
        yield wanted[cut:][: rng.randint(5, 20)] + rng.choices(words, k=rng.randint(0, 12)), wanted


@pytest.mark.parametrize(("hypothesis", "reference"), list(hard_pairs()))
def test_ter_keeps_sacrebleus_beam_and_limits(hypothesis, reference):
    hypothesis, reference = " ".join(hypothesis), " ".join(reference)
    expected = TER().sentence_score(hypothesis, [reference]).score / 100
    assert ours("ter", [(hypothesis, [reference])])[1] == pytest.approx(expected)


def test_counts_do_not_depend_on_how_many_segments_share_a_pass(monkeypatch):
    segments = [(" ".join(WORDS[n:]), [" ".join(WORDS[: -n - 1])]) for n in range(12)]
    together = ours("chrf++", segments)
    monkeypatch.setattr(ngrams, "_SYMBOLS_A_PASS", 40)
    assert ours("chrf++", segments) == together


@pytest.mark.parametrize("name", ["wer", "wil", "wip"])
@given(corpora(most_references=1))
def test_values_are_jiwers(name, segments):
    segments = [(h, [own[0] or "x"]) for h, own in segments]
    peer = getattr(jiwer, name)
    each, whole = ours(name, segments)
    assert each == pytest.approx([peer(own[0], h) for h, own in segments])
    assert whole == pytest.approx(peer([own[0] for _, own in segments], [h for h, _ in segments]))


@given(corpora(long_sentences))
def test_character_is_cers(segments):
    expected = [min(cer.calculate_cer(h.split(), r.split()) for r in own) for h, own in segments]
    each, whole = ours("character", segments)
    assert each == pytest.approx(expected)
    assert whole == pytest.approx(np.mean(expected))


@given(corpora(long_sentences, most_references=2))
def test_nist_is_nltks(segments):
    corpus = build(segments)
    hypotheses = [h.tokens for h in corpus.hypotheses]
    references = [[r.tokens for r in own] for own in corpus.references]
    assert ours("nist", segments)[0] == pytest.approx(list(map(sentence_nist, references, hypotheses)))
    rows = nist.statistics(corpus, nist.frequencies(r for own in corpus.references for r in own))
    whole = nist.SCORER.scores(rows.sum(axis=0, keepdims=True))["nist"][0]
    assert whole == pytest.approx(corpus_nist(references, hypotheses))


class LemmasAndNoSynonyms:
    def stem(self, word):
        return lemma(word, "sk")

    def synsets(self, word):
        return []


@given(corpora())
def test_meteor_is_nltks(segments):
    stand_in = LemmasAndNoSynonyms()
    expected = [
        meteor_score([r.words for r in own], h.words, stemmer=stand_in, wordnet=stand_in)
        for h, own in zip(*build(segments, "sk"), strict=True)
    ]
    assert ours("meteor", segments, "sk")[0] == pytest.approx(expected)


def test_real_translations(shared):
    segments = [(r["target"], [r["reference"]]) for r in read_rows("labelled/train/qrev.en-hr")[::12]]
    for name in ("bleu", "chrf++", "ter"):
        assert_like_sacrebleu(name, segments, *PEERS[name])
    expected = [cer.calculate_cer(h.split(), own[0].split()) for h, own in segments]
    assert ours("character", segments)[0] == pytest.approx(expected)
