"""POS-BLEU (Popović and Ney 2009), and the lemma alignment's errors by word class."""

from collections.abc import Mapping, Sequence

import numpy as np

from mtqa_plugin.encoder.spec import BASE
from mtqa_plugin.measures.family import Batch
from mtqa_plugin.measures.reference import bleu, tagger
from mtqa_plugin.measures.reference.corpus import Corpus, Scores, sums
from mtqa_plugin.measures.reference.lemma_errors import find_errors
from mtqa_plugin.measures.reference.predictors import corpus_of, family
from mtqa_plugin.measures.reference.table import POS_BLEU_MEASURES, WORD_CLASS_MEASURES
from mtqa_plugin.measures.reference.text import SplitText

_CLASSES = tuple(WORD_CLASS_MEASURES)
_FORM_CLASS = {
    **dict.fromkeys(("VERB", "AUX"), "verb-form-errors"),
    **dict.fromkeys(("NOUN", "PROPN", "ADJ", "PRON", "DET", "NUM"), "nominal-form-errors"),
}
_CHOICE_CLASS = {
    **dict.fromkeys(("NOUN", "PROPN", "VERB", "ADJ", "ADV"), "content-word-errors"),
    **dict.fromkeys(("ADP", "PRON", "DET"), "function-word-errors"),
    **dict.fromkeys(("AUX", "PART"), "auxiliary-errors"),
    **dict.fromkeys(("CCONJ", "SCONJ"), "conjunction-errors"),
}

class_scores = sums(_CLASSES)


def bleu_scores(rows: np.ndarray) -> Scores:
    """From `bleu.count` of the tags."""
    return {name: bleu.add_one(rows, order) for order, name in enumerate(POS_BLEU_MEASURES, 1)}


def _count_classes(
    hypothesis: SplitText, reference: SplitText, tags: Mapping[str, Sequence[str]]
) -> list[int]:
    """A word in place of one of another class counts for both classes."""
    found: list[str | None] = []
    for kind, given, wanted in find_errors(hypothesis, reference):
        sides = ((hypothesis, given), (reference, wanted))
        involved = [tags[text.raw][place] for text, place in sides if place is not None]
        if kind == "inflection":
            found.append(_FORM_CLASS.get(involved[0]))
        elif kind != "order":
            found += {_CHOICE_CLASS.get(tag) for tag in involved}
    return [found.count(name) for name in _CLASSES]


def class_statistics(corpus: Corpus, tags: Mapping[str, Sequence[str]]) -> np.ndarray:
    """`tags` holds the tagger's tags for every text."""
    rows = np.array([_count_classes(h, r, tags) for h, r in corpus.pairs()], float).reshape(-1, len(_CLASSES))
    return corpus.best(rows, -rows.sum(axis=1))


def _score(batch: Batch) -> Scores:
    corpus = corpus_of(batch.segments, compose=False)
    pairs = corpus.pairs()
    tags = {text.raw: tagger.tag(text.raw, batch.encoded[text.raw]) for pair in pairs for text in pair}
    rows = bleu.count([tags[h.raw] for h, _ in pairs], [[tags[r.raw]] for _, r in pairs])
    return bleu_scores(rows) | class_scores(class_statistics(corpus, tags))


FAMILY = family("parts-of-speech", POS_BLEU_MEASURES | WORD_CLASS_MEASURES, _score, (BASE,))
