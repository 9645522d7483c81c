"""Measuring a stream of segments: from the cache where possible, else once each, on all cores."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from mtqa_plugin.engine.cache import ROW_FORMAT, ResultCache
from mtqa_plugin.engine.fingerprint import digest
from mtqa_plugin.engine.progress import Advance, no_advance
from mtqa_plugin.engine.spacing import spaced
from mtqa_plugin.engine.store import batched
from mtqa_plugin.engine.workers import RUNTIME, FatalError, Workers, installed_version, result_of
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.language.facts import facts_signature
from mtqa_plugin.segment import Segment

if TYPE_CHECKING:  # These load numpy, which a run without a model does not need.
    from mtqa_plugin.measures.measurer import Measurement, Measurer

T = TypeVar("T")
Batch = list[tuple[Segment, bytes | None]]  # Each segment with its cached measurement.

WINDOW_PER_WORKER = 512
BATCH_CHARACTERS = 30_000


class Task(Protocol[T]):
    """Picks each segment's measurer, and turns the measurements into results on the worker."""

    def measurer_for(self, segment: Segment) -> Measurer | None: ...

    def conclude(self, segments: Sequence[Segment], measurements: Sequence[Any]) -> list[T]: ...


def cache_key(measurer: Measurer, segment: Segment) -> bytes:
    markup = (segment.source_tags, segment.target_tags, segment.protected)
    return digest(
        ROW_FORMAT,
        measurer.signature,
        # Its versions round differently, which moves a probability by up to 0.02.
        installed_version(RUNTIME) if measurer.needs_encoder else "",
        # A folder may hold another build than the one that the signature names.
        str(measurer.encoder_folder or "") if measurer.needs_encoder else "",
        segment.source_language,
        segment.target_language,
        facts_signature(segment.source_language),
        facts_signature(segment.target_language),
        segment.source,
        segment.target,
        (segment.reference or "") if measurer.needs_reference else "",
        repr(markup) if any(markup) else "",
    )


def work_on(task: Task[T], batch: Batch) -> tuple[dict[int, bytes], list[T]]:
    """The new measurements by place in the batch, and the task's result for every segment."""
    segments = [segment for segment, _ in batch]
    measurements = [_unpacked(cached) if cached else None for _, cached in batch]
    missing: dict[Measurer, list[int]] = {}
    for place, (segment, cached) in enumerate(batch):
        if not cached and (measurer := task.measurer_for(segment)):
            missing.setdefault(measurer, []).append(place)
    fresh = {}
    for measurer, places in missing.items():
        texts = [spaced(segments[place]).segment for place in places]
        for place, measured in zip(places, measurer.measure(texts), strict=True):
            fresh[place] = measured.to_bytes()
            # Read back, so that a fresh result equals a cached one whatever the bytes round off.
            measurements[place] = _unpacked(fresh[place])
    return fresh, task.conclude(segments, measurements)


def _unpacked(data: bytes) -> Measurement:
    from mtqa_plugin.measures.measurement import Measurement

    return Measurement.from_bytes(data)


@dataclass
class Window:
    """Consecutive segments whose batches have been handed to the workers."""

    segments: list[Segment]
    keys: list[bytes]  # Empty for a segment that is not measured.
    batches: list[tuple[list[int], Future]] = field(default_factory=list)
    repeats: list[int] = field(default_factory=list)  # These wait for their first occurrence.


