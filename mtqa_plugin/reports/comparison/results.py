"""What a comparison found: the data that its reports and library callers read."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from mtqa_plugin.errors import MtqaError

UNTOUCHED, NO_RAW = "Untouched", "No raw translation"
# The fuzzy-match bands that translators bill by, each with its least similarity.
_FUZZY_BANDS = {"95 to 99%": 95, "85 to 94%": 85, "75 to 84%": 75, "50 to 74%": 50, "0 to 49%": 0}
BANDS = (UNTOUCHED, *_FUZZY_BANDS, NO_RAW)


class Change(NamedTuple):
    """A stretch of the raw translation and what stands in its place. Either may be empty."""

    start: int
    end: int
    edited_start: int
    edited_end: int


class Edit(NamedTuple):
    """One segment before and after post-editing, changed or not."""

    id: str
    source_language: str
    target_language: str
    source: str
    raw: str
    edited: str
    changes: tuple[Change, ...]
    kinds: tuple[str, ...]  # One for each edit.
    words: int  # Of the source; of the raw translation where there is no source.
    distance: int  # Levenshtein's, in characters.
    word_edits: int  # TER's.
    ter_words: int  # The words of the post-edit, as TER counts them.
    flagged: bool | None  # None where the raw translation was not checked.
    risk: float | None
    note: str
    is_draft: bool
    member: str = ""  # The file within a package.

    @property
    def is_edited(self) -> bool:
        return bool(self.kinds)

    @property
    def characters(self) -> int:
        return max(len(self.raw), len(self.edited))

    @property
    def similarity(self) -> int:
        """In whole percent, rounded down. Only an untouched segment has 100."""
        return min(100 * (self.characters - self.distance) // self.characters, 100 - self.is_edited)

    @property
    def band(self) -> str:
        if not self.is_edited:
            return UNTOUCHED if self.raw else NO_RAW
        return next(name for name, least in _FUZZY_BANDS.items() if self.similarity >= least)

    def runs(self) -> list[tuple[str, str]]:
        """Both texts as one: stretches that are the "same", "old" or "new"."""
        runs, done = [], 0
        for start, end, *new in self.changes:
            runs += [
                ("same", self.raw[done:start]),
                ("old", self.raw[start:end]),
                ("new", self.edited[slice(*new)]),
            ]
            done = end
        return [run for run in (*runs, ("same", self.raw[done:])) if run[1]]


@dataclass
class Counts:
    segments: int = 0
    edited: int = 0
    words: int = 0
    edited_words: int = 0  # All the words of the edited segments.
    characters: int = 0
    distance: int = 0
    word_edits: int = 0
    ter_words: int = 0

    def add(self, edit: Edit) -> None:
        self.segments += 1
        self.edited += edit.is_edited
        self.words += edit.words
        self.edited_words += edit.words * edit.is_edited
        self.characters += edit.characters
        self.distance += edit.distance
        self.word_edits += edit.word_edits
        self.ter_words += edit.ter_words


@dataclass
class Totals:
    """Counts over some segments, in constant memory. Only `bands` has those without a raw translation."""

    all: Counts = field(default_factory=Counts)
    flagged: Counts = field(default_factory=Counts)
    unflagged: Counts = field(default_factory=Counts)
    bands: dict[str, Counts] = field(default_factory=lambda: {name: Counts() for name in BANDS})
    edits: Counter[str] = field(default_factory=Counter)  # By kind, as are the next two.
    segments_with: Counter[str] = field(default_factory=Counter)
    flagged_with: Counter[str] = field(default_factory=Counter)
    scored: Counts = field(default_factory=Counts)  # The segments that have a risk.
    expected: float = 0.0  # Their summed risks.
    untouched_drafts: int = 0
    finished: int = 0  # Edited segments that are no drafts.

    @classmethod
    def of(cls, edits: Iterable[Edit]) -> "Totals":
        totals = cls()
        for edit in edits:
            totals.bands[edit.band].add(edit)
            if edit.raw:
                totals._add(edit)
        return totals

    def _add(self, edit: Edit) -> None:
        self.all.add(edit)
        if edit.flagged is not None:
            (self.flagged if edit.flagged else self.unflagged).add(edit)
        if edit.risk is not None:
            self.scored.add(edit)
            self.expected += edit.risk
        if edit.is_edited:
            self.edits.update(edit.kinds)
            self.segments_with.update(set(edit.kinds))
            self.flagged_with.update(set(edit.kinds) if edit.flagged else ())
        self.untouched_drafts += edit.is_draft and not edit.is_edited
        self.finished += edit.is_edited and not edit.is_draft

    @property
    def has_flags(self) -> bool:
        return bool(self.flagged.segments or self.unflagged.segments)


@dataclass(frozen=True)
class ComparedFile:
    raw: Path
    edited: Path | None  # None for one file that keeps its raw translation.
    edits: Iterable[Edit]  # Every segment in order. They can be read many times.
    flags: str = ""  # "stored" in the raw file, "checked" now, or empty for none.
    model: str = ""  # That gave the flags.

    @cached_property
    def parts(self) -> dict[tuple[str, str], Totals]:
        """The totals of each language pair."""
        pairs = dict.fromkeys(edit[1:3] for edit in self.edits)
        return {pair: Totals.of(edit for edit in self.edits if edit[1:3] == pair) for pair in pairs}


@dataclass(frozen=True)
class Comparison:
    files: Sequence[ComparedFile]
    failures: Sequence[MtqaError] = ()
    notices: Sequence[str] = ()
    reports: Sequence[Path] = ()

    @cached_property
    def totals(self) -> Totals:
        return Totals.of(edit for file in self.files for edit in file.edits)
