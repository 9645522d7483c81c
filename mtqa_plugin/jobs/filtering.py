"""Splitting a memory or a corpus into the units to keep and those to reject."""

import sqlite3
import unicodedata
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any, NamedTuple

from mtqa_plugin.checks.unrelated import can_judge
from mtqa_plugin.engine.fingerprint import digest
from mtqa_plugin.engine.measuring import Measuring
from mtqa_plugin.engine.progress import Advance, Progress, no_progress
from mtqa_plugin.engine.settings import Settings, StrPath, choices_of, share_of
from mtqa_plugin.engine.store import Store
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.files import version_of
from mtqa_plugin.formats.corpus import Corpus, Unit, open_corpus
from mtqa_plugin.guard import guarded, write_output
from mtqa_plugin.jobs.sieve import REASONS, UNRELATED, Fault, Sieve, first_of
from mtqa_plugin.limits import listing
from mtqa_plugin.segment import Segment
from mtqa_plugin.tables import sheets

REASON_COLUMNS = ("Unit", "Segment", "Line", "Reason", "What mtqa found", "Source", "Target")


class Rejection(NamedTuple):
    unit: int  # Its place in the input, from 1.
    id: str
    line: int | None
    reason: str
    message: str
    source: str
    target: str


@dataclass
class FilterResult:
    units: int = 0
    reasons: Counter[str] = field(default_factory=Counter)  # How many units each reason rejected.
    rejections: Iterable[Rejection] = ()  # In order. They can be read many times.
    written: list[Path] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @property
    def kept(self) -> int:
        return self.units - self.reasons.total()


def filter_file(
    path: StrPath,
    output: StrPath | None = None,
    *,
    rejected: StrPath | None = None,
    report: StrPath | None = None,
    max_risk: float | str | None = None,
    allow: Collection[str] = (),
    force: bool = False,
    progress: Progress = no_progress,
    settings: Settings | None = None,
    **options: Any,
) -> FilterResult:
    """Copy the sound units of a TMX, TSV, CSV, JSON Lines or line-aligned file to `output`, byte for byte.

    `rejected` gets the others, and `report` a table of the reasons; without `report` that table goes beside
    `rejected`. `allow` names reasons to overlook. The options are the fields of `Settings`.
    """
    settings = (settings or Settings()).changed(**options)
    allowed = choices_of(allow, "reason", REASONS)
    sieve = Sieve(settings, None if max_risk is None else share_of(max_risk, "risk"), allowed)
    path = Path(path)
    if not path.is_file():
        raise MtqaError("cannot read: " + ("this is no file" if path.exists() else "no such file"), path)
    corpus = open_corpus(path, settings.read_options)
    kept_paths = corpus.paths_like(Path(output)) if output else []
    rejected_paths, tables = _places_of_rejections(corpus, rejected, report)
    result = FilterResult(written=[*kept_paths, *rejected_paths, *tables])
    versions = _versions(corpus)
    with guarded(corpus.paths, result.written, force=force):
        languages: set[str] = set()
        with progress(path.name, lambda: None) as advance:
            verdicts = _verdicts(corpus, sieve, settings, advance, languages)
            result.rejections = Store().keep(_rejections(verdicts, allowed, result))
        # No part appears until all are written, so that a failure cannot leave two that do not fit.
        with ExitStack() as unfinished:
            for paths, is_kept in ((kept_paths, True), (rejected_paths, False)):
                if outs := [unfinished.enter_context(write_output(each, stamp=False)) for each in paths]:
                    corpus.write(outs, _labels(result, is_kept))
            for table in tables:
                rows: Iterable[Sequence[Any]] = chain([REASON_COLUMNS], result.rejections)
                sheets.dump_rows(unfinished.enter_context(write_output(table)), table.suffix, rows)
            if _versions(corpus) != versions:
                raise MtqaError("the file changed while it was being filtered; run the filter again", path)
    result.notices = [f"{path}: {remark.text}." for remark in corpus.remarks]
    if UNRELATED not in allowed:
        result.notices += _unjudged(sieve, languages)
    return result


def _versions(corpus: Corpus) -> list[tuple[int, int]]:
    return list(map(version_of, corpus.paths))


