"""Turning reference-based measures into predictors of a model."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from mtqa_plugin.encoder.spec import EncoderSpec
from mtqa_plugin.language.scripts import unspaced_language
from mtqa_plugin.measures.family import Batch, Family
from mtqa_plugin.measures.reference.corpus import Corpus, Scores
from mtqa_plugin.measures.reference.table import VERSION, Measure
from mtqa_plugin.measures.reference.text import SplitText
from mtqa_plugin.segment import Segment


def corpus_of(segments: Sequence[Segment], compose: bool = True) -> Corpus:
    """With `compose`, accents are joined to their letters, so that two ways to store them are no error."""
    hypotheses, references = [], []
    for segment in segments:
        target, reference = segment.target, segment.reference or ""
        if compose:
            target, reference = unicodedata.normalize("NFC", target), unicodedata.normalize("NFC", reference)
        language = segment.target_language or unspaced_language(reference)
        hypotheses.append(SplitText(target, language))
        references.append([SplitText(reference, language)])
    return Corpus(hypotheses, references)


def family(
    name: str,
    measures: Mapping[str, Measure],
    score: Callable[[Batch], Scores],
    encoders: tuple[EncoderSpec, ...] = (),
) -> Family:
    def measure(batch: Batch) -> np.ndarray:
        scores = score(batch)
        # The tenth error says less than the first, and a long segment must not swamp a regression.
        columns = [np.log1p(scores[n]) if m.kind == "count" else scores[n] for n, m in measures.items()]
        return np.column_stack(columns)

    descriptions = {predictor: entry.description for predictor, entry in measures.items()}
    return Family(name, f"{name}:{VERSION}", descriptions, measure, encoders, needs_reference=True)
