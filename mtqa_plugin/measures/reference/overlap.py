"""Word overlap: precision, recall and F; ROUGE (Lin 2004); METEOR (Lavie and Agarwal 2007).

METEOR matches forms, then lemmas, and no synonyms.
"""

from collections import defaultdict
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import LCSseq

from mtqa_plugin.measures.reference import ngrams
from mtqa_plugin.measures.reference.corpus import (
    Corpus,
    Scorer,
    Scores,
    averaged,
    f_score,
    means,
    ratio,
    spell,
    with_count,
)
from mtqa_plugin.measures.reference.text import SplitText

_ROUGE_NAMES = ("rouge-1", "rouge-2", "rouge-l")
_METEOR_ALPHA, _METEOR_BETA, _METEOR_GAMMA = 0.9, 3, 0.5


def _word_statistics(corpus: Corpus) -> np.ndarray:
    pairs = corpus.pairs()
    hypotheses, references = [h.tokens for h, _ in pairs], [r.tokens for _, r in pairs]
    found = ngrams.matches(hypotheses, [(reference,) for reference in references], 1)
    rows = np.hstack([found, ngrams.totals(hypotheses, 1), ngrams.totals(references, 1)])
    return corpus.best(rows, _word_scores(rows)["f-measure"])


def _word_scores(rows: np.ndarray) -> Scores:
    precision, recall = ratio(rows[:, 0], rows[:, 1]), ratio(rows[:, 0], rows[:, 2])
    return {"precision": precision, "recall": recall, "f-measure": f_score(precision, recall)}


def _rouge_statistics(corpus: Corpus) -> np.ndarray:
    pairs = corpus.pairs()
    hypotheses, references = [h.words for h, _ in pairs], [r.words for _, r in pairs]
    in_order = [LCSseq.similarity(*spell(h.words, r.words)) for h, r in pairs]
    found = np.column_stack([ngrams.matches(hypotheses, [(r,) for r in references], 2), in_order])
    both = ngrams.totals(hypotheses, 2) + ngrams.totals(references, 2)
    scores = ratio(2 * found, both[:, [0, 1, 0]])
    return with_count(np.column_stack([corpus.best(column, column) for column in scores.T]))


def _meteor(hypothesis: SplitText, reference: SplitText) -> float:
    """As NLTK computes it, with lemmas in place of English stems and without WordNet."""
    links: dict[int, int] = {}
    for given, wanted in ((hypothesis.words, reference.words), (hypothesis.lemmas, reference.lemmas)):
        taken = set(links.values())
        free = defaultdict(list)
        for place, word in enumerate(wanted):
            if place not in taken:
                free[word].append(place)
        for place in reversed(range(len(given))):
            if place not in links and free[given[place]]:
                links[place] = free[given[place]].pop()
    if not links:
        return 0.0
    chunks = 1 + sum(after != (i + 1, j + 1) for (i, j), after in pairwise(sorted(links.items())))
    mean = len(links) / (_METEOR_ALPHA * len(reference.words) + (1 - _METEOR_ALPHA) * len(hypothesis.words))
    return mean * (1 - _METEOR_GAMMA * (chunks / len(links)) ** _METEOR_BETA)


WORDS = Scorer(("precision", "recall", "f-measure"), _word_statistics, _word_scores)
ROUGE = Scorer(_ROUGE_NAMES, _rouge_statistics, means(_ROUGE_NAMES))
METEOR = averaged("meteor", _meteor)
