"""The term checks that mtqa is compared with, behind one interface."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from mtqa_plugin.checks.terms import check_terms
from mtqa_plugin.segment import Segment
from mtqa_plugin.terms import Termbase
from mtqa_plugin.terms.entries import Entry, Term

Pairs = Sequence[tuple[str, str]]
Check = Callable[[Segment], bool]  # Whether the segment gets a finding.


def termbase_of(pairs: Pairs, source_language: str, target_language: str) -> Termbase:
    path = Path("terms")
    return Termbase(
        [
            Entry((Term(source, source_language), Term(target, target_language)), path, line)
            for line, (source, target) in enumerate(pairs, 1)
        ]
    )


def mtqa(termbase: Termbase) -> Check:
    return lambda segment: bool(check_terms(segment, termbase))


def as_substring(term: str, text: str) -> bool:
    return term in text


def as_words(term: str, text: str) -> bool:
    return term in text and re.search(rf"(?<!\w){re.escape(term)}(?!\w)", text) is not None


def literal(pairs: Pairs, occurs: Callable[[str, str], bool]) -> Check:
    """Matching without grammar, in any letter case. Any synonym satisfies."""
    synonyms: dict[str, list[str]] = {}
    for source, target in pairs:
        synonyms.setdefault(source.lower(), []).append(target.lower())

    def check(segment: Segment) -> bool:
        source, target = segment.source.lower(), segment.target.lower()
        return any(
            occurs(term, source) and not any(occurs(wanted, target) for wanted in translations)
            for term, translations in synonyms.items()
        )

    return check


def pofilter(pairs: Pairs) -> Check:
    """pofilter takes no termbase. Its nearest tests are lists of words to translate and to keep."""
    from translate.filters import checks
    from translate.storage.po import pounit

    config = checks.CheckerConfig(
        musttranslatewords=[source for source, target in pairs if source != target],
        notranslatewords=[source for source, target in pairs if source == target],
    )
    checker = checks.StandardChecker(config, limitfilters=["musttranslatewords", "notranslatewords"])

    def check(segment: Segment) -> bool:
        unit = pounit(segment.source)
        unit.target = segment.target
        return bool(checker.run_filters(unit))

    return check
