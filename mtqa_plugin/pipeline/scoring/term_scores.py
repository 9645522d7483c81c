"""Exact-match term accuracy and 1-TERm (Alam et al. 2021)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from mtqa_plugin.measures.reference.corpus import Scores, error_rate, ratio
from mtqa_plugin.measures.reference.table import Measure
from mtqa_plugin.measures.reference.ter import count_edits
from mtqa_plugin.measures.reference.text import Text
from mtqa_plugin.pipeline.scoring.lining_up import Row
from mtqa_plugin.terms import Requirement, Termbase, find_variant, required_terms

Span = tuple[int, int]

TERM_COST = 2
_ROWS_TO_TELL_LANGUAGES = 200


def measures(types: Sequence[str]) -> dict[str, Measure]:
    """For all terms, then for the terms of each type."""
    table = {}
    for name in ("", *types):
        suffix, terms = (f":{name}", f"{name} terms") if name else ("", "terms")
        table[f"ema{suffix}"] = Measure(
            f"share of the required {terms} that are there",
            "accuracy",
            False,
            "terms:{terms}|lemmas:{lemmas}",
        )
        table[f"ema-surface{suffix}"] = Measure(
            f"share of the required {terms} that are there as listed",
            "accuracy",
            False,
            "terms:{terms}|lemmas:no",
        )
    settings = f"terms:{{terms}}|case:lc|tok:{{split}}|cost:{TERM_COST}"
    return table | {
        "1-term": Measure("one minus TER with double cost for terms", "accuracy", False, settings)
    }


class _Places:
    """Gives requirements places in a text, no two of them overlapping."""

    def __init__(self, text: str, terms: Sequence[Requirement], language: str) -> None:
        self._text, self._terms, self._language = text, terms, language
        self._kinds = [(term.variants, term.case_sensitive) for term in terms]
        self._choices: dict[tuple[tuple[str, ...], bool], list[Span]] = {}
        self._holder_at: dict[int, int] = {}
        self.taken: dict[int, Span] = {}

    def fill(self, lemmas: bool) -> dict[int, Span]:
        """Serve as many more requirements as can be, and give all that are served."""
        if len(self.taken) < len(self._terms):
            for variants, cased in dict.fromkeys(self._kinds):
                found = find_variant(
                    self._text, variants, self._language, lemmas=lemmas, case_sensitive=cased
                )
                known = self._choices.setdefault((variants, cased), [])
                known += sorted(set(found).difference(known), key=lambda span: (span[1] - span[0], span))
            for index in range(len(self._terms)):
                if index not in self.taken:
                    self._place(index, set())
        return dict(self.taken)

    def _place(self, index: int, tried: set[object]) -> bool:
        """Take a free occurrence, or one whose only holder can move to another."""
        tried.add(self._kinds[index])
        choices = [(self._holders(span), span) for span in self._choices[self._kinds[index]]]
        for holders, span in sorted(choices, key=lambda choice: len(choice[0])):
            if not holders:
                self._take(index, span)
                return True
            other = holders.pop()
            if not holders and self._kinds[other] not in tried:
                before = self._release(other)
                self._take(index, span)
                if self._place(other, tried):
                    return True
                self._release(index)
                self._take(other, before)
        return False

    def _holders(self, span: Span) -> set[int]:
        return {self._holder_at[place] for place in range(*span) if place in self._holder_at}

    def _take(self, index: int, span: Span) -> None:
        self.taken[index] = span
        self._holder_at.update(dict.fromkeys(range(*span), index))

    def _release(self, index: int) -> Span:
        span = self.taken.pop(index)
        for place in range(*span):
            del self._holder_at[place]
        return span


def _find(text: str, terms: Sequence[Requirement], language: str) -> tuple[dict[int, Span], dict[int, Span]]:
    """The places of the terms that are there as listed, and of those that are there in any form."""
    places = _Places(text, terms, language)
    return places.fill(lemmas=False), places.fill(lemmas=True)


def from_tags(rows: Sequence[Row], language: str) -> list[Row]:
    """Terms as the first reference tags them or, in a test set that has none there, as the source does."""
    if not any(row.references[0].terms for row in rows):
        return [_located(row, row.terms, language, only_used=False) for row in rows]
    tagged = []
    for row in rows:
        text = row.references[0].text
        # The tagged words themselves are right too, as in the shared task's scorer.
        terms = tuple(
            term._replace(variants=tuple(dict.fromkeys([*term.variants, text[term.start : term.end]])))
            for term in row.references[0].terms
        )
        spans = (
            tuple((term.start, term.end) for term in unit.terms)
            or tuple(_find(unit.text, terms, language)[1].values())
            for unit in row.references
        )
        tagged.append(replace(row, terms=terms, term_spans=tuple(spans)))
    return tagged


def from_termbase(
    rows: Iterable[Row], termbase: Termbase, languages: tuple[str, str]
) -> tuple[list[Row], int]:
    """As KpopMT tags them: the source's terms that a reference uses too. Also counts those it does not."""
    located, unused = [], 0
    for row in rows:
        terms = required_terms(row.source or "", termbase, *languages)
        located.append(_located(row, terms, languages[1], only_used=True))
        unused += len(terms) - len(located[-1].terms)
    return located, unused


