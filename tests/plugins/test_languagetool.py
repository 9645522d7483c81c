"""The calls of OmegaT's LanguageToolNetworkBridge and Okapi's LanguageToolConnector, and a real client."""

import json
from urllib.parse import quote_plus, urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtqa_plugin import check_segments
from tests.plugins.serving import FORM, marks, serving, underlined

OMEGAT = FORM | {
    "User-Agent": "OmegaT-6.0.1_0_42ef143",
    "Accept": "text/html, image/gif, image/jpeg, */*; q=0.2",
}
OKAPI = {"User-Agent": "Java/17.0.15"}
PRESSURE = "The pressure is 10 bar.", "Tlak je 16 barov."


def omegat(server, source, text):
    body = f"text={quote_plus(text)}&language=sk-SK&srctext={quote_plus(source)}&motherTongue=en-US"
    reply = server.call("/v2/check", body + "&disabledCategories=&disabledRules=&enabledRules=", OMEGAT)
    assert (reply.status, reply.content["software"]["apiVersion"]) == (200, 1)
    assert all(each["rule"]["description"] for each in reply.content["matches"])
    return reply.content["matches"]


def okapi(server, source, text):
    bilingual = f"&srctext={quote_plus(source)}&motherTongue=en" if source else ""
    reply = server.call(f"/v2/check?language=sk&text={quote_plus(text)}{bilingual}", headers=OKAPI)
    assert reply.status == 200
    return reply.content["matches"]


def test_omegat_accepts_the_server(server):
    reply = server.call("/v2/check", "text=Test&language=en-US&disabledCategories=FOO", FORM)
    assert (reply.status, reply.content["matches"]) == (200, [])


def test_omegat_finds_its_languages_with_their_regions(server):
    listed = server.call("/v2/languages", headers=OMEGAT).content
    assert {"sk", "sk-SK", "en-US", "pt-BR", "zh-TW", "es-419", "iw", "no"} <= {e["longCode"] for e in listed}
    assert {"name": "Portuguese (Brazil)", "code": "pt", "longCode": "pt-BR"} in listed


def test_omegat_tags_are_tags_and_offsets_count_utf16(server):
    source = "😀 <g0>Warning:</g0> 😀<x1/>The pressure is <g2>10 bar</g2>."
    text = "😀 <g0>Varovanie:</g0> 😀<x1/>Tlak je <g2>16 barov</g2>."
    assert marks(text, omegat(server, source, text)) == [("number", "16 barov")]
    assert omegat(server, source, text.replace("16", "10")) == []


def test_direction_marks_that_omegat_shows_around_tags_are_no_text(server):
    source = "Press \u200f\u200e<g0>\u200e\u200fStart\u200f\u200e</g0>\u200e\u200f."
    assert omegat(server, source, "Stlačte <g0>Štart</g0>.") == []


def test_messages_stay_text_in_omegats_html(server):
    source, text = "Press<x0/> the button.", "Stlačte tlačidlo."
    assert [each["message"] for each in omegat(server, source, text)] == ["tags are missing: &lt;x0/&gt;"]
    assert [each["message"] for each in server.matches(source, text)] == ["tags are missing: <x0/>"]


def test_okapi_codes_are_tags_in_any_order(server):
    source = "\ue103\ue110The pressure is \ue101\ue11110 bar\ue102\ue112."
    text = "Tlak je \ue101\ue11016 barov\ue102\ue111\ue103\ue112."
    (match,) = okapi(server, source, text)
    assert (underlined(text, match), match["rule"]["issueType"]) == ("16 barov", "numbers")
    assert marks("Tlak je 10 barov.", okapi(server, source, "Tlak je 10 barov.")) == [
        ("tags", "Tlak je 10 barov.")
    ]


def test_okapi_can_send_a_long_segment_in_the_address(server):
    assert server.call("/v2/check?language=sk&text=" + quote_plus("Ešte ďalší deň. " * 6000)).status == 200


