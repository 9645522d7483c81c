"""The term check: translations that are missing, forbidden or in the wrong case."""

from collections.abc import Iterator, Sequence

from mtqa_plugin.segment import Finding, Link, Segment
from mtqa_plugin.terms.alignment import Alignment
from mtqa_plugin.terms.capitals import cased_words, miscased
from mtqa_plugin.terms.demands import (
    Occurrence,
    has_verb,
    is_meant,
    occurrences,
    part_of_speech,
    source_terms,
)
from mtqa_plugin.terms.entries import Term
from mtqa_plugin.terms.glossary import Glossary, Sense
from mtqa_plugin.terms.matcher import Match, Reach, find
from mtqa_plugin.terms.spellings import spellings
from mtqa_plugin.terms.termbase import Termbase
from mtqa_plugin.terms.text import STOP, Text, term_words
from mtqa_plugin.terms.usage import is_attribute

Rendering = tuple[Sense, Term, Match]  # An allowed translation, and where the target has it.


def check_terms(segment: Segment, termbase: Termbase, links: Sequence[Link] = ()) -> list[Finding]:
    """The segment's term faults, each once. `links` let it say what was written instead."""
    glossary = termbase.glossary(segment.source_language, segment.target_language)
    if not glossary.concepts or not segment.target.strip():
        return []
    source = Text(segment.source, segment.source_language, segment.source_tags, segment.protected)
    found = source_terms(source, glossary)
    if not found and not glossary.forbidden.items():
        return []
    target = Text(segment.target, segment.target_language, segment.target_tags)
    check = _Check(glossary, source, target, found, Alignment(source, target, links))
    findings: dict[tuple[str, str], Finding] = {}
    for finding in check.findings():
        findings.setdefault((finding.kind, finding.details["term"].lower()), finding)
    return list(findings.values())


