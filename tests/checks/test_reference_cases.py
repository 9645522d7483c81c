"""The reference cases, with all checks on."""

import csv
import json
import re
import shutil
import subprocess

import pytest

from mtqa_plugin import check_file, check_segments
from mtqa_plugin.jobs.baseline import problems_in
from tests.checks.test_software_strings import found_in

SOUND_FILES = (
    "plurals/ar-*",
    "plurals/he-*",
    "plurals/fi-*",
    "plurals/cs-*",
    "plurals/de-*",
    "xliff2/pgs.xlf",
)
MECHANICAL = {
    "address": "url mail",
    "code": "code",
    "name": "name",
    "brackets": "bracket",
    "spacing": "spacebefore trail",
    "capital": "lower",
    "number-format": "decimal usdate",
    "number": "thousand",
    "preamble": "llm1 llm3",
    "markdown": "llm2",
    "garbled": "moji homo",
    "inconsistent": "same1 same2",
    "wrong-language": "cz1",
    "spelling": "cz2 cz3 gib",
}


@pytest.fixture
def cases(shared):
    return shared / "cases" / "files"


def test_segments(shared, tmp_path):
    wrong = {}
    for line in (shared / "cases" / "segments.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        options = {"source_language": case["source_lang"], "target_language": case["target_lang"]}
        if case["terms"]:
            options["termbase"] = tmp_path / f"{case['id']}.csv"
            with options["termbase"].open("w", encoding="utf-8", newline="") as file:
                rows = [(term["source"], term["target"], term["status"]) for term in case["terms"]]
                csv.writer(file).writerows([(case["source_lang"], case["target_lang"], "status"), *rows])
        (result,) = check_segments([(case["source"], case["target"])], model="none", workers=1, **options)
        kinds = {finding.kind for finding in result.findings}
        if bool(kinds) != bool(case["expect"]) or not {*kinds, "any"}.issuperset(case["expect"]):
            wrong[case["id"]] = case["expect"], case["target"], [each.message for each in result.findings]
    assert wrong == {}


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs GNU gettext")
def test_each_entry_gets_the_verdict_of_msgfmt(cases):
    path = cases / "placeholders" / "fmt.po"
    errors = subprocess.run(["msgfmt", "-c", "-o-", path], capture_output=True, check=False).stderr
    results = check_file(path, model="none", workers=1).assessments
    lines = {int(line) for line in re.findall(rb"\.po:(\d+): (?!warning)", errors)}
    refused = {max(each.segment.line for each in results if each.segment.line <= line) for line in lines}
    assert len(refused) == 24
    assert {each.segment.line: each.findings for each in results if each.findings}.keys() == refused


def test_symfony_fluent_and_their_like(cases):
    faulty = {id for id, *_ in found_in(cases / "placeholders" / "symfony-fluent.xlf")}
    assert faulty >= {"mw", "sym", "sym2", "sym4", "icub", "icuh", "flu3"}
    assert faulty.isdisjoint({"flu", "flu2", "net", "ios", "icu", "sym3", "icus", "ws", "gx", "sub"})


@pytest.mark.parametrize("pattern", SOUND_FILES)
def test_sound_files(cases, pattern):
    (path,) = cases.glob(pattern)
    assert found_in(path) == []


@pytest.mark.parametrize("name", ["control-ar-many-lost.po", "ru.po", "ru-21-lost.po", "plural.po"])
def test_faulty_plurals(cases, name):
    assert any(reason.startswith("placeholder") for _, reason, _ in found_in(cases / "plurals" / name))


@pytest.mark.parametrize("name", ["fuzzy.po", "fuzzy2.po"])
def test_a_fuzzy_entry_is_not_translated(cases, name):
    result = check_file(cases / "plurals" / name, model="none", workers=1)
    assert "not-translated" in {each.kind for each in problems_in(result)}


def test_editing_hints(cases):
    assert [id.partition("/")[0] for id, *_ in found_in(cases / "xliff2" / "cross.xlf")] == ["u5"]


@pytest.mark.parametrize("name", ["de-copy-outvotes.xlf", "sk-gender.po"])
def test_variants_and_copies_are_not_inconsistent(cases, name):
    assert not [each for each in found_in(cases / "consistency" / name) if "inconsistent" in each[1]]


def test_mechanical_faults(cases):
    results = check_file(cases / "mechanical.tsv", model="none", workers=1).assessments
    found = {(each.segment.id, finding.kind) for each in results for finding in each.findings}
    assert {(id, kind) for kind, ids in MECHANICAL.items() for id in ids.split()} - found == set()