def test_without_a_source_only_what_needs_none_is_checked(server):
    text = "Zatvorte 16 klapiek."
    assert marks(text, okapi(server, "", text)) == [("term-forbidden", "klapiek")]


def test_a_finding_without_a_place_leaves_the_others_visible(server):
    text = "Tlak je 16 barov."
    found = server.matches("The pressure<x0/> is 10 bar.", text)
    assert marks(text, found) == [("tags", "Tlak"), ("number", "16 barov")]


def test_a_replacement_never_takes_a_tag_away(server):
    def offered(source, text):
        return [
            each["replacements"] for each in server.matches(source, text) if each["rule"]["id"] == "spacing"
        ]

    assert offered("Close the door.", "Zatvorte  dvere.") == [[{"value": " "}]]
    assert {"value": "ventil"} in server.matches("Close the valve.", "Zatvorte klapku.")[0]["replacements"]
    split = server.matches("Close the <g0>v</g0>alve.", "Zatvorte <g0>k</g0>lapku.")
    assert split and not any(each["replacements"] for each in split)


@pytest.mark.parametrize(
    ("fields", "kinds"),
    [
        ({"disabledRules": "NUMBER,FOO"}, {"term-missing", "term-forbidden"}),
        ({"disabledCategories": "terms"}, {"number"}),
        ({"enabledRules": "term-forbidden", "enabledOnly": "true"}, {"term-forbidden"}),
    ],
)
def test_a_caller_can_hide_rules(server, fields, kinds):
    found = server.matches("Close the 2 valves.", "Zatvorte 3 klapky.", **fields)
    assert {each["rule"]["id"] for each in found} == kinds


def test_annotated_data_is_checked_without_its_markup(server):
    pieces = [
        {"text": "Zatvorte"},
        {"markup": "&nbsp;", "interpretAs": " "},
        {"markup": "**"},
        {"text": "klapku"},
    ]
    form = urlencode({"language": "sk", "data": json.dumps({"annotation": [*pieces, {"markup": "**"}]})})
    found = server.call("/v2/check", form, FORM).content["matches"]
    assert marks("Zatvorte&nbsp;**klapku**", found) == [("term-forbidden", "klapku")]


def test_the_settings_give_the_region_that_okapi_leaves_out():
    with serving(target_language="pt-BR") as server:
        codes = [server.call(f"/v2/check?language={each}&text=a") for each in ("pt", "auto", "pt-PT", "sk")]
    assert [each.content["language"]["code"] for each in codes] == ["pt-BR", "pt-BR", "pt-PT", "sk"]


def test_the_models_doubt_is_underlined_as_the_note_says_it():
    source, text = "Do not touch the pump.", "Dotýkajte sa čerpadla."
    options = {"model": "light", "threshold": 0.001, "note_language": "sk"}
    (expected,) = check_segments([(source, text)], source_language="en", target_language="sk", **options)
    with serving(**options) as server:
        (match,) = server.matches(source, text)
        assert server.matches("", text) == []
    assert (match["rule"]["id"], match["message"] + ".") == ("likely-error", expected.note)
    assert match["length"] > 0


TEXTS = st.lists(
    st.sampled_from(
        ["<g0>", "</g0>", "<x1/>", "\ue103\ue110", "\ue101", "😀", " ", "klapka", "16", ",", "\0", "%s"]
    )
    | st.text(max_size=3),
    max_size=10,
).map("".join)


@given(TEXTS, TEXTS)
def test_every_underline_is_visible_and_inside_the_text(server, source, text):
    for match in server.matches(source, text):
        assert len(underlined(text, match).encode("utf-16-le")) == 2 * match["length"] > 0


def test_a_real_languagetool_client(server):
    client = pytest.importorskip("language_tool_python")
    with client.LanguageTool("sk-SK", remote_server=server.address) as tool:
        text = "😀 Zatvorte  klapku."
        found = [(each.rule_id, text[each.offset :][: each.error_length]) for each in tool.check(text)]
        assert found == [("spacing", "  "), ("term-forbidden", "klapku")]
        assert tool.correct("Zatvorte  dvere.") == "Zatvorte dvere."
