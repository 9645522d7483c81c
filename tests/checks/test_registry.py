import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtqa_plugin import check_segments
from mtqa_plugin.checks.base import Check, Option
from mtqa_plugin.checks.registry import built_in
from mtqa_plugin.checks.running import Checks
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.segment import Segment, Tag
from mtqa_plugin.wording import Wording
from mtqa_plugin.wording.phrases import fields_of, templates_of
from recipes.check_tables import refreshed

SENTENCE = "Disconnect the pump from the mains before you remove the cover of the terminal box."
FAULTS = {
    "tags": Segment("Stop", "Stoj", "en", "sk", source_tags=(Tag(0, "empty", "1"),)),
    "placeholder": Segment("Hello %s", "Ahoj", "en", "sk"),
    "number": Segment("10 bar", "16 bar", "en", "sk"),
    "untranslated": Segment(SENTENCE, SENTENCE, "en", "sk"),
    "wrong-language": Segment("Close the window", "Zavřete okno", "en", "sk"),
    "empty": Segment("Stop", "", "en", "sk", skip="not-translated", state="translated"),
    "length": Segment(SENTENCE, "Odpojte čerpadlo.", "en", "sk"),
}
PLUGIN = """
from mtqa_plugin.segment import Finding

def check(segment):
    if "!" in segment.target:
        yield Finding("shouting", "minor", "no exclamation marks, please")

def broken(segment):
    raise KeyError("oops")
"""


@pytest.mark.parametrize("name", FAULTS)
def test_each_rule_speaks_both_languages_and_can_be_switched_off(name):
    [finding] = Checks().find(FAULTS[name])
    assert finding.kind == name
    assert Wording("en").message(finding) != Wording("sk").message(finding)
    assert pickle.loads(pickle.dumps(Checks([name]))).find(FAULTS[name]) == []


def test_the_manual_and_the_schema_list_the_checks():
    lists = refreshed()
    assert len(lists) == 2
    stale = [path.name for path, text in lists.items() if path.read_text("utf-8") != text]
    assert not stale, "run python -m recipes.check_tables"


def test_every_message_has_one_check_and_both_languages():
    reasons = [reason for check in built_in().values() for reason in check.messages.get("en", ())]
    assert len(set(reasons)) == len(reasons)
    english, slovak = templates_of("en"), templates_of("sk")
    assert all(fields_of(slovak[reason]) <= fields_of(english[reason]) | {"code"} for reason in reasons)


def test_without_a_source_only_checks_that_need_none_run():
    assert [each.kind for each in Checks().find(Segment("", "Zavřete okno %s 16", "", "sk"))] == [
        "wrong-language"
    ]


class Banned(Check):
    id = "banned"
    options = (Option("ban_list", "Words to avoid."),)

    def __init__(self, ban_list):
        self.words = [word for path in ban_list for word in path.read_text().split()]

    def find(self, segment, context):
        return [self.finding(word) for word in self.words if word in segment.target]


def test_the_option_of_a_check_is_a_setting_whose_file_is_read_again(monkeypatch, tmp_path):
    monkeypatch.setitem(built_in(), "banned", Banned)
    options = {"model": "light", "source_language": "en", "target_language": "sk", "ban_list": tmp_path / "x"}
    for word in ("Ahoj", "svet!"):
        options["ban_list"].write_text(word)
        [assessment] = check_segments([("Hello, world!", "Ahoj, svet!")], **options)
        assert [finding.message for finding in assessment.findings] == [word]


def test_a_mistyped_rule_gets_a_suggestion():
    with pytest.raises(MtqaError, match='did you mean "number"'):
        Checks(["numbers"])


@pytest.mark.parametrize(
    "fields",
    [
        {"skip": "not-translated", "state": "new"},
        {"skip": "not-translated"},
        {"skip": "locked", "state": "confirmed"},
    ],
)
def test_an_empty_target_that_claims_nothing_is_no_fault(fields):
    assert Checks().find(Segment("Set 10 bar for %s", "", "en", "sk", **fields)) == []


@pytest.mark.parametrize(
    ("source", "target", "language", "reasons"),
    [
        ("FAQ", "Často kladené otázky", "sk", []),
        (SENTENCE, "拆下接线盒盖之前，请断开泵的电源。", "zh", []),
        ("Close the valve.", "Zatvorte ventil " * 6, "sk", ["length-long"]),
    ],
)
def test_length_allows_for_short_texts_and_dense_scripts(source, target, language, reasons):
    assert [
        finding.reason for finding in Checks(["typography"]).find(Segment(source, target, "en", language))
    ] == reasons


PIECES = [*"01½٣.,:-/%${}<>sdmhİ万", "12", "000", "1990", "pm", "km", "°F", "million", "päť", "{n,plural,a{"]
TEXTS = st.lists(st.sampled_from([*PIECES, " ", " ", "\n"]) | st.characters(), max_size=14).map("".join)


@given(TEXTS, TEXTS, st.sampled_from(["sk", "zh", "sr", "it", "", "x y"]))
def test_any_text_gives_findings_that_point_inside_it(source, target, language):
    for finding in Checks().find(Segment(source, target, "en", language)):
        assert Wording("en").message(finding)
        assert finding.start is None or 0 <= finding.start < finding.end <= len(target)


def run_with_plugin(folder, function, disabled=()):
    """In a process of its own, where the package is installed as pip would leave it."""
    (folder / "house_rules.py").write_text(PLUGIN)
    (metadata := folder / "house_rules-1.0.dist-info").mkdir(exist_ok=True)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: house-rules\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(f"[mtqa.rules]\nshouting = house_rules:{function}\n")
    program = f"""
import sys; sys.path.append({str(folder)!r})
from mtqa_plugin.checks.running import Checks
from mtqa_plugin.segment import Segment
print([finding.message for finding in Checks({disabled!r}).find(Segment("Hi", "Ahoj!", id="7"))])
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    return (result.stdout or result.stderr).splitlines()[-1]


def test_another_package_adds_a_rule_that_can_be_switched_off(tmp_path):
    assert run_with_plugin(tmp_path, "check") == "['no exclamation marks, please']"
    assert run_with_plugin(tmp_path, "absent", ["shouting"]) == "[]"


def test_a_faulty_rule_of_another_package_is_named(tmp_path):
    assert 'MtqaError: the installed rule "shouting" failed on segment 7' in run_with_plugin(
        tmp_path, "broken"
    )
    assert 'MtqaError: the installed rule "shouting" cannot be loaded' in run_with_plugin(tmp_path, "absent")
