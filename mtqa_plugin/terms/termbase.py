"""A loaded termbase, and what it holds for a pair of languages."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from mtqa_plugin.errors import Caution, MtqaError
from mtqa_plugin.language.codes import name_of, normalise, primary, same_language, script_of
from mtqa_plugin.limits import listing
from mtqa_plugin.terms.bans import overruled
from mtqa_plugin.terms.bulk import bulk
from mtqa_plugin.terms.entries import ANY_SOURCE, ANY_TARGET, Entry, Term
from mtqa_plugin.terms.glossary import Concept, Glossary

_BUILDING = Lock()


class TermCounts(NamedTuple):
    terms: int
    forbidden: int


class Termbase:
    """The entries of one or more files. It can be pickled, and shared between threads."""

    def __init__(self, entries: Sequence[Entry], remarks: Sequence[str] = ()):
        self.entries = entries
        self.remarks = remarks  # Sentences on what was guessed or passed over in the files.
        self._glossaries: dict[tuple[str, str], Glossary] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Termbase, (self.entries, self.remarks)

    @property
    def languages(self) -> tuple[str, ...]:
        """The codes that the files state."""
        codes = set().union(*self._languages_by_file.values())
        return tuple(sorted(codes - {ANY_SOURCE, ANY_TARGET}))

    @property
    def unknown_statuses(self) -> Mapping[str, int]:
        """Each status that was not understood, with its number of terms. Such terms count as allowed."""
        return Counter(t.unknown_status for entry in self.entries for t in entry.terms if t.unknown_status)

    def pairs(self, source_language: str = "", target_language: str = "") -> list[tuple[str, str]]:
        """The pairs that it covers with these languages. The source defaults to the first term's."""
        source = source_language or next((term.language for term in self.entries[0].terms), "")
        source = "" if source in (ANY_SOURCE, ANY_TARGET) else source
        others = [code for code in self.languages if not same_language(code, source)] or [""]
        targets = [target_language] if target_language else others
        return [(source, target) for target in targets if self.covers(source, target)]

    def narrowed(self, source_language: str = "", target_language: str = "") -> "Termbase":
        """A copy with only these two languages. Lists that name no languages are given them."""
        named = {ANY_SOURCE: normalise(source_language), ANY_TARGET: normalise(target_language)}
        kept = {primary(source_language), primary(target_language)}
        entries = []
        for entry in self.entries:
            terms = (
                term._replace(language=named.get(term.language) or term.language) for term in entry.terms
            )
            if wanted := tuple(term for term in terms if "" in kept or primary(term.language) in kept):
                entries.append(entry._replace(terms=wanted))
        if not entries:
            self.describe([(source_language, target_language)])
        return Termbase(entries, self.remarks)

    def glossary(self, source_language: str, target_language: str) -> Glossary:
        pair = source_language, target_language
        if pair not in self._glossaries:
            with _BUILDING, bulk():
                if pair not in self._glossaries:
                    self._glossaries[pair] = Glossary(self._concepts(*pair), *pair)
        return self._glossaries[pair]

    def counts(self, source_language: str = "", target_language: str = "") -> TermCounts:
        """For a pair, the source terms with a translation and the forbidden target terms; else all."""
        if not (source_language or target_language):
            statuses = Counter(term.status for entry in self.entries for term in entry.terms)
            return TermCounts(statuses.total() - statuses["forbidden"], statuses["forbidden"])
        concepts = self.glossary(source_language, target_language).concepts
        return TermCounts(
            sum(len(concept.sources) for concept in concepts if concept.allowed),
            sum(len(concept.forbidden) for concept in concepts),
        )

    def covers(self, source_language: str, target_language: str) -> bool:
        return bool(self.glossary(source_language, target_language).concepts)

    def describe(self, pairs: Iterable[tuple[str, str]]) -> list[str]:
        """Sentences on what was loaded for these pairs. A file with nothing for any of them is an error."""
        pairs = list(dict.fromkeys(pairs))
        used = {concept.entry.path for pair in pairs for concept in self.glossary(*pair).concepts}
        wanted = " or ".join(map(_pair_name, pairs))
        idle = [path for path in self._languages_by_file if path not in used] if pairs else []
        if idle and not used:
            held = ", ".join(self.languages) or "none"
            raise MtqaError(f"the termbase has no terms for {wanted}; its languages are {held}", idle[0])
        sentences = [self._describe_pair(*pair) for pair in pairs]
        sentences += [Caution(f"{path} has no terms for {wanted}.") for path in idle]
        return sentences + self.describe_reading()

    def describe_reading(self) -> list[str]:
        unknown = Counter(self.unknown_statuses).most_common()
        listed = listing([f'"{value}" ({count:,})' for value, count in unknown])
        advice = "Such terms count as allowed; --forbid-status names a status that means otherwise."
        statuses = [Caution(f"Term statuses not understood: {listed}. {advice}")] if unknown else []
        return [*self.remarks, *statuses]

    def _describe_pair(self, source: str, target: str) -> str:
        pair = _pair_name((source, target))
        if self.covers(source, target):
            terms, forbidden = self.counts(source, target)
            return (
                f"Termbase, {pair}: {terms:,} {'term' if terms == 1 else 'terms'}, {forbidden:,} forbidden."
            )
        lacking = [code for code in (source, target) if not _serving(code, set(self.languages))]
        names = " or ".join(f"{name_of(code)} ({code})" for code in lacking) or "entries for this pair"
        return Caution(f"Terms were not checked for {pair}: the termbase has no {names}.")

    @cached_property
    def _languages_by_file(self) -> dict[Path, set[str]]:
        found: dict[Path, set[str]] = defaultdict(set)
        path, codes = None, set[str]()
        for entry in self.entries:
            if entry.path is not path:
                path, codes = entry.path, found[entry.path]
            for term in entry.terms:
                codes.add(term.language)
        return found

    def _concepts(self, source_language: str, target_language: str) -> list[Concept]:
        concepts = []
        path, source_codes, target_codes = None, set[str](), set[str]()
        for entry in self.entries:
            if entry.path is not path:
                path = entry.path
                source_codes, target_codes = _sides(
                    source_language, target_language, self._languages_by_file[path]
                )
            sources: list[Term] = []
            allowed: list[Term] = []
            forbidden: list[Term] = []
            for term in entry.terms:
                if term.language in target_codes:
                    (forbidden if term.status == "forbidden" else allowed).append(term)
                elif term.language in source_codes:
                    sources.append(term)
            if entry.keep:
                allowed += sources
            if forbidden or (sources and allowed):
                concepts.append(Concept(sources, allowed, forbidden, entry))
        may_clash = len(self._languages_by_file) > 1 or any(c.sources and not c.allowed for c in concepts)
        return list(overruled(concepts)) if may_clash else concepts


def _sides(source: str, target: str, offered: set[str]) -> tuple[set[str], set[str]]:
    """A file's codes for each side. A source term counts in any region, as texts mix them."""
    targets = _serving(target, offered)
    sources = {code for code in offered if same_language(code, source)}
    if same_language(source, target):
        targets -= {normalise(source)}
    return sources - targets | {ANY_SOURCE}, targets | {ANY_TARGET}


def _serving(wanted: str, offered: set[str]) -> set[str]:
    """The codes whose terms hold for `wanted`: another region's only where it has none of its own."""
    related = {code for code in offered if same_language(code, wanted)}
    wanted = normalise(wanted)
    if "-" not in wanted:
        return related
    bare = {code for code in related if "-" not in code}
    if wanted in related:
        return bare | {wanted}
    return bare | {code for code in related if script_of(code) == script_of(wanted)}


def _pair_name(pair: tuple[str, str]) -> str:
    return " to ".join(name_of(code) if primary(code) else "an unstated language" for code in pair)
