"""The statistics of every segment and system, for the measures that were asked for."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from mtqa_plugin.engine.progress import Advance
from mtqa_plugin.engine.settings import Settings
from mtqa_plugin.engine.workers import Workers, result_of
from mtqa_plugin.measures.reference import bertscore, bleu, nist, parts_of_speech, tagger
from mtqa_plugin.measures.reference.corpus import Corpus, Scores
from mtqa_plugin.measures.reference.scorers import SCORERS
from mtqa_plugin.measures.reference.table import BERTSCORE_MEASURES, POS_BLEU_MEASURES, WORD_CLASS_MEASURES
from mtqa_plugin.measures.reference.text import SplitText
from mtqa_plugin.scoring import term_scores
from mtqa_plugin.scoring.lining_up import LinedUpSegment
from mtqa_plugin.scoring.reading import TextUnit

if TYPE_CHECKING:
    from mtqa_plugin.encoder.runtime import Encoded

T = TypeVar("T")

_CHARACTERS_A_BATCH, _ENCODED_CHARACTERS_A_BATCH = 60_000, 10_000


class Counted(NamedTuple):
    """Statistics by system, segment and column, and how rows of them become scores."""

    statistics: np.ndarray
    scores: Callable[[np.ndarray], Scores]
    segment_scores: Callable[[np.ndarray], Scores] | None = None


@dataclass(frozen=True)
class Counting:
    """What to count. It is copied to every worker."""

    names: frozenset[str]
    language: str
    term_types: Sequence[str] | None  # None where there are no terms to score.
    has_tags: bool  # Whether every file gives its own parts of speech.
    encoder: Path | None = None
    nist_counts: Counter[nist.Gram] | None = None

    def wants(self, names: Collection[str]) -> bool:
        return not self.names.isdisjoint(names)

    @property
    def needs_tagger(self) -> bool:
        return self.wants(WORD_CLASS_MEASURES) or (self.wants(POS_BLEU_MEASURES) and not self.has_tags)

    @property
    def needs_encoder(self) -> bool:
        return self.needs_tagger or self.wants(BERTSCORE_MEASURES)

    def __call__(self, rows: Sequence[LinedUpSegment]) -> dict[str, np.ndarray]:
        """Statistics by the name of their first measure."""
        references = [[SplitText(unit.text, self.language) for unit in row.references] for row in rows]
        systems = zip(*[row.hypotheses for row in rows], strict=True)
        corpora = [
            Corpus([SplitText(unit.text, self.language) for unit in own], references) for own in systems
        ]
        found = {
            scorer.names[0]: [scorer.statistics(corpus) for corpus in corpora]
            for scorer in SCORERS
            if self.wants(scorer.names)
        }
        if "nist" in found:
            of_corpus = [nist.statistics(corpus, self.nist_counts) for corpus in corpora]
            found["nist"] = list(np.concatenate([of_corpus, found["nist"]], axis=2))
        if self.term_types is not None:
            count_terms = partial(term_scores.statistics, types=self.term_types)
            found["ema"] = [np.array(list(map(count_terms, rows, *corpus))) for corpus in corpora]
        return {
            name: np.array(each) for name, each in (found | self._count_with_encoder(rows, corpora)).items()
        }

    def _count_with_encoder(
        self, rows: Sequence[LinedUpSegment], corpora: Sequence[Corpus]
    ) -> dict[str, list[np.ndarray]]:
        """The measures that need the encoder or parts of speech."""
        texts = [unit.text for row in rows for unit in (*row.hypotheses, *row.references)]
        encoded = encode(texts, self.encoder) if self.needs_encoder else {}
        tags = {text: tagger.tag(text, own) for text, own in encoded.items()} if self.needs_tagger else {}

        def tags_of(unit: TextUnit) -> list[str]:
            return (
                [tag for tag in unit.tags or () if tag in tagger.TAGS] if self.has_tags else tags[unit.text]
            )

        found = {}
        if self.wants(BERTSCORE_MEASURES):
            sides = (
                ([encoded[u.text] for u in units] for units in (r.hypotheses, r.references)) for r in rows
            )
            found["bertscore-p"] = list(
                np.stack([bertscore.compare(ours, theirs) for ours, theirs in sides], axis=1)
            )
        if self.wants(POS_BLEU_MEASURES):
            wanted = [list(map(tags_of, row.references)) for row in rows]
            given = zip(*[map(tags_of, row.hypotheses) for row in rows], strict=True)
            found["pos-bleu-1"] = [bleu.count(own, wanted) for own in given]
        if self.wants(WORD_CLASS_MEASURES):
            found["verb-form-errors"] = [parts_of_speech.class_statistics(corpus, tags) for corpus in corpora]
        return found

    def counted(self, name: str, statistics: np.ndarray) -> Counted:
        if name == "nist":
            half, scores = statistics.shape[2] // 2, nist.SCORER.scores
            return Counted(
                statistics, lambda rows: scores(rows[:, :half]), lambda rows: scores(rows[:, half:])
            )
        readers: dict[str, tuple] = {
            **{scorer.names[0]: (scorer.scores, scorer.segment_scores) for scorer in SCORERS},
            "ema": (partial(term_scores.scores, types=self.term_types or ()),),
            "bertscore-p": (bertscore.scores,),
            "pos-bleu-1": (parts_of_speech.bleu_scores,),
            "verb-form-errors": (parts_of_speech.class_scores,),
        }
        return Counted(statistics, *readers[name])


def encode(texts: Sequence[str], folder: Path | None) -> Mapping[str, "Encoded"]:
    from mtqa_plugin.encoder.loading import load_encoder
    from mtqa_plugin.encoder.spec import BASE

    return load_encoder(BASE, folder).encode(texts)


def batches(items: Sequence[T], size_of: Callable[[T], int], for_encoder: bool) -> Iterator[Sequence[T]]:
    limit = _ENCODED_CHARACTERS_A_BATCH if for_encoder else _CHARACTERS_A_BATCH
    start = size = 0
    for end, item in enumerate(items, 1):
        size += size_of(item) + 1
        if size >= limit or end == len(items):
            yield items[start:end]
            start, size = end, 0


def count_statistics(
    rows: Sequence[LinedUpSegment], counting: Counting, settings: Settings, advance: Advance
) -> list[Counted]:
    def size_of(row: LinedUpSegment) -> int:
        return sum(len(unit.text) for unit in (*row.references, *row.hypotheses))

    if counting.needs_encoder:
        encode([], counting.encoder)  # Any download, or its failure, happens once and here.
    parts = []
    with closing(Workers(counting, settings.workers)) as workers:
        workers.expect(len(rows))
        some = list(batches(rows, size_of, counting.needs_encoder))
        for batch, future in zip(
            some, [workers.submit(b, counting.needs_encoder) for b in some], strict=True
        ):
            parts.append(result_of(future))
            advance(len(batch))
    return [
        counting.counted(name, np.concatenate([part[name] for part in parts], axis=1)) for name in parts[0]
    ]
