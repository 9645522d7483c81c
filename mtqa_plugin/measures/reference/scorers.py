"""The measures that need nothing but the texts."""

from mtqa_plugin.measures.family import Batch
from mtqa_plugin.measures.reference import (
    bleu,
    character,
    chrf,
    lemma_errors,
    nist,
    overlap,
    ter,
    word_errors,
)
from mtqa_plugin.measures.reference.corpus import Scores
from mtqa_plugin.measures.reference.predictors import corpus_of, family
from mtqa_plugin.measures.reference.table import TEXT_MEASURES

SCORERS = (
    bleu.SCORER,
    nist.SCORER,
    chrf.SCORER,
    overlap.WORDS,
    overlap.ROUGE,
    overlap.METEOR,
    ter.SCORER,
    character.SCORER,
    word_errors.SCORER,
    lemma_errors.SCORER,
)


def _score(batch: Batch) -> Scores:
    corpus = corpus_of(batch.segments)
    scores: Scores = {}
    for scorer in SCORERS:
        scores |= scorer.per_segment(scorer.statistics(corpus))
    return scores


FAMILY = family("reference", TEXT_MEASURES, _score)