def _located(row: Row, terms: Sequence[Requirement], language: str, only_used: bool) -> Row:
    found = [_find(unit.text, terms, language)[1] for unit in row.references]
    kept = (term for index, term in enumerate(terms) if not only_used or any(index in own for own in found))
    return replace(row, terms=tuple(kept), term_spans=tuple(tuple(own.values()) for own in found))


def complete_languages(rows: Sequence[Row], termbase: Termbase, stated: tuple[str, str]) -> tuple[str, str]:
    """Where a language is not stated, that of the termbase's languages under which most terms are found."""
    offered = termbase.languages
    pairs = {(stated[0] or source, stated[1] or target): None for source, target in permutations(offered, 2)}
    usable = [pair for pair in pairs if pair[0] != pair[1] and termbase.covers(*pair)]
    if len(usable) < 2:
        return usable[0] if usable else stated
    sample = rows[:: len(rows) // _ROWS_TO_TELL_LANGUAGES + 1]
    return max(
        usable, key=lambda pair: sum(len(row.terms) for row in from_termbase(sample, termbase, pair)[0])
    )


def types_of(rows: Iterable[Row]) -> list[str]:
    counts = Counter(term.type for row in rows for term in row.terms)
    return [name for name, _ in counts.most_common() if name]


def _weights(reference: Text, spans: Sequence[Span]) -> list[int]:
    inside = {place for span in spans for place in range(*span)}
    weights, end = [], 0
    for piece in reference.pieces:
        start = max(reference.raw.find(piece, end), end)
        end = start + len(piece)
        weights.append(1 if inside.isdisjoint(range(start, end)) else TERM_COST)
    return weights


def statistics(row: Row, hypothesis: Text, references: Sequence[Text], types: Sequence[str]) -> list[float]:
    """Terms required, there in any form and there as listed, for all and by type; TERm; and a 1."""
    as_listed, in_any_form = _find(hypothesis.raw, row.terms, hypothesis.language)
    counts: list[float] = []
    for name in ("", *types):
        own = {index for index, term in enumerate(row.terms) if name in ("", term.type)}
        counts += (len(own), len(own & in_any_form.keys()), len(own & as_listed.keys()))
    edits = min(
        count_edits(hypothesis, reference, _weights(reference, spans) if spans else None)
        for reference, spans in zip(references, row.term_spans, strict=True)
    )
    length = sum(len(reference.pieces) for reference in references) / len(references)
    return [*counts, float(error_rate(np.array(edits), np.array(length))), 1]


def scores(rows: np.ndarray, types: Sequence[str]) -> Scores:
    """Accuracy is NaN where no term is required."""
    columns = [
        np.where(rows[:, start] > 0, ratio(rows[:, start + offset], rows[:, start]), np.nan)
        for start in range(0, 3 * (len(types) + 1), 3)
        for offset in (1, 2)
    ]
    return dict(zip(measures(types), [*columns, 1 - ratio(rows[:, -2], rows[:, -1])], strict=True))
