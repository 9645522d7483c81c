import pytest

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.segment import Tag
from tests.formats.xml.helpers import (
    ONE_OF_EACH,
    PAIR,
    SDL,
    annotate,
    mqxliff,
    mxliff,
    read,
    sdlxliff,
    tmx,
    unit,
    xliff1,
    xliff2,
)


def marked(*texts):
    return " ".join(f'<mrk mtype="seg" mid="{mid}">{text}</mrk>' for mid, text in enumerate(texts, 1))


def segmented(source, target):
    return xliff1(unit(f"<source>A. B.</source><seg-source>{source}</seg-source><target>{target}</target>"))


def with_state(target="", attributes=""):
    return xliff1(unit(PAIR.replace("<target>", f"<target {target}>"), attributes))


@pytest.mark.parametrize("data", ONE_OF_EACH.values(), ids=ONE_OF_EACH)
def test_texts_and_languages(data):
    (segment,) = read(data)
    assert (segment.source, segment.target, segment.skip) == ("Open the valve.", "Otvorte klapku.", None)
    assert (segment.source_language, segment.target_language) == ("en", "sk")


def test_xliff1_tags_are_kept_apart():
    source = (
        'A <g id="1">b</g><x id="2" equiv-text="%s"/> <bpt id="3" rid="9">&lt;i&gt;</bpt>c'
        '<ept id="4" rid="9">&lt;/i&gt;</ept> <mrk mtype="protected">AQ</mrk><ph id="5">[<sub>alt</sub>]</ph>'
    )
    (segment,) = read(xliff1(unit(f"<source>{source}</source><target>x</target>")))
    assert (segment.source, segment.protected) == ("A b c AQalt", ((6, 8),))
    assert segment.source_tags == (
        Tag(2, "open", "1"),
        Tag(3, "close", "1"),
        Tag(3, "empty", "2", "%s"),
        Tag(4, "open", "3", "<i>"),
        Tag(5, "close", "3", "</i>"),
        Tag(8, "open", "5-sub", "["),
        Tag(11, "close", "5-sub"),
        Tag(11, "empty", "5", "]"),
    )


def test_xliff2_tags_find_their_code():
    source = '<sc id="1" dataRef="d"/>a<ec startRef="1"/><cp hex="0001"/><ph id="3" copyOf="2"/>'
    data = '<originalData><data id="d">[b]</data></originalData>'
    (segment,) = read(xliff2(f"{data}<segment><source>{source}</source></segment>"))
    assert segment.source == "a\x01"
    assert segment.source_tags == (Tag(0, "open", "1", "[b]"), Tag(1, "close", "1"), Tag(2, "empty", "2"))


def test_tmx_tags_match_by_x_and_pair_by_i():
    (segment,) = read(
        tmx({"en": '<bpt i="1" x="7">[</bpt>a<ept i="1">]</ept>', "sk": '<bpt i="2" x="7"/>b<ept i="2"/>'})
    )
    assert [tag.key for tag in segment.source_tags + segment.target_tags] == ["7"] * 4


def test_an_id_is_not_taken_for_a_rid():
    source = '<bpt id="1"/><bpt id="2" rid="1"/>a<ept id="1"/><ept id="3" rid="1"/>'
    assert [tag.key for tag in read(mqxliff(f"<source>{source}</source>"))[0].source_tags] == list("1212")


def test_tags_numbered_anew_are_matched_by_their_code():
    bold, font = '<bpt i="{0}">[b]</bpt>a<ept i="{0}"/>', '<bpt i="1">[font]</bpt>a<ept i="1"/>'
    (segment,) = read(tmx({"en": bold.format(1), "sk": font + bold.format(2)}))
    assert [tag.key for tag in segment.target_tags] == ["1'", "1'", "1", "1"]


def test_a_translated_link_keeps_its_key():
    (segment,) = read(tmx({"en": '<ph x="1">[/en]</ph>a', "sk": '<ph x="1">[/sk]</ph>a'}))
    assert segment.target_tags == (Tag(0, "empty", "1", "[/sk]"),)


def test_phrase_tags_are_not_text():
    (segment,) = read(mxliff("<source>{1&gt;Open&lt;1} {2}{name}</source><target>{b>x&lt;b}</target>"))
    assert (segment.source, segment.target) == ("Open {name}", "x")
    assert segment.source_tags == (Tag(0, "open", "1"), Tag(4, "close", "1"), Tag(5, "empty", "2"))


def test_memoq_tags_give_the_original_text():
    tag = '<ph id="1">&lt;mq:rxt displaytext="x" val="&amp;lt;br&amp;gt;" /&gt;</ph>'
    assert read(mqxliff(f"<source>a{tag}</source>"))[0].source_tags == (Tag(1, "empty", "1", "<br>"),)


