from collections import Counter
from dataclasses import replace

import pytest

from mtqa_plugin import check_segments
from mtqa_plugin.engine.measuring import cache_key, measure_segments
from mtqa_plugin.measures.measurer import Measurer
from mtqa_plugin.segment import Segment, Tag
from tests.job_files import EN_SK, LIGHT, SOUND, numbered_pairs, start_mtqa, write_job


@pytest.fixture
def measured(monkeypatch):
    """How often each target has been measured."""
    counts, measure = Counter(), Measurer.measure

    def counting(self, segments):
        counts.update(segment.target for segment in segments)
        return measure(self, segments)

    monkeypatch.setattr(Measurer, "measure", counting)
    monkeypatch.setattr("mtqa_plugin.engine.measuring.WINDOW_PER_WORKER", 16)
    return counts


@pytest.mark.parametrize("cache", [True, False])
def test_each_distinct_segment_is_measured_once_and_results_keep_their_order(measured, cache):
    pairs = numbered_pairs(40)
    segments = [Segment(*pairs[n * n % 40], "en", "sk") for n in range(200)]
    found = measure_segments(segments, ["length"], cache=cache, workers=1)
    assert measured.total() == len(set(segments))
    assert [m.to_bytes() for m in found] == [m.to_bytes() for m in Measurer(["length"]).measure(segments)]


def test_a_second_run_measures_only_what_was_edited_and_equals_a_fresh_one(measured):
    pairs = numbered_pairs(6)
    check_segments(pairs, **EN_SK)
    measured.clear()
    pairs[3] = SOUND
    again = check_segments(pairs, **EN_SK)
    assert measured == {SOUND[1]: 1}
    assert again == check_segments(pairs, cache=False, workers=1, **EN_SK)


def test_an_interrupted_run_resumes(measured):
    def interrupt(done):
        if measured.total() >= 60:
            raise KeyboardInterrupt

    segments = [Segment(*pair, "en", "sk") for pair in numbered_pairs(100)]
    with pytest.raises(KeyboardInterrupt):
        measure_segments(segments, ["length"], workers=1, progress=interrupt)
    measured.clear()
    measure_segments(segments, ["length"], workers=1)
    assert 0 < measured.total() <= 100 - 32


def test_the_cache_holds_no_text_and_no_cache_leaves_no_file(own_cache_and_settings):
    check_segments([SOUND], cache=False, **EN_SK)
    assert not list(own_cache_and_settings.iterdir())
    check_segments([SOUND], **EN_SK)
    stored = b"".join(path.read_bytes() for path in own_cache_and_settings.iterdir())
    assert stored
    assert b"valve" not in stored
    assert b"ventil" not in stored


def test_the_key_covers_all_that_a_measurement_depends_on():
    segment, measurer = Segment("ab", "c", "en", "sk", reference="d"), Measurer(["length", "chrf"])
    changes = [
        {},
        {"source": "a", "target": "bc"},
        {"reference": "e"},
        {"source_language": "de"},
        {"target_language": "cs"},
        {"target_tags": (Tag(0, "empty", "1"),)},
    ]
    keys = {cache_key(measurer, replace(segment, **change)) for change in changes}
    assert len(keys | {cache_key(Measurer(["length", "ter"]), segment)}) == len(changes) + 1
    assert cache_key(measurer, replace(segment, id="9", state="draft")) == cache_key(measurer, segment)


def test_findings_are_not_cached(samples):
    pair = ("Close the valve.", "Zatvorte klapku.")
    assert not check_segments([pair], **LIGHT)[0].findings
    assert check_segments([pair], termbase=samples / "terms.tbx", **LIGHT)[0].findings


@pytest.mark.parametrize(
    "prelude", ["", "import threading as t; t.Thread(target=t.Event().wait, daemon=True).start()"]
)
def test_forked_and_spawned_processes_give_the_bytes_of_one_process(tmp_path, samples, prelude):
    write_job(tmp_path / "job.xlf", numbered_pairs(400))
    prelude += "\nfrom mtqa_plugin.engine import workers; workers.SPAWN_FROM = 300"
    prelude += (
        "\nimport atexit, sys; atexit.register(lambda: print('concurrent.futures.process' in sys.modules))"
    )
    for count in (1, 2):
        options = ["--model", "light", "-t", samples / "terms.tbx", "--no-cache", "-q", "--workers", count]
        process = start_mtqa(tmp_path, "check", "job.xlf", "-o", f"{count}.xlf", *options, prelude=prelude)
        assert process.communicate() == (f"{count == 2}\n".encode(), b"")
    assert (tmp_path / "1.xlf").read_bytes() == (tmp_path / "2.xlf").read_bytes()


def test_results_from_another_encoder_folder_are_kept_apart(tmp_path):
    keys = {cache_key(Measurer(["similarity_mean"], folder), Segment(*SOUND)) for folder in (None, tmp_path)}
    assert len(keys) == 2
