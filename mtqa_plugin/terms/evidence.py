"""Searching a target for the required translations of its source's terms, and for forbidden terms."""

from typing import NamedTuple

from mtqa_plugin.terms.demands import Occurrence, has_verb, is_meant, occurrences, part_of_speech
from mtqa_plugin.terms.entries import Term
from mtqa_plugin.terms.glossary import Glossary, Sense
from mtqa_plugin.terms.matcher import find
from mtqa_plugin.terms.matches import Reach, TermMatch
from mtqa_plugin.terms.spellings import word_lists
from mtqa_plugin.terms.text import TermText, term_words
from mtqa_plugin.terms.usage import is_attribute


class Rendering(NamedTuple):
    """An allowed translation, and where the target has it."""

    sense: Sense
    term: Term
    match: TermMatch


class Demand(NamedTuple):
    """The occurrences of one source term that are written and used alike, and how the target meets them."""

    occurrences: list[Occurrence]
    renderings: list[Rendering]


class Ban(NamedTuple):
    """A forbidden term in the target."""

    sense: Sense
    match: TermMatch
    is_sure: bool


class TermEvidence:
    """What one target has of its source's required translations (`demands`) and forbidden terms (`bans`)."""

    def __init__(self, glossary: Glossary, source: TermText, target: TermText, found: list[Occurrence]):
        self.glossary, self.source, self.target = glossary, source, target
        self._searches: dict[tuple[str, Reach], list[TermMatch]] = {}
        self.bans = self._sure_bans() + self._likely_bans(found)
        self._sure_at: dict[frozenset[int], list[Sense]] = {}
        for ban in self.bans:
            if ban.is_sure:
                self._sure_at.setdefault(ban.match.own, []).append(ban.sense)
        demands: dict[tuple[object, ...], Demand] = {}
        for occurrence in found:
            reach = self._reach(occurrence)
            key = source.quote(occurrence.match.first, occurrence.match.last), occurrence.use, reach
            if key not in demands:
                demands[key] = Demand([], self._renderings(occurrence, reach))
            demands[key].occurrences.append(occurrence)
        self.demands = list(demands.values())

    def distance(self, term: Term, match: TermMatch) -> tuple[int, int]:
        """How far the target's spelling is from a term's. It tells "email" from an allowed "e-mail"."""
        from rapidfuzz.distance import Levenshtein

        written = self.target.quote(match.first, match.last)
        return Levenshtein.distance(written.lower(), term.text.lower()), Levenshtein.distance(
            written, term.text
        )

    def _search(self, term: Term, reach: Reach) -> list[TermMatch]:
        reach = Reach.SURFACE if term.exact else reach
        if (term.text, reach) not in self._searches:
            spelled = word_lists(self.target.language.fold(term.text))
            found = [match for words in spelled for match in find(words, self.target, reach)]
            self._searches[term.text, reach] = [match for match in found if not match.in_compound]
        return self._searches[term.text, reach]

    def _reach(self, occurrence: Occurrence) -> Reach:
        """How freely a translation may recast the term, going by its place in the source."""
        match, senses = occurrence.match, occurrence.senses
        is_phrase = match.last > match.first or match.in_compound
        describes = any(part_of_speech(sense) in ("adjective", "adverb") for sense in senses)
        if is_phrase or describes or is_attribute(self.source, match):
            return Reach.ATTRIBUTE
        is_action = self.source.language.fits("action", self.source.tokens[match.last].form)
        if is_action or occurrence.use == "verb" or any(has_verb(sense, self.glossary) for sense in senses):
            return Reach.DERIVED
        return Reach.LIKELY

    def _renderings(self, occurrence: Occurrence, loosest: Reach) -> list[Rendering]:
        """The allowed translations in the target. Looser forms are tried only when there is no plain one."""
        for reach in (Reach.CERTAIN, loosest):
            if found := [
                Rendering(sense, term, match)
                for sense in occurrence.senses
                for term in sense.concept.translations(sense.term)
                for match in self._search(term, reach)
                if not self._is_forbidden_instead(occurrence, term, match)
            ]:
                return found
        return []

    def _is_forbidden_instead(self, occurrence: Occurrence, term: Term, match: TermMatch) -> bool:
        return any(
            self.distance(ban.term, match) < self.distance(term, match)
            for ban in self._sure_at.get(match.own, ())
            if not ban.concept.sources or any(ban.concept is sense.concept for sense in occurrence.senses)
        )

    def _sure_bans(self) -> list[Ban]:
        found = occurrences(self.glossary.forbidden, self.target, self.glossary)
        return [
            Ban(sense, match, True) for _, match, senses in found for sense in senses if not match.in_compound
        ]

    def _likely_bans(self, found: list[Occurrence]) -> list[Ban]:
        """The forbidden terms of entries whose source term occurs, searched for more loosely than others."""
        concepts = {id(sense.concept): sense.concept for occurrence in found for sense in occurrence.senses}
        senses = (Sense(term, concept) for concept in concepts.values() for term in concept.banned())
        return [
            Ban(sense, match, False)
            for sense in senses
            for match in self._search(sense.term, Reach.LIKELY)
            if is_meant(sense, term_words(sense.term.text), self.target, match, self.glossary)
        ]
