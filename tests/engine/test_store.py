import tracemalloc

from mtqa_plugin.engine.store import Store
from mtqa_plugin.segment import Assessment, Finding, Probability, Segment, Tag


def test_lists_can_be_read_side_by_side_after_they_move_to_disk(monkeypatch):
    monkeypatch.setattr("mtqa_plugin.engine.store.ITEMS_IN_MEMORY", 300)
    segments = [Segment(f"s{n}", "t", source_tags=(Tag(0, "empty", "1"),), line=n) for n in range(1000)]
    finding = Finding("number", "major", "wrong", details={"a": "b"})
    assessments = [Assessment(s, {"any": Probability(0.5, 0.4, 0.6)}, findings=(finding,)) for s in segments]
    store = Store()
    first, second = store.keep(segments), store.keep(assessments)
    assert list(zip(first, second, strict=True)) == list(zip(segments, assessments, strict=True))
    assert (len(second), second[700], second[-1]) == (1000, assessments[700], assessments[-1])


def test_memory_does_not_grow_with_the_list():
    tracemalloc.start()
    stored = Store().keep(f"{n:01000}" for n in range(40_000))
    total = sum(map(len, stored))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert total == 40_000_000
    assert peak < 8_000_000
