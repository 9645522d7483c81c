import json
import pickle
import subprocess
import sys

import pytest

import mtqa_plugin
from mtqa_plugin import MtqaError, Segment, check_file, check_segments, clean_file, load_model, load_termbase
from tests.job_files import EN_SK, LIGHT, SOUND, WRONG_NUMBER, numbered_pairs, write_job


def test_every_public_name_exists_and_importing_the_package_loads_nothing_heavy():
    assert all(getattr(mtqa_plugin, name).__name__ == name for name in mtqa_plugin.__all__)
    program = "import sys, mtqa_plugin.cli.main; print(*{'numpy', 'rich', 'lxml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b""


def test_pairs_triples_and_segments():
    items = [WRONG_NUMBER, (*SOUND, "Zavrite ventil."), Segment(*SOUND, id="x"), ("Stop.", "")]
    wrong, referenced, own, empty = check_segments(iter(items), **EN_SK)
    assert [finding.kind for finding in wrong.findings] == ["number"]
    assert wrong.flagged
    assert wrong.findings[0].message in wrong.note
    assert tuple(wrong.probabilities) == load_model(wrong.model).outcomes
    assert all(0 <= p.low <= p.mean <= p.high <= 1 for p in wrong.probabilities.values())
    assert (wrong.model, referenced.model, own.segment.id) == ("default", "reference", "x")
    assert (empty.segment.skip, empty.probabilities) == ("not-translated", {})


def test_loaded_termbases_and_models_give_what_their_paths_do(samples):
    pairs, path = [("Close the valves.", "Zatvorte klapky.")], str(samples / "terms.tbx")
    loaded = check_segments(pairs, termbase=load_termbase(path), model=load_model("light"), **EN_SK)
    assert loaded == check_segments(pairs, termbase=path, **LIGHT)
    assert "ventil" in loaded[0].note


@pytest.mark.parametrize(
    ("items", "options", "message"),
    [
        ([SOUND], {"model": "light"}, "give source_language and target_language"),
        (SOUND, LIGHT, "item 1 is not"),
        ([("a", "b" * 100_001)], LIGHT, "segment 1 is longer than 100,000"),
        ([("a", None)], LIGHT, "item 1 is not"),
        ([SOUND], {**LIGHT, "treshold": 0.5}, 'did you mean "threshold"'),
    ],
)
def test_wrong_calls(items, options, message):
    with pytest.raises(MtqaError, match=message):
        check_segments(items, **options)


def test_a_threshold_flags_by_probability_and_a_finding_always_flags():
    pairs = [SOUND, WRONG_NUMBER]
    assert [each.flagged for each in check_segments(pairs, threshold=1, **LIGHT)] == [False, True]
    assert all(each.flagged and each.note for each in check_segments(pairs, threshold=0, **LIGHT))


def test_a_budget_flags_the_riskiest_share_of_words():
    found = check_segments(numbered_pairs(60), budget="30%", disabled_rules="number", **LIGHT)
    risks = {
        flag: [a.probabilities["any"].mean for a in found if a.flagged == flag] for flag in (True, False)
    }
    assert sum(a.words for a in found if a.flagged) == 0.3 * sum(a.words for a in found)
    assert min(risks[True]) >= max(risks[False])


def test_a_confirmed_segment_gets_findings_but_no_guess():
    segments = [Segment(*pair, state="confirmed") for pair in (SOUND, WRONG_NUMBER)]
    sound, wrong = check_segments(segments, threshold=0, **LIGHT)
    assert (sound.flagged, sound.note, bool(sound.probabilities)) == (False, "", True)
    assert wrong.note == f"{wrong.findings[0].message}."
    assert check_segments(segments, threshold=0, guess_confirmed=True, **LIGHT)[0].flagged


def test_narrowing_by_origin_and_state():
    kinds = [("machine", "draft"), ("machine", "confirmed"), ("memory", "draft")]
    segments = [Segment(*WRONG_NUMBER, origin=origin, state=state) for origin, state in kinds]
    found = check_segments(segments, origins="MT", states=["draft"], **LIGHT)
    assert [(each.segment.skip, each.flagged) for each in found] == [(None, True), *[("filtered", False)] * 2]


def test_one_source_translated_in_two_ways_is_found():
    found = check_segments([SOUND, WRONG_NUMBER, (SOUND[0], "Uzavrite prívod vody.")], **LIGHT)
    assert [finding.kind for finding in found[2].findings] == ["inconsistent"]


def test_check_file_writes_nothing_unless_asked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    job = write_job(tmp_path / "job.xlf")
    before = job.read_bytes()
    assert check_file("job.xlf", model="light").tally.findings == {"number": 1}
    assert (list(tmp_path.iterdir()), job.read_bytes()) == ([job], before)
    check_file("job.xlf", output="out.xlf", report="report.json", model="light")
    assert len(json.loads((tmp_path / "report.json").read_bytes())["files"][0]["segments"]) == 2
    assert clean_file("out.xlf") == clean_file("out.xlf", in_place=True) > 0
    assert (tmp_path / "out.xlf").read_bytes() == job.read_bytes() == before


def test_a_file_too_long_for_memory_gives_the_same_bytes(tmp_path, monkeypatch):
    job = write_job(tmp_path / "job.xlf", numbered_pairs(300))
    check_file(job, output=tmp_path / "memory.xlf", model="light", budget=0.4, workers=1)
    monkeypatch.setattr("mtqa_plugin.engine.store.ITEMS_IN_MEMORY", 0)
    check_file(job, output=tmp_path / "disk.xlf", model="light", budget=0.4, workers=1)
    assert (tmp_path / "disk.xlf").read_bytes() == (tmp_path / "memory.xlf").read_bytes()


def test_a_result_can_be_sliced_and_sent_to_another_process(tmp_path, monkeypatch):
    monkeypatch.setattr("mtqa_plugin.engine.store.ITEMS_IN_MEMORY", 0)
    result = check_file(write_job(tmp_path / "job.xlf", numbered_pairs(260)), model="light", workers=1)
    assert [each.segment.id for each in result.assessments[254:258]] == ["255", "256", "257", "258"]
    assert pickle.loads(pickle.dumps(result)).assessments == list(result.assessments)


def test_languages_are_read_as_in_a_file():
    (named,) = check_segments([SOUND], source_language="English", target_language="SK_sk", model="light")
    assert (named.segment.source_language, named.segment.target_language) == ("en", "sk-SK")
    with pytest.raises(MtqaError, match='"ua" is not a language code'):
        check_segments([SOUND], source_language="en", target_language="ua", model="light")


def test_termbases_may_come_in_a_list(samples):
    termbase = load_termbase([samples / "terms.tbx"])
    assert check_segments([("Open the valve.", "Otvorte klapku.")], termbase=termbase, **LIGHT)[0].findings


def test_a_name_that_the_termbase_keeps_is_not_called_untranslated(tmp_path):
    name = "Find my device"
    (terms := tmp_path / "terms.csv").write_text(f"en,sk\n{name},{name}\n")
    assert [f.kind for f in check_segments([(name, name)], **LIGHT)[0].findings] == ["untranslated"]
    assert check_segments([(name, name)], termbase=terms, **LIGHT)[0].findings == ()
