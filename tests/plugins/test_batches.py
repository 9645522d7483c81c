import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from mtqa_plugin import Segment
from mtqa_plugin.plugins.batches import PART_CHARACTERS, Batches


class HeldMeasuring:
    def __init__(self):
        self.batches, self.go = [], threading.Event()

    def one_batch(self, segments):
        self.batches.append([each.source for each in segments])
        self.go.wait(30)
        return [1 / len(each.source) for each in segments]


def test_waiting_callers_share_a_batch_and_one_failure_spoils_no_other():
    measuring, sources = HeldMeasuring(), ["a", "bb", "", "cccc", "ddddd"]
    with closing(Batches(workers=1)) as batches, ThreadPoolExecutor(len(sources)) as callers:
        results = []
        for source in sources:
            results.append(callers.submit(list, batches.stream(measuring, [Segment(source, "")])))
            time.sleep(0.1)
        measuring.go.set()
    assert measuring.batches[1] == sources[1:]
    assert isinstance(results.pop(2).exception(), ZeroDivisionError)
    assert [each.result()[0][1] for each in results] == [1, 0.5, 0.25, 0.2]


def test_a_long_request_goes_in_parts_and_keeps_its_order():
    measuring, segments = HeldMeasuring(), [Segment(f"{n:<{PART_CHARACTERS // 2}}", "") for n in range(21)]
    measuring.go.set()
    with closing(Batches(workers=2)) as batches:
        assert [segment for segment, _ in batches.stream(measuring, segments)] == segments
    assert max(map(len, measuring.batches)) <= 2
