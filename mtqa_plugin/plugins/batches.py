"""Segments that different callers bring at the same time, measured together."""

import math
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from mtqa_plugin.engine.measuring import Measuring
from mtqa_plugin.engine.scorer import Score
from mtqa_plugin.segment import Segment

# A long request goes in parts, so that someone who is typing gets a turn. One about fills an encoder's call.
PART_CHARACTERS = 1_500

Scored = tuple[Segment, Score]


class Part(NamedTuple):
    measuring: Measuring[Score]
    segments: list[Segment]
    result: Future[list[Scored]]


class Batches:
    """No caller waits for company: a worker that comes free takes its share of what has gathered.

    Only scores are made here, and a score depends on its own segment alone.
    """

    def __init__(self, workers: int) -> None:
        self._count, self._workers = workers, ThreadPoolExecutor(workers)
        self._waiting: deque[Part] = deque()
        self._lock = threading.Lock()

    def close(self) -> None:
        self._workers.shutdown()

    def stream(
        self, measuring: Measuring[Score], segments: Iterable[Segment]
    ) -> Generator[Scored, None, None]:
        """What `measuring.stream` would give."""
        under_way: deque[Future[list[Scored]]] = deque()
        for some in _parts(segments):
            under_way.append(Future())
            with self._lock:
                self._waiting.append(Part(measuring, some, under_way[-1]))
            self._workers.submit(self._run_share)
            if len(under_way) > self._count:
                yield from under_way.popleft().result()
        for result in under_way:
            yield from result.result()

    def _run_share(self) -> None:
        parts: list[Part] = []
        size = 0
        with self._lock:
            share = math.ceil(len(self._waiting) / self._count)
            while len(parts) < share and size < PART_CHARACTERS:
                parts.append(self._waiting.popleft())
                size += sum(map(_size, parts[-1].segments))
        # There are two only just after a termbase or a model has changed.
        for measuring in dict.fromkeys(part.measuring for part in parts):
            _run([part for part in parts if part.measuring is measuring])


def _run(parts: list[Part]) -> None:
    try:
        scores = iter(parts[0].measuring.one_batch([each for part in parts for each in part.segments]))
    except BaseException as error:  # Whatever it is, a caller waits for it.
        if len(parts) == 1:
            parts[0].result.set_exception(error)
        else:
            for part in parts:  # Only the caller whose segment failed is to hear of it.
                _run([part])
    else:
        for part in parts:
            part.result.set_result([(segment, next(scores)) for segment in part.segments])


def _size(segment: Segment) -> int:
    return len(segment.source) + len(segment.target) + 20  # Even an empty one takes some work.


def _parts(segments: Iterable[Segment]) -> Iterator[list[Segment]]:
    part: list[Segment] = []
    size = 0
    for segment in segments:
        part.append(segment)
        size += _size(segment)
        if size >= PART_CHARACTERS:
            yield part
            part, size = [], 0
    if part:
        yield part