class Measuring(Generic[T]):
    """Runs a task over streams of segments, with a cache and workers. Threads may share it."""

    def __init__(self, task: Task[T], cache: bool, workers: int | None, scheduler: str | None = None):
        self._task, self._remote = task, bool(scheduler)
        self._workers = Workers(partial(work_on, task), workers, scheduler)
        self._prepared: set[Measurer] = set()
        self.cache = ResultCache.of_user(cache)

    def close(self) -> None:
        self._workers.close()
        self.cache.close()

    def stream(
        self, segments: Iterable[Segment], advance: Advance | None
    ) -> Generator[tuple[Segment, T], None, None]:
        """Results in input order. The next window is read while the workers finish this one."""
        advance = advance or no_advance
        windows: deque[Window] = deque()
        under_way: set[bytes] = set()
        try:
            for some in batched(segments, WINDOW_PER_WORKER * self._workers.count):
                windows.append(self._start(some, under_way))
                if len(windows) > 1:
                    yield from self._finish(windows[0], under_way, advance)
                    windows.popleft()
            if windows:
                yield from self._finish(windows[0], under_way, advance)
        finally:
            for window in windows:
                for _, future in window.batches:
                    future.cancel()

    def one_batch(self, segments: list[Segment]) -> list[T]:
        """The conclusions that `stream` would give, worked out on the caller's own thread."""
        measurers, keys = self._measurers_and_keys(segments)
        cached = self.cache.get(set(keys))
        self._prepare(measurer for measurer, key in zip(measurers, keys, strict=True) if key not in cached)
        fresh, concluded = work_on(self._task, list(zip(segments, map(cached.get, keys), strict=True)))
        self.cache.put({keys[place]: value for place, value in fresh.items()})
        return concluded

    def _measurers_and_keys(self, segments: list[Segment]) -> tuple[list[Measurer | None], list[bytes]]:
        measurers = [self._task.measurer_for(segment) for segment in segments]
        keys = [cache_key(m, segment) if m else b"" for m, segment in zip(measurers, segments, strict=True)]
        return measurers, keys

    def _start(self, segments: list[Segment], under_way: set[bytes]) -> Window:
        measurers, keys = self._measurers_and_keys(segments)
        cached = self.cache.get(set(keys) - under_way)
        window = Window(segments, keys)
        new, known = [], []
        for place, key in enumerate(keys):
            if not key or key in cached:
                known.append(place)
            elif key in under_way:
                window.repeats.append(place)
            else:
                under_way.add(key)
                new.append(place)
        self._prepare(measurers[place] for place in new)
        # Like lengths suit the encoder, and equal sources side by side are encoded once.
        new.sort(key=lambda place: (-len(segments[place].source), segments[place].source))
        self._workers.expect(len(segments))
        on_threads = any(measurer and measurer.needs_encoder for measurer in measurers)
        for places in [*self._share_out(new, segments), *self._share_out(known, segments)]:
            batch = [(segments[place], cached.get(keys[place])) for place in places]
            window.batches.append((places, self._workers.submit(batch, on_threads)))
        return window

    def _finish(self, window: Window, under_way: set[bytes], advance: Advance) -> Iterator[tuple[Segment, T]]:
        conclusions: dict[int, T] = {}
        for places, future in window.batches:
            fresh, concluded = result_of(future)
            results = {window.keys[places[place]]: value for place, value in fresh.items()}
            self.cache.put(results)
            under_way.difference_update(results)
            conclusions.update(zip(places, concluded, strict=True))
            advance(len(places))
        if window.repeats:
            cached = self.cache.get({window.keys[place] for place in window.repeats})
            batch = [(window.segments[place], cached.get(window.keys[place])) for place in window.repeats]
            conclusions.update(zip(window.repeats, work_on(self._task, batch)[1], strict=True))
            advance(len(batch))
        return ((segment, conclusions[place]) for place, segment in enumerate(window.segments))

    def _prepare(self, measurers: Iterable[Measurer | None]) -> None:
        """Fetch and load the encoder here, once, and only when the cache leaves something to measure."""
        for measurer in set(measurers) - self._prepared:
            if measurer and not self._remote:
                try:
                    measurer.prepare()
                except MtqaError as error:
                    raise FatalError(*error.args) from error
                self._prepared.add(measurer)

    def _share_out(self, places: list[int], segments: list[Segment]) -> list[list[int]]:
        """Cut into batches of equal weight, the same number for each worker."""
        weights = [len(segments[place].source) + len(segments[place].target) + 20 for place in places]
        total = sum(weights)
        count = self._workers.count * (1 + total // (BATCH_CHARACTERS * self._workers.count))
        batches: list[list[int]] = [[] for _ in range(count)]
        before = 0
        for place, weight in zip(places, weights, strict=True):
            batches[before * count // total].append(place)
            before += weight
        return [batch for batch in batches if batch]


@dataclass(frozen=True)
class _MeasureOnly:
    measurer: Measurer

    def measurer_for(self, segment: Segment) -> Measurer:
        return self.measurer

    def conclude(self, segments: Sequence[Segment], measurements: Sequence[Measurement]) -> list[Measurement]:
        return list(measurements)


def measure_segments(
    segments: Iterable[Segment],
    predictors: Sequence[str],
    *,
    cache: bool = True,
    encoder_folder: Path | None = None,
    workers: int | None = None,
    progress: Advance | None = None,
) -> list[Measurement]:
    """One measurement for each segment, in order. `progress` is told how many have just been done."""
    from mtqa_plugin.measures.measurer import Measurer

    task = _MeasureOnly(Measurer(predictors, encoder_folder))
    with closing(Measuring(task, cache, workers)) as measuring:
        return [measurement for _, measurement in measuring.stream(segments, progress)]
