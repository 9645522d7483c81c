"""Quotation marks that differ from those of the rest of the document.

A document in straight quotes throughout gets one finding, if its language's data names other marks.
"""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from heapq import merge
from operator import itemgetter

from mtqa_plugin.checks.base import RunCheck
from mtqa_plugin.language.addresses import prose
from mtqa_plugin.language.facts import facts
from mtqa_plugin.segment import REPEATED_FROM, Finding, Segment

_STRAIGHT = '""'
_MARK = re.compile('["„“”«»「」]')
_QUOTATION = re.compile(
    r'„[^„“”"]+[“”"]|“[^„“”"]+[”"]|”[^„“”"]+”|«[^«»]+»|»[^«»]+«|「[^「」]+」|(?<![=\d])"[^„“”"]+["“”]'
)
_LONGEST_TEXT = 5000
_FEWEST_USUAL = 2
_SHARE_THAT_SETS_STYLE = 0.2  # Of quotations in the language's own marks.


class Quotes(RunCheck):
    id = "quotes"
    description = "Quotation marks differ from those of the rest of the file"
    group = "typography"
    its_type = "typographical"
    needs_source = False
    slip_details = ()
    messages = {
        "en": {
            "quotes": "the quotation marks are {found}; elsewhere they are {usual}",
            "quotes-straight": "the quotation marks are straight; the language's are {usual}",
        },
        "sk": {
            "quotes": "úvodzovky sú {found}, inde {usual}",
            "quotes-straight": "úvodzovky sú rovné; správne sú {usual}",
        },
    }

    def start(self) -> "Quotations":
        return Quotations()


class Quotations:
    """The index, start and end of each segment's first quotation, by language and pair of marks."""

    def __init__(self) -> None:
        self._places: dict[str, dict[str, array[int]]] = defaultdict(lambda: defaultdict(lambda: array("q")))

    def close(self) -> None:
        self._places.clear()

    def add(self, index: int, segment: Segment) -> None:
        target = segment.target
        if not _MARK.search(target) or segment.skip or "`" in target or target == segment.source:
            return
        text = prose(target[:_LONGEST_TEXT])
        marks = list(_MARK.finditer(text))
        if marks and not len(marks) % 2 and (match := _QUOTATION.match(text, marks[0].start())):
            self._places[segment.target_language][match[0][0] + match[0][-1]].extend((index, *match.span()))

    def findings(self) -> Iterator[tuple[int, Finding]]:
        return merge(*(each for language in self._places for each in self._odd(language)), key=itemgetter(0))

    def _odd(self, language: str) -> Iterator[Iterator[tuple[int, Finding]]]:
        by_marks = self._places[language]
        counts = Counter({marks: len(places) // 3 for marks, places in by_marks.items()})
        usual, count = counts.most_common(1)[0]
        if count < _FEWEST_USUAL and len(counts) == 1:
            return
        if usual == _STRAIGHT or len(counts) > 1:
            own = facts(language)["prose"]["quotes"]
            if counts[own] >= max(_FEWEST_USUAL, _SHARE_THAT_SETS_STYLE * counts.total()):
                usual = own
            elif count < _FEWEST_USUAL:
                return
            elif usual == _STRAIGHT and own and count >= REPEATED_FROM:
                # A whole file in straight quotes may be meant so, and gets one finding.
                index, start, end = by_marks[usual][:3]
                finding = Quotes.finding("quotes-straight", (start, end), usual="…".join(own))
                yield iter([(index, replace(finding, repeats=count))])
        for marks in by_marks.keys() - {usual}:
            yield _findings(by_marks[marks], marks, usual)


def _findings(places: "array[int]", marks: str, usual: str) -> Iterator[tuple[int, Finding]]:
    for index, start, end in zip(places[::3], places[1::3], places[2::3], strict=True):
        yield index, Quotes.finding("quotes", (start, end), found="…".join(marks), usual="…".join(usual))