def test_tracked_deletions_are_dropped():
    trados = sdlxliff(target='<mrk mtype="x-sdl-deleted">old</mrk><mrk mtype="x-sdl-added">new</mrk>')
    changes = '<mrk mtype="x-mq-tc" mq:tctype="del">old</mrk><mrk mtype="x-mq-tc" mq:tctype="ins">new</mrk>'
    deleted = '<mrk id="1" xmlns:t="urn:t" t:trackChanges="del">old</mrk>new'
    assert read(xliff2(f"<segment><source>a</source><target>{deleted}</target></segment>"))[0].target == "new"
    assert read(trados)[0].target == "new"
    assert read(mqxliff(f"<source>a</source><target>{changes}</target>"))[0].target == "new"


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (marked("C.", "D."), [("1:1", "A.", "C."), ("1:2", "B.", "D.")]),
        ("", [("1:1", "A.", ""), ("1:2", "B.", "")]),
        (marked("C. D."), [("1", "A. B.", "C. D.")]),
        ("C. D.", [("1", "A. B.", "C. D.")]),
        (marked("C.", "D.") + " E", [("1", "A. B.", "C. D. E")]),
    ],
)
def test_markers_pair_up_or_the_unit_is_one_segment(target, expected):
    segments = read(segmented(marked("A.", "B."), target))
    assert [(segment.id, segment.source, segment.target) for segment in segments] == expected


def test_offers_and_foreign_elements_are_not_the_translation():
    others = '<v:target xmlns:v="urn:v">no</v:target><alt-trans origin="MT"><target>raw</target></alt-trans>'
    (segment,) = read(xliff1(unit(f"<source>a</source>{others}")))
    assert (segment.target, segment.skip, segment.raw_mt) == ("", "not-translated", "raw")


@pytest.mark.parametrize(
    ("data", "skip"),
    [
        (xliff1(f'<group translate="no"><group>{unit()}</group></group>'), "do-not-translate"),
        (xliff1('<group translate="no">' + unit(PAIR, ' translate="yes"') + "</group>"), None),
        (
            xliff1(unit('<source><mrk mtype="protected">a</mrk></source><target>a</target>')),
            "do-not-translate",
        ),
        (xliff1(unit('<source>a</source><target state="final"> </target>')), "not-translated"),
        (xliff1(unit('<source><x id="1"/></source><target>a</target>')), "no-source"),
        (with_state('state="needs-translation"'), None),
        (xliff2(f"<segment>{PAIR}</segment>", ' translate="no"'), "do-not-translate"),
        (sdlxliff('<sdl:seg id="1" locked="true"/>'), "locked"),
        (mqxliff(PAIR, ' translate="no" mq:locked="locked"'), "locked"),
        (mxliff(PAIR, ' m:locked="true"'), "locked"),
        (tmx({"en": "a"}), "not-translated"),
    ],
)
def test_skips(data, skip):
    assert read(data)[0].skip == skip


def test_xliff2_markers_switch_translating_across_segments():
    on = '<ignorable><source><sm id="m" translate="yes"/></source></ignorable>'
    off = '<ignorable><source><em startRef="m"/></source></ignorable>'
    pair = f"<segment>{PAIR}</segment>"
    segments = read(xliff2(pair + on + pair + off + pair, ' translate="no"'))
    assert [segment.skip for segment in segments] == ["do-not-translate", None, "do-not-translate"]


@pytest.mark.parametrize(
    ("data", "state", "origin"),
    [
        (with_state('state="translated"'), "translated", "unknown"),
        (with_state('state="final" state-qualifier="mt-suggestion"'), "translated", "machine"),
        (with_state('state="signed-off" state-qualifier="exact-match"'), "confirmed", "memory"),
        (with_state('state="needs-review-translation"', ' approved="yes"'), "draft", "unknown"),
        (with_state("", ' approved="yes"'), "confirmed", "unknown"),
        (xliff2(f'<segment state="translated" subState="x:mt">{PAIR}</segment>'), "translated", "machine"),
        (xliff2(f'<segment state="final" subState="x:mt">{PAIR}</segment>'), "translated", "machine"),
        (xliff2(f'<segment state="reviewed">{PAIR}</segment>'), "confirmed", "unknown"),
        (sdlxliff('<sdl:seg id="1" conf="Translated" origin="nmt"/>'), "translated", "machine"),
        (sdlxliff('<sdl:seg id="1" conf="Translated" origin="interactive"/>'), "confirmed", "human"),
        (sdlxliff('<sdl:seg id="1" conf="ApprovedSignOff" origin="mt"/>'), "confirmed", "machine"),
        (mqxliff(PAIR, ' mq:status="MachineTranslated"'), "draft", "machine"),
        (mqxliff(PAIR, ' mq:status="ManuallyConfirmed"'), "confirmed", "human"),
        (mxliff(PAIR, ' m:confirmed="1" m:trans-origin="mt"'), "translated", "machine"),
        (mxliff(PAIR, ' m:confirmed="1" m:trans-origin="null"'), "confirmed", "unknown"),
        (ONE_OF_EACH["tmx"].replace(b"<tu>", b'<tu creationid="MT!">'), "unknown", "machine"),
    ],
)
def test_only_a_person_confirms(data, state, origin):
    (segment,) = read(data)
    assert (segment.state, segment.origin) == (state, origin)


