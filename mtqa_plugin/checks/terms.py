"""The term checks: translations that are missing, forbidden or in the wrong case."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from mtqa_plugin.checks.base import NOWHERE, Check, Context
from mtqa_plugin.segment import Finding, Link, Segment
from mtqa_plugin.terms.alignment import TermAlignment
from mtqa_plugin.terms.capitals import cased_words, miscased
from mtqa_plugin.terms.demands import Occurrence, occurrences, source_terms
from mtqa_plugin.terms.entries import Term
from mtqa_plugin.terms.evidence import Ban, Demand, TermEvidence
from mtqa_plugin.terms.matches import TermMatch
from mtqa_plugin.terms.termbase import Termbase
from mtqa_plugin.terms.text import TermText
from mtqa_plugin.terms.usage import is_in_copied_name


class _TermCheck(Check):
    """One pass finds all three kinds, since each bears on the others."""

    group = "terms"
    its_type = "terminology"
    spares_condemned = True  # Text that must be translated afresh lacks every term, which is one fault.

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        if context.termbase is None:
            return []
        findings = context.once(check_terms, segment, context.termbase, context.links)
        return [finding for finding in findings if finding.kind == self.id]


class TermMissing(_TermCheck):
    id = "term-missing"
    description = "The termbase's translation of a term is absent"
    severity = "major"
    messages = {
        "en": {
            "term-missing": 'use "{wanted}" for "{term}"',
            "term-became": '"{term}" became "{found}"; use "{wanted}"',
            "term-left": '"{term}" is not translated; use "{wanted}"',
            "term-keep": 'keep "{term}" untranslated',
            "term-keep-became": '"{term}" became "{found}"; keep it untranslated',
        },
        "sk": {
            "term-missing": "pre „{term}“ použite „{wanted}“",
            "term-became": "„{term}“ je preložené ako „{found}“; použite „{wanted}“",
            "term-left": "„{term}“ nie je preložené; použite „{wanted}“",
            "term-keep": "„{term}“ ponechajte bez prekladu",
            "term-keep-became": "„{term}“ je preložené ako „{found}“; ponechajte bez prekladu",
        },
    }


class TermForbidden(_TermCheck):
    id = "term-forbidden"
    description = "A term that the termbase forbids is used"
    severity = "major"
    needs_source = False
    messages = {
        "en": {"term-forbidden": '"{found}" is forbidden'},
        "sk": {"term-forbidden": "výraz „{found}“ je zakázaný"},
    }


class TermCase(_TermCheck):
    id = "term-case"
    description = "A term has other capitals than in the termbase"
    messages = {
        "en": {"term-case": 'write "{term}", not "{found}"'},
        "sk": {"term-case": "píšte „{term}“, nie „{found}“"},
    }


def check_terms(segment: Segment, termbase: Termbase, links: Sequence[Link] = ()) -> list[Finding]:
    """The segment's term faults, each once. `links` let it say what was written instead."""
    glossary = termbase.glossary(segment.source_language, segment.target_language)
    is_marked = segment.source_tags or segment.target_tags or segment.protected
    if not glossary.concepts or not segment.target.strip():
        return []
    if not (
        is_marked or glossary.sources.may_hold(segment.source) or glossary.forbidden.may_hold(segment.target)
    ):
        return []
    source = TermText(segment.source, segment.source_language, segment.source_tags, segment.protected)
    found = source_terms(source, glossary)
    if not found and not glossary.forbidden.items():
        return []
    target = TermText(segment.target, segment.target_language, segment.target_tags)
    evidence, alignment = TermEvidence(glossary, source, target, found), TermAlignment(source, target, links)
    forbidden = list(_forbidden(evidence, alignment))
    findings: dict[tuple[str, str], Finding] = {}
    for finding in (*_missing(evidence, alignment, forbidden), *forbidden, *_miscased(evidence)):
        findings.setdefault((finding.kind, finding.details["term"].lower()), finding)
    return list(findings.values())


def is_kept_whole(segment: Segment, termbase: Termbase) -> bool:
    """Whether the source is nothing but terms that the termbase lets a translation copy."""
    glossary = termbase.glossary(segment.source_language, segment.target_language)
    source = TermText(segment.source, segment.source_language, segment.source_tags, segment.protected)
    kept: set[int] = set()
    for match, senses, _ in source_terms(source, glossary):
        wanted = {term.text.lower() for sense in senses for term in sense.concept.translations(sense.term)}
        if any(sense.term.text.lower() in wanted for sense in senses):
            kept |= match.own
    return bool(kept) and all(at in kept or token.form.isdigit() for at, token in enumerate(source.tokens))


def _missing(evidence: TermEvidence, alignment: TermAlignment, forbidden: list[Finding]) -> Iterator[Finding]:
    source, target = evidence.source, evidence.target
    taken = {index for demand in evidence.demands for found in demand.renderings for index in found.match.own}
    banned_for = {(finding.source_start, finding.source_end): finding for finding in forbidden}
    for occurrence in _unmet(evidence):
        match, sense = occurrence.match, occurrence.demanding(evidence.glossary)[0]
        place = source.span(match.first, match.last)
        wanted = sense.concept.translations(sense.term)
        details = {"term": sense.term.text, "wanted": wanted[0].text}
        is_kept = details["wanted"] == details["term"]
        reason = "term-keep" if is_kept else "term-missing"
        instead = NOWHERE
        if banned := banned_for.get(place):
            # That finding names the word, and this one gives the remedy.
            instead = banned.start or 0, banned.end or 0
        elif written := alignment.written_for(match, taken):
            instead, details["found"] = target.span(*written), target.quote(*written)
            is_copy = details["found"].lower() == source.quote(match.first, match.last).lower()
            reason = "term-keep-became" if is_kept else "term-left" if is_copy else "term-became"
        yield TermMissing.finding(
            reason,
            instead,
            place,
            severity="minor" if match.in_compound else None,
            replacements=[term.text for term in wanted if instead != NOWHERE],
            **details,
        )


