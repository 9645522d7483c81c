import os
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from mtqa_plugin import Checker, MtqaError, check_segments
from mtqa_plugin.encoder.spec import BASE
from mtqa_plugin.engine import measuring, termbases
from mtqa_plugin.engine.cache import FILE_NAME
from mtqa_plugin.measures.measurer import Measurer, available
from mtqa_plugin.segment import Segment

OPTIONS = {"model": "light", "workers": 1, "source_language": "en", "target_language": "sk"}
VALVE = [("Close the valve.", "Zatvorte klapku.")]


@pytest.fixture
def terms(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_text("en,sk\nvalve,ventil\n")
    return path


def kinds(assessments):
    return [finding.kind for finding in assessments[0].findings]


def test_threads_that_share_a_checker_get_what_each_would_alone_though_it_reloads_and_closes(terms):
    documents = [
        [(f"Open valve {n} of {k}.", f"Otvorte klapku {n} z {k % 3}.") for k in range(5)] for n in range(40)
    ]

    def work(number):
        if number % 7 == 0:
            os.utime(terms, (number, number))
        if number % 11 == 0:
            checker.close()
        return checker.check(documents[number])

    with Checker(termbase=terms, **OPTIONS) as checker, ThreadPoolExecutor(8) as pool:
        together = list(pool.map(work, range(40)))
    assert together == [check_segments(each, termbase=terms, cache=False, **OPTIONS) for each in documents]


def test_a_changed_termbase_is_read_again_and_a_broken_one_is_an_error_until_mended(terms):
    with Checker(termbase=terms.parent.glob("*.csv"), **OPTIONS) as checker:
        assert kinds(checker.check(VALVE)) == ["term-missing"]
        terms.write_text("")
        with pytest.raises(MtqaError, match=r"terms\.csv"):
            checker.check(VALVE)
        terms.write_text("en,sk\nvalve,klapka\n")
        assert kinds(checker.check(VALVE)) == []


def test_a_language_without_terms_is_refused_unless_allowed(terms):
    with Checker(termbase=terms, **OPTIONS) as checker:
        with pytest.raises(MtqaError, match="no terms for"):
            checker.check(VALVE, "en", "cs")
        assert checker.check(VALVE, "en", "cs", require_terms=False)[0].segment.target_language == "cs"


def test_check_segments_loads_a_termbase_once_and_leaves_no_thread(terms, monkeypatch):
    loads, load, threads = [], termbases.load_termbase, threading.active_count()
    monkeypatch.setattr(termbases, "load_termbase", lambda *paths, **more: loads.append(1) or load(*paths))
    for _ in range(3):
        assert kinds(check_segments(VALVE, termbase=[terms], **OPTIONS)) == ["term-missing"]
    assert (len(loads), threading.active_count()) == (1, threads)


@pytest.mark.parametrize(
    "damage",
    [lambda row: row[:-3], lambda row: row[:14] + b"\x7f\x7f" + row[16:], lambda row: "text", lambda row: 7],
)
def test_a_damaged_cache_row_is_rebuilt_and_changes_no_result(own_cache_and_settings, damage):
    expected = check_segments(VALVE, **OPTIONS)
    with closing(sqlite3.connect(own_cache_and_settings / FILE_NAME, isolation_level=None)) as database:
        [(row,)] = database.execute("SELECT value FROM results")
        database.execute("UPDATE results SET value = ?", [damage(row)])
        assert check_segments(VALVE, **OPTIONS) == expected
        assert list(database.execute("SELECT value FROM results")) == [(row,)]


def test_another_onnxruntime_has_its_own_cache_rows_for_what_the_encoder_measures(monkeypatch):
    measurers = [Measurer(available(encoders, reference=False)) for encoders in ([BASE], [])]
    segment = Segment(*VALVE[0], "en", "sk")
    before = [measuring.cache_key(each, segment) for each in measurers]
    monkeypatch.setattr(measuring, "installed_version", lambda name: "0.1")
    assert [measuring.cache_key(each, segment) in before for each in measurers] == [False, True]


def test_changed_language_data_has_its_own_cache_rows(monkeypatch):
    measurer, segment = Measurer(available((), reference=False)), Segment(*VALVE[0], "en", "sk")
    before = measuring.cache_key(measurer, segment)
    monkeypatch.setattr(measuring, "facts_signature", lambda language: "changed")
    assert measuring.cache_key(measurer, segment) != before