def _places_of_rejections(
    corpus: Corpus, rejected: StrPath | None, report: StrPath | None
) -> tuple[list[Path], list[Path]]:
    """The files for the rejected units, and those for the table of reasons."""
    tables = [Path(report)] if report else []
    if tables and tables[0].suffix.lower() not in sheets.SUFFIXES:
        raise MtqaError(f"the report's name must end in one of {', '.join(sheets.SUFFIXES)}", tables[0])
    if not rejected:
        return [], tables
    path = Path(rejected)
    if path.suffix.lower() in set(sheets.SUFFIXES) - {corpus.paths[0].suffix.lower()}:
        return [], [path, *tables]
    return corpus.paths_like(path), tables or [path.with_suffix(".reasons.csv")]


def _verdicts(
    corpus: Corpus, sieve: Sieve, settings: Settings, advance: Advance, languages: set[str]
) -> Iterator[tuple[Unit, list[Fault | None]]]:
    """Each unit with the fault of each of its segments. It adds their languages to `languages`."""
    under_way: deque[Unit] = deque()

    def segments() -> Iterator[Segment]:
        for unit in corpus.units():
            under_way.append(unit)
            for segment in unit.segments:
                languages.update(() if segment.skip else (segment.source_language, segment.target_language))
                yield segment

    with (
        closing(Measuring(sieve, settings.cache, settings.workers, settings.scheduler)) as measuring,
        closing(measuring.stream(segments(), advance)) as stream,
    ):
        faults = (fault for _, fault in stream)
        for first in faults:
            unit = under_way.popleft()
            yield unit, [first, *islice(faults, len(unit.segments) - 1)]


def _rejections(
    verdicts: Iterable[tuple[Unit, list[Fault | None]]], allowed: Collection[str], counts: FilterResult
) -> Iterator[Rejection]:
    with closing(sqlite3.connect("")) as seen:  # On disk once it outgrows a few megabytes.
        seen.execute("CREATE TABLE units (text BLOB PRIMARY KEY, unit INTEGER) WITHOUT ROWID")
        for number, (unit, faults) in enumerate(verdicts, 1):
            counts.units = number
            fault = _fault_of(unit, faults, allowed)
            segment = unit.segments[faults.index(fault) if fault in faults else 0]
            if not (fault or unit.fault or "duplicate" in allowed):
                key = _text_key(unit.segments)
                if not seen.execute("INSERT OR IGNORE INTO units VALUES (?, ?)", (key, number)).rowcount:
                    (first,) = seen.execute("SELECT unit FROM units WHERE text = ?", (key,)).fetchone()
                    fault = Fault("duplicate", f"the same as unit {first}")
            if fault:
                counts.reasons[fault.reason] += 1
                yield Rejection(number, segment.id, segment.line, *fault, segment.source, segment.target)


def _fault_of(unit: Unit, faults: Sequence[Fault | None], allowed: Collection[str]) -> Fault | None:
    """A unit in several languages goes for a fault in any of them, but is empty only if all are."""
    if unit.fault:
        return None if "malformed" in allowed else Fault("malformed", unit.fault)
    filled = [fault for fault in faults if not (fault and fault.reason == "empty")]
    return first_of([fault for fault in filled or faults if fault])


def _text_key(segments: Sequence[Segment]) -> bytes:
    """Equal for units with the same languages, words and tags, however they are spaced."""
    parts = []
    for each in segments:
        parts += [" ".join(unicodedata.normalize("NFC", text).split()) for text in (each.source, each.target)]
        parts += [each.source_language, each.target_language, repr((each.source_tags, each.target_tags))]
    return digest(*parts)


def _labels(result: FilterResult, is_kept: bool) -> Iterator[str | None]:
    """What `Corpus.write` takes, for the kept part or for the rejected one."""
    sound, done = "" if is_kept else None, 0
    for rejection in result.rejections:
        yield from repeat(sound, rejection.unit - done - 1)
        yield None if is_kept else rejection.reason
        done = rejection.unit
    yield from repeat(sound, result.units - done)


def _unjudged(sieve: Sieve, languages: Iterable[str]) -> list[str]:
    kept = "Targets that are no translation of their source were kept"
    if not (sieve.measurer and sieve.measurer.needs_encoder):
        return [f"{kept}: only a model with an encoder finds them."]
    unknown = sorted(language for language in languages if not can_judge(language))
    return [f"{kept} in {listing(unknown)}, which the encoder knows too little."] if unknown else []
