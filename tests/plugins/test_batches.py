import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from mtqa_plugin import Segment
from mtqa_plugin.plugins.batches import BATCHES_AT_ONCE, PART_CHARACTERS, Batches


class HeldMeasuring:
    def __init__(self):
        self.batches, self.go = [], threading.Event()

    def stream(self, segments, advance):
        listed = list(segments)
        self.batches.append([each.source for each in listed])
        self.go.wait(30)
        return ((each, 1 / len(each.source)) for each in listed)


def test_waiting_callers_share_a_batch_and_one_failure_spoils_no_other():
    measuring, sources = HeldMeasuring(), ["a", "bb", "", "cccc", "ddddd"]
    with closing(Batches()) as batches, ThreadPoolExecutor(len(sources)) as callers:
        results = []
        for source in sources:
            results.append(callers.submit(list, batches.stream(measuring, [Segment(source, "")])))
            time.sleep(0.1)
        measuring.go.set()
    assert measuring.batches[BATCHES_AT_ONCE] == sources[BATCHES_AT_ONCE:]
    assert isinstance(results.pop(2).exception(), ZeroDivisionError)
    assert [each.result()[0][1] for each in results] == [1, 0.5, 0.25, 0.2]


def test_a_long_request_goes_in_parts_and_keeps_its_order():
    measuring, segments = HeldMeasuring(), [Segment(f"{n:<{PART_CHARACTERS // 2}}", "") for n in range(21)]
    measuring.go.set()
    with closing(Batches()) as batches:
        assert [segment for segment, _ in batches.stream(measuring, segments)] == segments
    assert max(map(len, measuring.batches)) <= 2 * BATCHES_AT_ONCE
