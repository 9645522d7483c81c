"""Segments that different callers bring at the same time, measured together."""

import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import NamedTuple

from mtqa_plugin.engine.measuring import Measuring
from mtqa_plugin.engine.scorer import Score
from mtqa_plugin.segment import Segment

# A long request goes in parts of this size, so that someone who is typing gets a turn between them.
PART_CHARACTERS = 3_000
# While one batch is being finished, the next already keeps the workers busy.
BATCHES_AT_ONCE = 2

Scored = tuple[Segment, Score]


class Part(NamedTuple):
    measuring: Measuring[Score]
    segments: list[Segment]
    result: Future[list[Scored]]


class Batches:
    """No caller waits for company: a batch is whatever has gathered while the last one ran.

    Only scores are made here, and a score depends on its own segment alone.
    """

    def __init__(self) -> None:
        self._waiting: list[Part] = []
        self._lock = threading.Lock()
        self._runners = ThreadPoolExecutor(BATCHES_AT_ONCE)

    def close(self) -> None:
        self._runners.shutdown()

    def stream(
        self, measuring: Measuring[Score], segments: Iterable[Segment]
    ) -> Generator[Scored, None, None]:
        """What `measuring.stream` would give."""
        under_way: deque[Future[list[Scored]]] = deque()
        for some in _parts(segments):
            under_way.append(Future())
            with self._lock:
                self._waiting.append(Part(measuring, some, under_way[-1]))
            self._runners.submit(self._run_waiting)
            if len(under_way) == BATCHES_AT_ONCE:
                yield from under_way.popleft().result()
        for result in under_way:
            yield from result.result()

    def _run_waiting(self) -> None:
        with self._lock:
            parts, self._waiting = self._waiting, []
        # There are two only just after a termbase or a model has changed.
        for measuring in dict.fromkeys(part.measuring for part in parts):
            _run([part for part in parts if part.measuring is measuring])


def _run(parts: list[Part]) -> None:
    try:
        scored = iter(list(parts[0].measuring.stream((each for p in parts for each in p.segments), None)))
    except BaseException as error:  # Whatever it is, a caller waits for it.
        if len(parts) == 1:
            parts[0].result.set_exception(error)
        else:
            for part in parts:  # Only the caller whose segment failed is to hear of it.
                _run([part])
    else:
        for part in parts:
            part.result.set_result(list(islice(scored, len(part.segments))))


def _parts(segments: Iterable[Segment]) -> Iterator[list[Segment]]:
    part: list[Segment] = []
    size = 0
    for segment in segments:
        part.append(segment)
        size += len(segment.source) + len(segment.target)
        if size >= PART_CHARACTERS:
            yield part
            part, size = [], 0
    if part:
        yield part
