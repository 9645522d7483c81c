"""A translation that departs from an exact match in a translation memory."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from mtqa_plugin.checks.base import Check, Context, Option
from mtqa_plugin.checks.plural_forms import plural_of
from mtqa_plugin.checks.wordings import spaced_alike, wording
from mtqa_plugin.limits import listing, truncated
from mtqa_plugin.segment import Finding, Match, Segment

if TYPE_CHECKING:
    from mtqa_plugin.formats.xml.tmx_lookup import TmxMemory

_EXACT, _OTHER_TAGS, _SAME_LETTERS = 100, 99, 95
_LONGEST_QUOTE = 200
_MOST_REPLACEMENTS = 3


class Memory(Check):
    id = "memory"
    description = "The translation departs from an exact match in the translation memory"
    its_type = "inconsistency"
    options = (Option("memory", "A TMX memory whose exact matches must be kept; repeat to combine."),)
    settings = ("cache",)
    messages = {
        "en": {"memory": 'the memory has "{other}"'},
        "sk": {"memory": "v prekladovej pamäti je „{other}“"},
    }
    _memories: Sequence["TmxMemory"] = ()

    def __init__(self, memory: Sequence[Path] = (), cache: bool = True) -> None:
        if memory:
            from mtqa_plugin.formats.xml.tmx_lookup import TmxMemory

            self._memories = [TmxMemory(path, cache) for path in dict.fromkeys(memory)]

    def __getstate__(self) -> None:
        """A worker needs no memory: segments come to it with their matches."""

    def describe(self, languages: Sequence[str]) -> Iterator[str]:
        for memory in self._memories:
            lacking = [code for code in languages if not memory.has_language(code)]
            warning = f", but none in {listing(lacking)}" if lacking else ""
            yield f"Memory {memory.path}: {len(memory):,} unit{'s' * (len(memory) != 1)}{warning}"

    def completed(self, segments: Iterable[Segment]) -> Iterable[Segment]:
        return self._with_matches(segments) if self._memories else segments

    def _with_matches(self, segments: Iterable[Segment]) -> Iterator[Segment]:
        with ExitStack() as stack:
            lookups = [stack.enter_context(memory.opened()) for memory in self._memories]
            for segment in segments:
                has_pair = segment.source.strip() and segment.source_language and segment.target_language
                units = [unit for lookup in lookups for unit in lookup.alike(segment)] if has_pair else []
                match = _best_match(segment, units) if units else None
                yield replace(segment, match=match) if match else segment

    def find(self, segment: Segment, context: Context) -> Iterator[Finding]:
        # A memory does not say which plural form a translation is.
        if not segment.match or plural_of(segment):
            return
        stored, target = segment.match.translations, spaced_alike(segment.target)
        if not stored or target in map(spaced_alike, stored) or wording(target) in map(wording, stored):
            return
        # A copy of the source may be kept, but is no wording to ask for.
        if offered := [text for text in stored if wording(text) != wording(segment.source)]:
            start, end = len(segment.target) - len(segment.target.lstrip()), len(segment.target.rstrip())
            yield self.finding(
                "memory",
                (start, end),
                # The plain wording would wipe the tags out.
                replacements=() if segment.target_tags else offered[:_MOST_REPLACEMENTS],
                other=truncated(offered[0], _LONGEST_QUOTE),
            )


def _best_match(segment: Segment, units: Sequence[Segment]) -> Match | None:
    source = spaced_alike(segment.source)
    if same := [unit for unit in units if unit.source == source or spaced_alike(unit.source) == source]:
        has_same_tags = any(len(unit.source_tags) == len(segment.source_tags) for unit in same)
        translations = tuple(dict.fromkeys(unit.target.strip() for unit in same))
        return Match(_EXACT if has_same_tags else _OTHER_TAGS, translations)
    letters = _letters(source)
    return Match(_SAME_LETTERS) if letters and any(_letters(u.source) == letters for u in units) else None


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, spaced_alike(text).casefold()))
