import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from jsonschema import Draft202012Validator

from mtqa_plugin import check_file, check_segments
from mtqa_plugin.reports.json_report import segment_record
from tests.plugins.serving import serving

SOURCE = "Read these instructions before you start."
TARGETS = "Pred začatím si prečítajte tento návod.", "Najprv si preštudujte tieto pokyny."


def kinds(reply):
    return [[each["kind"] for each in segment["findings"]] for segment in reply.content["segments"]]


def as_sent(segment):
    tags = {
        name: [tag._asdict() for tag in getattr(segment, name)] for name in ("source_tags", "target_tags")
    }
    return tags | {name: getattr(segment, name) for name in ("id", "source", "target", "state", "origin")}


@pytest.mark.parametrize("options", [{"model": "none"}, {"model": "light", "budget": "50%"}])
def test_a_job_gets_the_segments_of_its_json_report(samples, tmp_path, options):
    options |= {"termbase": samples / "terms.tbx", "workers": 1}
    result = check_file(samples / "job.xlf", report=tmp_path / "report.json", **options)
    expected = json.loads((tmp_path / "report.json").read_text("utf-8"))["files"][0]["segments"]
    with serving(**options) as server:
        reply = server.batch(*(as_sent(each.segment) for each in result.assessments if not each.segment.skip))
    assert reply.content["segments"] == [
        each | {"part": "", "line": None} for each in expected if not each["skip"]
    ]
    assert any(kinds(reply))


def test_requests_at_the_same_time_get_what_each_would_get_alone():
    pairs = [(SOURCE, target) for target in TARGETS] * 8
    languages = {"source_language": "en", "target_language": "sk"}
    alone = [segment_record(check_segments([pair], model="light", **languages)[0]) for pair in pairs]
    with serving(model="light") as server, ThreadPoolExecutor(8) as clients:
        replies = [reply.content["segments"][0] for reply in clients.map(server.batch, pairs)]
        assert kinds(server.batch(*pairs[:2])) == [[], ["inconsistent"]]
    assert replies == json.loads(json.dumps(alone))


def test_filters_and_a_budget_do_not_silence_an_editor():
    pair = SOURCE, TARGETS[0]
    with serving(model="light", budget="100%", origins="machine", states="draft") as server:
        given = {"source": SOURCE, "target": TARGETS[1], "origin": "human"}
        segments = server.batch(pair, given, {"target": TARGETS[0]}).content["segments"]
        single = server.batch(pair).content["segments"][0]
    assert [(each["skip"], each["flagged"]) for each in segments] == [
        (None, True),
        ("filtered", False),
        (None, False),
    ]
    usual = check_segments([pair], model="light", source_language="en", target_language="sk")[0]
    assert single["flagged"] == usual.flagged


def test_offsets_count_what_the_caller_asks_for(server):
    def spans(offsets, position):
        tags = [{"position": position, "kind": "empty", "key": "1"}]
        given = {"source": "😀😀 10 bar", "target": "😀 16 barov", "target_tags": tags}
        reply = server.batch(given, offsets=offsets)
        found = reply.content["segments"][0]["findings"] if reply.status == 200 else []
        return [(each["start"], each["source_start"]) for each in found if each["kind"] == "number"]

    assert (spans("code-points", 10), spans("utf-16", 11), spans("code-points", 11)) == (
        [(2, 3)],
        [(3, 5)],
        [],
    )


def test_a_pair_without_terms_is_checked_and_says_so(server):
    reply = server.batch(("It takes 10 days.", "Kestää 16 päivää."), target_language="fi")
    assert kinds(reply) == [["number"]]
    assert reply.content["notices"][0].startswith("Terms were not checked for Finnish")
    assert reply.content["notices"][0] in server.log


def test_an_edited_termbase_counts_at_once_and_a_broken_one_stops_nothing(tmp_path):
    terms, pair = tmp_path / "terms.csv", ("Close the valve.", "Zatvorte ventil.")
    terms.write_text("en,sk\nvalve,ventil\n")
    with serving(termbase=terms) as server:
        assert kinds(server.batch(pair)) == [[]]
        terms.write_text("")
        assert server.batch(pair).status == 503
        assert str(terms) in server.log[-1]
        terms.write_text("en,sk\nvalve,klapka\n")
        assert kinds(server.batch(pair)) == [["term-missing"]]


def test_requests_and_replies_fit_the_openapi_description(server):
    description = server.call("/openapi.json").content
    operation = description["paths"]["/api/check"]["post"]

    def fits(part, value):
        schema = part["content"]["application/json"]["schema"] | {"components": description["components"]}
        return Draft202012Validator(schema).is_valid(value)

    good = [{"source": "Close 2 valves.", "target": "Zatvorte 3 klapky."}, {"target": ""}, {"target": "Áno"}]
    for segments, status in ((good, 200), ([], 200), ([{"source": "a"}], 400), ([{"target": 1}], 400)):
        reply = server.batch(*segments)
        assert (reply.status, fits(operation["requestBody"], {"segments": segments})) == (
            status,
            status == 200,
        )
        assert fits(operation["responses"][str(status)], reply.content)
    assert not fits(operation["responses"]["200"], server.batch().content | {"segments": [{"id": "1"}]})