def _unmet(evidence: TermEvidence) -> Iterator[Occurrence]:
    """Where two terms overlap, as "brake fluid" and "fluid level" may, either reading will do."""
    met = [
        found.match.own for demand in evidence.demands if demand.renderings for found in demand.occurrences
    ]
    met_length = {index: len(own) for own in sorted(met, key=len) for index in own}
    for demand in evidence.demands:
        if demand.renderings or not demand.occurrences[0].demanding(evidence.glossary):
            continue
        for occurrence in demand.occurrences:
            match = occurrence.match
            is_met = any(met_length.get(index, 0) >= len(match.own) for index in match.own)
            if not is_met and not is_in_copied_name(evidence.source, match, evidence.target.text):
                yield occurrence
                break


def _forbidden(evidence: TermEvidence, alignment: TermAlignment) -> Iterator[Finding]:
    if not evidence.bans:
        return
    source, target = evidence.source, evidence.target
    calls: dict[int, list[Demand]] = defaultdict(list)
    tokens: dict[int, set[int]] = defaultdict(set)
    for demand in evidence.demands:
        for sense in demand.occurrences[0].senses:
            calls[id(sense.concept)].append(demand)
            tokens[id(sense.concept)].update(*(found.match.own for found in demand.occurrences))
    reported: set[int] = set()
    terms: set[str] = set()
    for sense, match, is_sure in sorted(
        _inexcusable(evidence), key=lambda ban: (not ban.is_sure, -len(ban.match.own))
    ):
        demands = calls[id(sense.concept)]
        is_met = all(demand.renderings for demand in demands)
        if not reported.isdisjoint(match.own) or (is_met and not is_sure):
            continue
        if sense.term.text not in terms:
            ordered = sorted(demands, key=lambda demand: bool(demand.renderings))
            places = [demand.occurrences[0].match for demand in ordered]
            if (
                sense.concept.sources
                and is_met
                and alignment.translates_other(match, tokens[id(sense.concept)])
            ):
                continue
            yield TermForbidden.finding(
                "term-forbidden",
                target.span(match.first, match.last),
                source.span(places[0].first, places[0].last) if places else NOWHERE,
                severity=None if places or not sense.concept.sources else "minor",
                found=target.quote(match.first, match.last),
                term=sense.term.text,
            )
        terms.add(sense.term.text)
        reported |= match.own


def _inexcusable(evidence: TermEvidence) -> Iterator[Ban]:
    """Without the forbidden words that are, or lie inside, an allowed term."""
    asked: dict[int, set[frozenset[int]]] = defaultdict(set)
    for own in {found.match.own for demand in evidence.demands for found in demand.renderings}:
        for index in own:
            asked[index].add(own)
    others: dict[int, list[tuple[Term, TermMatch]]] = defaultdict(list)
    for _, match, senses in occurrences(evidence.glossary.near_forbidden, evidence.target, evidence.glossary):
        for index in match.own:
            others[index] += [(sense.term, match) for sense in senses if not match.in_compound]
    for ban in evidence.bans:
        own, distance = ban.match.own, evidence.distance(ban.sense.term, ban.match)
        if not any(own <= allowed for allowed in asked[ban.match.first]) and not any(
            own < match.own or (own == match.own and evidence.distance(term, match) < distance)
            for term, match in others[ban.match.first]
        ):
            yield ban


def _miscased(evidence: TermEvidence) -> Iterator[Finding]:
    source, target = evidence.source, evidence.target
    for (occurrence, *_), renderings in evidence.demands:
        original = source.quote(occurrence.match.first, occurrence.match.last)
        wrong: dict[frozenset[int], tuple[Term, TermMatch]] = {}
        right = set()
        for sense, term, match in renderings if occurrence.demanding(evidence.glossary) else ():
            written = miscased(cased_words(term, sense.concept, evidence.glossary), target, match)
            # Capitals throughout are a matter of style, and the source's own spelling is no slip.
            shouts = target.is_shouted or (original.isupper() and not sense.term.text.isupper())
            if written and not shouts and not all(word in original for word in written):
                wrong.setdefault(match.own, (term, match))
            else:
                right.add(match.own)
        for own, (term, match) in wrong.items():
            found = target.quote(match.first, match.last)
            # Beside the name itself, the same letters may be an ordinary word.
            is_other = (
                all(target.language.is_common(target.tokens[i].form) for i in own) or found in source.text
            )
            if own not in right and not (right and is_other):
                place = source.span(occurrence.match.first, occurrence.match.last)
                span = target.span(match.first, match.last)
                yield TermCase.finding(
                    "term-case", span, place, replacements=[term.text], found=found, term=term.text
                )
                break