class _Check:
    def __init__(
        self, glossary: Glossary, source: Text, target: Text, found: list[Occurrence], alignment: Alignment
    ):
        self.glossary, self.source, self.target, self.alignment = glossary, source, target, alignment
        self._searches: dict[tuple[str, Reach], list[Match]] = {}
        self.found = found
        self.forbidden = self._forbidden_places()
        self.renderings = [self._renderings(occurrence) for occurrence in found]

    def findings(self) -> Iterator[Finding]:
        forbidden = list(self._forbidden_findings())
        # Where two terms overlap, as "brake fluid" and "fluid level" may, either reading will do.
        served = {
            i
            for found, there in zip(self.found, self.renderings, strict=True)
            if there
            for i in found.match.own
        }
        taken = {index for there in self.renderings for _, _, match in there for index in match.own}
        for occurrence, renderings in zip(self.found, self.renderings, strict=True):
            senses = occurrence.demanding(self.glossary)
            if senses and renderings:
                yield from self._case_findings(occurrence, renderings)
            elif (
                senses and served.isdisjoint(occurrence.match.own) and not self._is_in_name(occurrence.match)
            ):
                yield self._missing(occurrence, senses, taken, forbidden)
        yield from forbidden

    def _search(self, term: Term, reach: Reach) -> list[Match]:
        key = term.text, Reach.SURFACE if term.exact else reach
        if key not in self._searches:
            self._searches[key] = [
                match
                for text in spellings(term.text)
                for match in find(term_words(text), self.target, key[1])
            ]
        return self._searches[key]

    def _renderings(self, occurrence: Occurrence) -> list[Rendering]:
        """Any entry's translation will do. Looser forms are tried only when there is no plain one."""
        choices = [(s, term) for s in occurrence.senses for term in s.concept.translations(s.term)]
        for loosest in (False, True):
            found = [
                (sense, term, match)
                for sense, term in choices
                for match in self._search(term, self._reach(occurrence, sense) if loosest else Reach.CERTAIN)
                if not match.in_compound or loosest
                if not self._is_forbidden_instead(occurrence, match, loosest)
            ]
            if found:
                return found
        return []

    def _reach(self, occurrence: Occurrence, sense: Sense) -> Reach:
        match = occurrence.match
        is_phrase = match.last > match.first or match.in_compound
        if is_phrase or is_attribute(self.source, match) or part_of_speech(sense) in ("adjective", "adverb"):
            return Reach.ATTRIBUTE
        is_action = self.source.language.fits("action", self.source.tokens[match.last].form)
        return (
            Reach.DERIVED
            if is_action or occurrence.use == "verb" or has_verb(sense, self.glossary)
            else Reach.LIKELY
        )

    def _is_forbidden_instead(self, occurrence: Occurrence, match: Match, loose: bool) -> bool:
        """Whether the match is really this entry's forbidden term: one that holds it, or one that it resembles."""
        return any(
            any(sense.concept is own.concept for own in occurrence.senses)
            and (match.own < banned.own or (loose and not banned.in_compound and match.own == banned.own))
            for sense, banned, is_sure in self.forbidden
            if is_sure
        )

    def _forbidden_places(self) -> list[tuple[Sense, Match, bool]]:
        """Forbidden terms that surely occur, then likely ones of the entries that the source calls up."""
        places = [
            (sense, match, True)
            for _, match, senses in occurrences(self.glossary.forbidden, self.target, self.glossary)
            for sense in senses
            if not match.in_compound
        ]
        concepts = {id(sense.concept): sense.concept for found in self.found for sense in found.senses}
        for concept in concepts.values():
            for sense in (Sense(term, concept) for term in concept.banned()):
                words = term_words(sense.term.text)
                places += [
                    (sense, match, False)
                    for match in self._search(sense.term, Reach.LIKELY)
                    if is_meant(sense, words, self.target, match, self.glossary)
                ]
        return places

    def _forbidden_findings(self) -> Iterator[Finding]:
        if not self.forbidden:
            return
        allowed = [match.own for there in self.renderings for _, _, match in there]
        phrases = [
            m.own for _, m, _ in occurrences(self.glossary.allowed_phrases, self.target, self.glossary)
        ]
        reported: set[int] = set()
        for sense, match, is_sure in sorted(
            self.forbidden, key=lambda place: (not place[2], -len(place[1].own))
        ):
            calls = [
                i
                for i, found in enumerate(self.found)
                if any(s.concept is sense.concept for s in found.senses)
            ]
            if not is_sure and all(self.renderings[i] for i in calls):
                continue
            if any(match.own <= own for own in allowed) or any(match.own < own for own in phrases):
                continue
            places = [self.found[i].match for i in calls]
            is_answered = all(self.renderings[i] for i in calls)
            if sense.concept.sources and is_answered and self.alignment.translates_other(match, places):
                continue
            if reported.isdisjoint(match.own):
                reported |= match.own
                yield Finding(
                    "term-forbidden",
                    "major" if places or not sense.concept.sources else "minor",
                    "",
                    *self.target.span(match.first, match.last),
                    *(self.source.span(places[0].first, places[0].last) if places else (None, None)),
                    reason="term-forbidden",
                    details={"found": self.target.quote(match.first, match.last), "term": sense.term.text},
                )

    def _missing(
        self, occurrence: Occurrence, senses: list[Sense], taken: set[int], forbidden: list[Finding]
    ) -> Finding:
        match = occurrence.match
        place = self.source.span(match.first, match.last)
        wanted = list(dict.fromkeys(term.text for s in senses for term in s.concept.translations(s.term)))
        details = {"term": senses[0].term.text, "wanted": wanted[0]}
        is_kept = wanted[0] == details["term"]
        reason = "term-keep" if is_kept else "term-missing"
        start = end = None
        if banned := next((f for f in forbidden if (f.source_start, f.source_end) == place), None):
            start, end = banned.start, banned.end  # That finding names the word; this one gives the remedy.
        elif instead := self.alignment.written_for(match, taken):
            start, end = self.target.span(*instead)
            details["found"] = self.target.quote(*instead)
            is_copy = details["found"].lower() == self.source.quote(match.first, match.last).lower()
            reason = "term-keep-became" if is_kept else "term-left" if is_copy else "term-became"
        severity = "minor" if match.in_compound else "major"
        return Finding("term-missing", severity, "", start, end, *place, reason, details)

    def _case_findings(self, occurrence: Occurrence, renderings: list[Rendering]) -> Iterator[Finding]:
        original = self.source.quote(occurrence.match.first, occurrence.match.last)
        wrong: dict[frozenset[int], tuple[Term, Match]] = {}
        right = set()
        for sense, term, match in renderings:
            written = miscased(cased_words(term, sense.concept, self.glossary), self.target, match)
            # Capitals throughout are a matter of style, and a source's own spelling is no slip.
            shouts = self.target.text.isupper() or (original.isupper() and not sense.term.text.isupper())
            if written and not shouts and not all(word in original for word in written):
                wrong.setdefault(match.own, (term, match))
            else:
                right.add(match.own)
        for own, (term, match) in wrong.items():
            is_ordinary = all(self.target.language.is_common(self.target.tokens[i].form) for i in own)
            is_copied = self.target.quote(match.first, match.last) in self.source.text
            if own not in right and not (right and (is_ordinary or is_copied)):
                yield Finding(
                    "term-case",
                    "minor",
                    "",
                    *self.target.span(match.first, match.last),
                    *self.source.span(occurrence.match.first, occurrence.match.last),
                    reason="term-case",
                    details={"found": self.target.quote(match.first, match.last), "term": term.text},
                )

    def _is_in_name(self, match: Match) -> bool:
        """Whether the term is part of a longer name that the target copies, as "Relay" is in "Firefox Relay"."""
        tokens = self.source.tokens
        if not tokens[match.first].text[0].isupper() or self.source.text == self.target.text:
            return False
        for first, last in ((match.first - 1, match.last), (match.first, match.last + 1)):
            if first >= 0 and last < len(tokens) and all(t.gap != STOP for t in tokens[first + 1 : last + 1]):
                is_name = tokens[first].text[0].isupper() and tokens[last].text[0].isupper()
                if is_name and self.source.quote(first, last) in self.target.text:
                    return True
        return False
