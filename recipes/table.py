"""The measurements that the shipped regressions are fitted on.

The word head never learnt from these rows, or, for QRev, a head that left the document out scores them.
"""

import pickle
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path
from random import Random

import numpy as np
from translate.storage.mo import mofile

from mtqa_plugin.jobs.references import likeness
from mtqa_plugin.language.words import count_words
from mtqa_plugin.measures import word_errors
from mtqa_plugin.measures.family import Batch
from mtqa_plugin.measures.measurer import Measurer, available
from mtqa_plugin.segment import Segment
from recipes.data import HELD_OUT_SCORES
from recipes.examples import Example
from recipes.planting.examples import sound_example
from recipes.states import StateStore

ROWS_A_BATCH = 200
PLANTED_ROWS = 5000
INTERFACE_STRINGS = {"sk": 700, "cs": 100, "pl": 50, "ru": 50, "de": 50}
PREDICTORS = available(encoder=True, reference=True)
WITHOUT_REFERENCE = available(encoder=True, reference=False)


@dataclass(frozen=True)
class Table:
    examples: Sequence[Example]
    values: np.ndarray  # A column for each of PREDICTORS; NaN where a reference is lacking.

    def where(self, keep: Sequence[bool]) -> "Table":
        return Table(
            [each for each, kept in zip(self.examples, keep, strict=True) if kept], self.values[keep]
        )

    def columns(self, names: Sequence[str]) -> np.ndarray:
        return self.values[:, [PREDICTORS.index(name) for name in names]]

    @property
    def words(self) -> np.ndarray:
        return np.array([count_words(each.target) for each in self.examples])


def interface_examples() -> Iterator[Example]:
    """People's translations of Django's interface, as sound short strings for the thresholds."""
    for language, count in INTERFACE_STRINGS.items():
        pairs = {}
        for path in sorted(Path(str(files("django"))).glob(f"**/locale/{language}/LC_MESSAGES/*.mo")):
            units = mofile.parsefile(str(path)).units
            plain = (unit for unit in units if unit.source and not unit.hasplural() and not unit.getcontext())
            pairs |= {str(unit.source): str(unit.target) for unit in plain}
        for source, target in Random(0).sample(list(pairs.items()), min(count, len(pairs))):
            yield sound_example(source, target, f"en-{language}", "interface", source)


def paragraph_examples(sentences: Sequence[Example]) -> Iterator[Example]:
    """Sound neighbouring sentences, joined, so that the thresholds also know long segments."""
    chance = Random(0)
    for start in range(0, len(sentences), 5):
        run = sentences[start : start + chance.randint(2, 6)]
        if len({(each.pair, each.doc) for each in run}) == 1:
            source, target = (
                " ".join(texts) for texts in zip(*((e.source, e.target) for e in run), strict=True)
            )
            yield replace(run[0], source=source, target=target, set="ntrex-paragraphs")


def without_shifted_references(examples: Sequence[Example]) -> list[Example]:
    """A few of QRev's references belong to the row before or after."""
    cleaned = []
    for at, each in enumerate(examples):
        own = likeness(each.target, each.reference or "")
        nearby = (other for other in examples[max(at - 3, 0) : at + 4] if other.source != each.source)
        shifted = any(likeness(each.target, other.reference or "") > own + 0.3 for other in nearby)
        cleaned.append(replace(each, reference=None) if shifted else each)
    return cleaned


def measure(examples: Sequence[Example], store: StateStore) -> np.ndarray:
    store.add(text for each in examples for text in (each.source, each.target, each.reference or ""))
    values = np.full((len(examples), len(PREDICTORS)), np.nan, np.float32)
    for has_reference, names in ((True, PREDICTORS), (False, WITHOUT_REFERENCE)):
        measurer = Measurer(names)
        rows = [at for at, each in enumerate(examples) if bool(each.reference) == has_reference]
        for start in range(0, len(rows), ROWS_A_BATCH):
            chosen = rows[start : start + ROWS_A_BATCH]
            segments = [
                Segment(each.source, each.target, *each.pair.split("-"), reference=each.reference)
                for each in (examples[at] for at in chosen)
            ]
            texts = {text for each in segments for text in (each.source, each.target, each.reference or "")}
            batch = Batch.of_states(segments, {text: store[text] for text in texts})
            values[np.ix_(chosen, [PREDICTORS.index(name) for name in names])] = measurer.values(batch)
    return values


def build_table(annotated: Sequence[Example], planted: Sequence[Example], store: StateStore) -> Table:
    qrev = without_shifted_references(
        [each for each in annotated if each.set == "qrev" and each.split != "test"]
    )
    others = [each for each in annotated if each.set != "qrev" and each.split == "dev" and not each.human]
    sizes = Counter((each.set, each.pair) for each in others)
    others = [each for each in others if sizes[each.set, each.pair] >= 50]
    held_out = [each for each in planted if each.split == "dev"]
    sound = list({(each.source, each.target): each for each in held_out if each.human}.values())
    edited = Random(0).sample([each for each in held_out if not each.human], PLANTED_ROWS)
    paragraphs = paragraph_examples([each for each in sound if each.set == "ntrex"])
    examples = [*qrev, *others, *sound, *edited, *paragraphs, *interface_examples()]
    values = measure(examples, store)
    scores = pickle.loads(HELD_OUT_SCORES.read_bytes())
    columns = [PREDICTORS.index(name) for name in word_errors.PREDICTORS]
    values[: len(qrev), columns] = [word_errors.pooled([scores[each.source, each.target]]) for each in qrev]
    return Table(examples, values)
