"""The Checker: settings made ready once, to assess segments for as long as a program runs."""

import heapq
import threading
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from operator import itemgetter
from os import PathLike
from pathlib import Path
from typing import Any, Self

from mtqa_plugin.engine.assessing import Assessing
from mtqa_plugin.engine.dismissals import Dismissals
from mtqa_plugin.engine.intake import as_segment, narrowed, require_references
from mtqa_plugin.engine.measuring import Measuring
from mtqa_plugin.engine.progress import Advance
from mtqa_plugin.engine.scorer import Score, Scorer
from mtqa_plugin.engine.settings import Settings
from mtqa_plugin.engine.slips import Slips
from mtqa_plugin.engine.store import Store, Stored
from mtqa_plugin.engine.termbases import by_language
from mtqa_plugin.engine.workers import FatalError
from mtqa_plugin.segment import Assessment, Finding, Segment
from mtqa_plugin.wording import Wording

Scoring = Callable[[Iterable[Segment], Advance | None], Generator[tuple[Segment, Score], None, None]]


@dataclass(frozen=True, eq=False)
class Assessor:
    """A Checker's models and termbases as they were at one moment, with its cache and workers."""

    settings: Settings
    scorer: Scorer
    wording: Wording
    measuring: Measuring[Score]

    def assess(
        self,
        segments: Iterable[Segment],
        dismissals: Dismissals,
        results: Store,
        advance: Advance | None = None,
        observe: Callable[[Segment], None] = lambda segment: None,
        scoring: Scoring | None = None,
        compared: Iterable[tuple[int, Finding]] | None = None,
    ) -> tuple[Stored[Assessment], int]:
        """The assessments of one document, kept in `results`, and how many findings were dismissed.

        `scoring` stands in for `measuring.stream`, where documents are to share their batches. `compared`
        holds the findings of the checks that span files, where those have already seen them all.
        """
        drafts, slips = Store(), Slips(self.settings.severity)  # type: ignore[arg-type]
        with self.scorer.checks.compare(spanning=None if compared is None else False) as comparisons:

            def observed() -> Iterator[Segment]:
                for index, segment in enumerate(self.scorer.checks.completed(segments)):
                    comparisons.add(index, segment)
                    observe(segment)
                    yield segment

            def counted(stream: Iterable[tuple[Segment, Score]]) -> Iterator[tuple[Segment, Score]]:
                for segment, score in stream:
                    if score.findings:
                        slips.count(score.findings)
                    yield segment, score

            with closing((scoring or self.measuring.stream)(observed(), advance)) as stream:
                scores = drafts.keep(counted(stream))
            repeats = drafts.keep(heapq.merge(compared or (), comparisons.findings(), key=itemgetter(0)))
        for _, finding in repeats:
            slips.count([finding])
        assessing = Assessing(self.settings, self.scorer, self.wording, dismissals, slips)
        return results.keep(assessing.assess(scores, repeats)), assessing.dismissed


class Checker:
    """Holds models, termbases, the cache and the workers. Any number of threads may share one.

    The options are the fields of `Settings`. A termbase or model file that changes is read again by the
    next call, while calls under way finish with what they began with.
    """

    def __init__(self, settings: Settings | None = None, **options: Any):
        settings = (settings or Settings()).changed(**options)
        self.settings = settings.changed(termbase=by_language(settings.termbase))
        self._wording = Wording(settings.note_language, settings.wording)
        self._lock = threading.Lock()
        self._users: Counter[Assessor] = Counter()
        self._current: Assessor | None = None
        self._versions = self._file_versions()
        self._scorer = Scorer(self.settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def check(
        self,
        segments: Iterable[Segment | Sequence[str]],
        source_language: str | None = None,
        target_language: str | None = None,
        *,
        require_terms: bool = True,
    ) -> list[Assessment]:
        """Assess `Segment`s, (source, target) pairs or (source, target, reference) triples as one document.

        The languages, or else those of the settings, serve the segments that name none. Termbases with
        nothing for any of the segments' languages are an error, unless `require_terms` is false.
        """
        source = source_language or self.settings.source_language
        target = target_language or self.settings.target_language
        listed = [as_segment(item, number, source, target) for number, item in enumerate(segments, 1)]
        if not listed:
            return []
        with self.assessor() as assessor:
            require_references(assessor.scorer, listed)
            if require_terms:
                pairs = dict.fromkeys((each.source_language, each.target_language) for each in listed)
                assessor.scorer.termbases.require_use(pairs)
            return list(assessor.assess(narrowed(listed, self.settings), Dismissals(), Store())[0])

    def close(self) -> None:
        """Stop the workers and close the cache, once calls under way end. A later call opens them again."""
        with self._lock:
            self._retire()

    @contextmanager
    def assessor(self) -> Iterator[Assessor]:
        """The loaded models and termbases, reloaded if their files changed, and then fixed for the block."""
        with self._lock:
            assessor = self._up_to_date()
            self._users[assessor] += 1
        try:
            yield assessor
        except FatalError:
            self.close()  # The next call gets new workers.
            raise
        finally:
            with self._lock:
                self._users -= Counter([assessor])
                if assessor is not self._current and assessor not in self._users:
                    assessor.measuring.close()

    def _up_to_date(self) -> Assessor:
        if (versions := self._file_versions()) != self._versions:
            self._scorer, self._versions = Scorer(self.settings), versions
            self._retire()  # Worker processes hold copies of the old scorer.
        if not self._current:
            settings = self.settings
            measuring = Measuring(self._scorer, settings.cache, settings.workers, settings.scheduler)
            self._current = Assessor(settings, self._scorer, self._wording, measuring)
        return self._current

    def _retire(self) -> None:
        retired, self._current = self._current, None
        if retired and retired not in self._users:
            retired.measuring.close()

    def _file_versions(self) -> list[tuple[int, ...]]:
        termbases = (item for items in by_language(self.settings.termbase).values() for item in items)
        versions: list[tuple[int, ...]] = []
        for item in (self.settings.model, *termbases, *self.settings.option_files):
            if isinstance(item, str | PathLike):
                with suppress(OSError):  # A shipped model's name, or a file that loading will report.
                    status = Path(item).stat()
                    versions.append((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
        return versions
