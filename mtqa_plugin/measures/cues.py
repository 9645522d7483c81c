"""Predictors from the language facts: grammar that one side shows and the other does not.

A mark is lost when the source surely has it and the target has not even a hint of it, and added the other
way round. A comparison is 0 unless both languages have facts for its mark.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from mtqa_plugin.language.marks import LINKS, MODALS, PERSONS, Grammar, MarkReader, count_table, mark_reader
from mtqa_plugin.language.placeholders import blank, placeholder_spans
from mtqa_plugin.measures.family import Batch, Family

PREDICTORS = {
    "negation_lost": "the source is negated and the target is not",
    "negation_added": "the target is negated and the source is not",
    "negation_gap": "the two sides have different numbers of negations",
    "negation_unpaired": "a word such as 'never' lacks the negated verb that the language requires",
    "modal_lost": "a must, may or should of the source is missing",
    "modal_added": "the target has a must, may or should that the source lacks",
    "modal_swapped": "one of must, may and should became another",
    "modal_gap": "the two sides have different modal verbs or conditionals, however they are paraphrased",
    "conditional_mismatch": "only one side is in the conditional",
    "order_mismatch": "only one side gives an order",
    "tense_mismatch": "only one side is in the past or the future",
    "future_added": "the target has more future auxiliaries than the source",
    "person_mismatch": "only one side speaks of I, we or you",
    "link_lost": "a clause link of the source (because, but, if, ...) is missing",
    "link_added": "the target has a clause link that the source lacks",
    "link_swapped": "one kind of clause link became another",
    "link_surplus": "the target has clause links of kinds that the source has fewer of",
    "link_shortfall": "the source has clause links of kinds that the target has fewer of",
    "comma_missing": "a subordinate clause lacks its comma",
    "agreement_clash": "neighbouring words have endings that do not agree",
    "case_clash": "a preposition is followed by a case that it does not take",
    "non_words": "target words that are in neither the dictionary nor the source",
    "foreign_words": "source words kept in the target that its dictionary lacks",
    "added_pronouns": "subject pronouns in a language that mostly drops them",
    "source_non_words": "source words that are not in the dictionary",
    "source_negations": "negations in the source",
    "source_modals": "modal verbs and conditionals in the source",
    "source_links": "clause links in the source",
    "source_noun_stacks": "runs of three or more content words in the source",
    "source_participles": "-ing forms in the source",
    "source_back_references": "words such as 'it' and 'they', whose gender the source does not show",
    "first_person_past": "'I' with a past tense, for which the target must choose a gender",
    "second_person": "'you', for which the target must choose a number and a degree of politeness",
}

# "And" comes and goes too freely to be counted.
_COUNTED_LINKS = tuple(link for link in LINKS if link != "addition")

Columns = dict[str, np.ndarray]


class _Marks:
    """The marks of one side of the segments that share a language pair."""

    def __init__(self, reader: MarkReader, texts: Sequence[str]) -> None:
        self.facts = reader.facts
        self.readings: list[Grammar] = [reader.read(blank(text, placeholder_spans(text))) for text in texts]
        self.sure, self.possible = count_table(self.readings)

    def knows(self, mark: str) -> bool:
        return mark in self.facts.get("hints", ())

    def count(self, *marks: str) -> np.ndarray:
        return np.log1p(sum(self.sure[mark] for mark in marks))

    def clashes(self, kind: str) -> np.ndarray:
        return np.array([kind in reading.clashes for reading in self.readings])


def _only_in(one: _Marks, other: _Marks, *marks: str) -> np.ndarray:
    """Whether `one` surely has some mark of which `other` has no hint."""
    missing = [(one.sure[mark] > 0) & (other.possible[mark] == 0) & other.knows(mark) for mark in marks]
    return np.any(missing, axis=0)


def _mismatch(source: _Marks, target: _Marks, *marks: str) -> np.ndarray:
    return _only_in(source, target, *marks) | _only_in(target, source, *marks)


def _swapped(source: _Marks, target: _Marks, marks: Sequence[str]) -> np.ndarray:
    """Whether the target has fewer of one mark and more of another, with no hint to explain one of them."""
    gaps = np.array([target.sure[mark] - source.sure[mark] for mark in marks])
    return (gaps.min(axis=0) < 0) & (gaps.max(axis=0) > 0) & _mismatch(source, target, *marks)


def _excess(one: _Marks, other: _Marks, *marks: str) -> np.ndarray:
    """How many more sure marks `one` has. With hints left out, it fires more often, on sound text too."""
    gaps = [np.maximum(one.sure[mark] - other.sure[mark], 0) * other.knows(mark) for mark in marks]
    return np.log1p(np.sum(gaps, axis=0))


def _compare(source: _Marks, target: _Marks) -> Columns:
    comparable = source.knows("negation") and target.knows("negation")
    negations = target.sure["negation"], source.sure["negation"]
    return {
        "negation_lost": (negations[1] > target.possible["negation"]) & comparable,
        "negation_added": (negations[0] > source.possible["negation"]) & comparable,
        "negation_gap": (negations[0] != negations[1]) & comparable,
        "modal_lost": _only_in(source, target, *MODALS),
        "modal_added": _only_in(target, source, *MODALS),
        "modal_swapped": _swapped(source, target, MODALS),
        "modal_gap": _excess(source, target, *MODALS, "would") + _excess(target, source, *MODALS, "would"),
        "conditional_mismatch": _mismatch(source, target, "would"),
        "order_mismatch": _mismatch(source, target, "order"),
        "tense_mismatch": _mismatch(source, target, "past", "future"),
        "future_added": _excess(target, source, "future"),
        "person_mismatch": _mismatch(source, target, *PERSONS),
        "link_lost": _only_in(source, target, *LINKS),
        "link_added": _only_in(target, source, *LINKS),
        "link_swapped": _swapped(source, target, LINKS),
        "link_surplus": _excess(target, source, *_COUNTED_LINKS),
        "link_shortfall": _excess(source, target, *_COUNTED_LINKS),
    }


def _target_faults(target: _Marks, source_texts: Sequence[str]) -> Columns:
    kept = np.zeros(len(source_texts))
    unknown = np.array([len(reading.unknown) for reading in target.readings])
    for row in np.flatnonzero(unknown).tolist():
        source = source_texts[row].lower()
        kept[row] = sum(word in source for word in target.readings[row].unknown)
    unpaired = (target.sure["negative_word"] > 0) & (target.sure["negation"] == 0)
    return {
        "negation_unpaired": unpaired,
        "comma_missing": target.clashes("comma"),
        "agreement_clash": target.clashes("agreement"),
        "case_clash": target.clashes("case"),
        "non_words": np.log1p(unknown - kept),
        "foreign_words": np.log1p(kept),
        "added_pronouns": target.count("pronoun"),
    }


def _source_difficulties(source: _Marks, target: _Marks) -> Columns:
    stacks = np.log1p([reading.stacked for reading in source.readings])
    first_person_past = (source.sure["i"] > 0) & (source.sure["past"] > 0)
    return {
        "source_non_words": np.log1p([len(reading.unknown) for reading in source.readings]),
        "source_negations": source.count("negation"),
        "source_modals": source.count(*MODALS, "would"),
        "source_links": source.count(*LINKS, "clause"),
        "source_noun_stacks": stacks * source.facts.get("stacks_nouns", False),
        "source_participles": source.count("participle"),
        "source_back_references": source.count("it"),
        "first_person_past": first_person_past & target.facts.get("gendered_past", False),
        "second_person": source.count("you"),
    }


def _measure(batch: Batch) -> np.ndarray:
    values = np.zeros((len(batch.segments), len(PREDICTORS)), np.float32)
    rows_by_pair = defaultdict(list)
    for row, segment in enumerate(batch.segments):
        rows_by_pair[segment.source_language, segment.target_language].append(row)
    for (source_language, target_language), rows in rows_by_pair.items():
        source_texts = [batch.segments[row].source for row in rows]
        source = _Marks(mark_reader(source_language), source_texts)
        target = _Marks(mark_reader(target_language), [batch.segments[row].target for row in rows])
        columns = _compare(source, target) | _target_faults(target, source_texts)
        columns |= _source_difficulties(source, target)
        values[rows] = np.column_stack([columns[name] for name in PREDICTORS])
    return values


FAMILY = Family("cues", "cues:1", PREDICTORS, _measure)