def test_raw_mt_of_memoq_and_xliff2():
    match = '<mq:insertedmatch source="MT / Engine"><target>raw</target></mq:insertedmatch>'
    matches = (
        '<m:matches xmlns:m="urn:oasis:names:tc:xliff:matches:2.0">'
        '<m:match type="mt" ref="#s"><source>a</source><target>raw</target></m:match></m:matches>'
    )
    assert read(mqxliff(PAIR + match))[0].raw_mt == "raw"
    segments = read(xliff2(f'{matches}<segment>{PAIR}</segment><segment id="s">{PAIR}</segment>'))
    assert [segment.raw_mt for segment in segments] == [None, "raw"]


def test_an_unused_trados_namespace_is_plain_xliff():
    assert b"<note " in annotate(xliff1(unit(), f' xmlns:sdl="{SDL}"'))


@pytest.mark.parametrize(
    ("languages", "option"),
    [
        ('source-language="en"', "target"),
        ('source-language="en" target-language="ua"', "target"),
        ('source-language="und" target-language="sk"', "source"),
    ],
)
def test_xliff_language_faults_name_the_option_that_settles_them(languages, option):
    data = xliff1(unit(), languages=languages)
    with pytest.raises(MtqaError, match=f"job.xlf:3: .*--{option}-lang"):
        read(data)
    assert getattr(read(data, **{f"{option}_language": "UK_ua"})[0], f"{option}_language") == "uk-UA"


def test_language_of_the_target_element_serves_when_the_file_has_none():
    data = xliff1(unit(PAIR.replace("<target>", '<target xml:lang="cs">')), languages='source-language="en"')
    assert read(data)[0].target_language == "cs"


def test_an_untranslated_file_needs_no_target_language():
    assert read(xliff1(unit("<source>a</source>"), languages=""))[0].skip == "not-translated"


MULTILINGUAL = {"de": "D", "EN-us": "E", "fr-CA": "C", "fr-FR": "F"}


@pytest.mark.parametrize(
    ("languages", "expected"),
    [
        ({}, [("E", "D", "de"), ("E", "C", "fr-CA"), ("E", "F", "fr-FR")]),
        ({"target_language": "FR-ca"}, [("E", "C", "fr-CA")]),
        ({"target_language": "fr"}, [("E", "C", "fr-CA"), ("E", "F", "fr-FR")]),
        ({"source_language": "de", "target_language": "en"}, [("D", "E", "en-US")]),
    ],
)
def test_multilingual_tmx(languages, expected):
    segments = read(tmx(MULTILINGUAL, source="en-GB"), **languages)
    assert [(segment.source, segment.target, segment.target_language) for segment in segments] == expected


@pytest.mark.parametrize(
    ("source", "languages", "message"),
    [
        ("*all*", {}, "one of de, en-US, fr-CA, fr-FR with --source-lang"),
        ("sk", {}, "--source-lang"),
        ("en", {"target_language": "cs"}, '"cs".*--target-lang'),
    ],
)
def test_tmx_language_faults_name_the_option(source, languages, message):
    with pytest.raises(MtqaError, match=message):
        read(tmx(MULTILINGUAL, source=source), **languages)


def test_the_target_settles_a_bilingual_tmx():
    assert read(tmx({"sk": "S", "en": "E"}, source="*all*"), target_language="sk")[0].source == "E"


def test_one_region_can_be_translated_into_another():
    segments = read(tmx({"en-GB": "colour", "en-US": "color"}, {"de": "Reifen"}, source="en-US"))
    assert [(each.source, each.target, each.skip) for each in segments] == [
        ("color", "colour", None),
        ("", "Reifen", "no-source"),
    ]


def test_a_gettext_header_is_not_checked():
    assert read(xliff1(unit(attributes=' restype="x-gettext-domain-header"')))[0].skip == "do-not-translate"
