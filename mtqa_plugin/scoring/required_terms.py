"""Which terms each segment requires: from tags, or from a termbase."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import permutations

from mtqa_plugin.engine.termbases import Termbases
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.language.codes import name_of
from mtqa_plugin.reports.labels import counted
from mtqa_plugin.scoring.lining_up import LinedUpSegment
from mtqa_plugin.scoring.term_places import find_terms
from mtqa_plugin.terms import Requirement, Termbase, required_terms

_ROWS_TO_TELL_LANGUAGES = 200


def with_terms(
    rows: list[LinedUpSegment], languages: tuple[str, str], termbases: Termbases, notes: list[str]
) -> tuple[list[LinedUpSegment], tuple[str, str], str]:
    """The rows with their required terms, the languages, and where the terms come from, if any do."""
    is_tagged = any(row.is_tagged for row in rows)
    termbase = termbases.for_language(languages[1])
    if termbase is not None and rows[0].source is not None:
        stated, languages = languages, _complete_languages(rows, termbase, languages)
        termbases.require_use([languages])
        if languages != stated:
            notes.append(f"By the termbase, this is {name_of(languages[0])} to {name_of(languages[1])}.")
        notes += termbase.describe_reading()
        rows, unused = _from_termbase(rows, termbase, languages)
        if unused:
            notes.append(f"Not required, because no reference has them: {counted(unused, 'source term')}.")
        if not any(row.terms for row in rows):
            notes.append("No term scores: no term of the termbase is in both the source and a reference.")
            return rows, languages, ""
        return rows, languages, "termbase"
    if termbase is not None and not is_tagged:
        raise MtqaError("a termbase needs the source text; give --source")
    if termbase is not None:
        notes.append("Without --source, the terms come from the reference's tags and not from the termbase.")
    return (_from_tags(rows, languages[1]), languages, "tags") if is_tagged else (rows, languages, "")


def _from_tags(rows: Sequence[LinedUpSegment], language: str) -> list[LinedUpSegment]:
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
            or tuple(find_terms(unit.text, terms, language)[1].values())
            for unit in row.references
        )
        tagged.append(replace(row, terms=terms, term_spans=tuple(spans)))
    return tagged


def _from_termbase(
    rows: Iterable[LinedUpSegment], termbase: Termbase, languages: tuple[str, str]
) -> tuple[list[LinedUpSegment], int]:
    """As KpopMT tags them: the source's terms that a reference uses too. Also counts those it does not."""
    located, unused = [], 0
    for row in rows:
        terms = required_terms(row.source or "", termbase, *languages)
        located.append(_located(row, terms, languages[1], only_used=True))
        unused += len(terms) - len(located[-1].terms)
    return located, unused


def _located(
    row: LinedUpSegment, terms: Sequence[Requirement], language: str, only_used: bool
) -> LinedUpSegment:
    found = [find_terms(unit.text, terms, language)[1] for unit in row.references]
    kept = (term for index, term in enumerate(terms) if not only_used or any(index in own for own in found))
    return replace(row, terms=tuple(kept), term_spans=tuple(tuple(own.values()) for own in found))


def _complete_languages(
    rows: Sequence[LinedUpSegment], termbase: Termbase, stated: tuple[str, str]
) -> tuple[str, str]:
    """Where a language is not stated, that of the termbase's languages under which most terms are found."""
    offered = termbase.languages
    pairs = {(stated[0] or source, stated[1] or target): None for source, target in permutations(offered, 2)}
    usable = [pair for pair in pairs if pair[0] != pair[1] and termbase.covers(*pair)]
    if len(usable) < 2:
        return usable[0] if usable else stated
    sample = rows[:: len(rows) // _ROWS_TO_TELL_LANGUAGES + 1]
    return max(
        usable, key=lambda pair: sum(len(row.terms) for row in _from_termbase(sample, termbase, pair)[0])
    )
