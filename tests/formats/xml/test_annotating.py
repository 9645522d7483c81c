import io
import re
from dataclasses import replace

import pytest
from lxml import etree

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.document import WriteOptions
from mtqa_plugin.segment import Assessment, Finding, Suspect
from tests.conftest import ROOT
from tests.formats.xml.helpers import (
    NOTE,
    ONE_OF_EACH,
    PAIR,
    PROBABILITIES,
    SDL,
    annotate,
    assess,
    check_promise,
    clean,
    document,
    mqxliff,
    read,
    sdlxliff,
    tmx,
    unit,
    xliff1,
    xliff2,
)

each_format = pytest.mark.parametrize("data", ONE_OF_EACH.values(), ids=ONE_OF_EACH)
SEGMENT = f"<segment>{PAIR}</segment>"
MDA = 'xmlns:md="urn:oasis:names:tc:xliff:metadata:2.0"'
ITS = "http://www.w3.org/2005/11/its"


def resave(data):
    """As an editor would: indented, and in another encoding."""
    root = etree.fromstring(data)
    texts = {node: etree.tostring(node, with_tail=False) for node in root.iter("{*}target", "{*}seg-source")}
    etree.indent(root)
    for node, text in texts.items():
        node.getparent().replace(node, etree.fromstring(text))
    return etree.tostring(root, encoding="UTF-16")


def as_text(data):
    return etree.tostring(etree.fromstring(data), encoding="unicode")


def outline(data):
    return [(node.tag, dict(node.attrib), (node.text or "").strip()) for node in etree.XML(data).iter()]


def spans(data):
    """The marked text and the types of its issues, for each marker."""
    root = etree.fromstring(data)
    lists = {node.xpath("string(@xml:id)"): node for node in root.iter("{*}locQualityIssues")}
    found = []
    for marker in root.iter("{*}mrk"):
        issues = lists[re.sub("^#(its=)?", "", marker.get(f"{{{ITS}}}locQualityIssuesRef"))]
        found.append(("".join(marker.itertext()), [issue.get("locQualityIssueType") for issue in issues]))
    return found


@each_format
def test_note_is_written_once_and_read_back(data):
    output = check_promise(data)
    assert as_text(output).count("mtqa: use") == 1
    assert output.count(b"\n") == data.count(b"\n")
    assert next(document(output).assessments()).note.replace(" (p=0.50)", "") == NOTE


@pytest.mark.parametrize("name", ["xliff1", "xliff2", "sdlxliff", "tmx"])
def test_scores_are_stored_without_a_note(name):
    output = check_promise(ONE_OF_EACH[name], lambda segment: replace(assess(segment, ""), flagged=False))
    (stored,) = document(output).assessments()
    assert stored == Assessment(stored.segment, PROBABILITIES, model="my model")


@pytest.mark.parametrize("name", ["mqxliff", "mxliff"])
def test_without_a_place_for_scores_the_comment_has_the_risk(name):
    assert b"(p=0.50) [#3f9a-" in annotate(ONE_OF_EACH[name])
    assert annotate(ONE_OF_EACH[name], lambda segment: assess(segment, "")) == ONE_OF_EACH[name]


@pytest.mark.parametrize("note", ["\x08", "]]>\ud800", "long " * 20_000], ids=["control", "markup", "long"])
def test_any_note_stays_text_of_a_bounded_size(note):
    output = check_promise(ONE_OF_EACH["xliff1"], lambda segment: assess(segment, note))
    assert 0 < len(next(etree.fromstring(output).iter("{*}note")).text.encode()) < 65_535


@each_format
def test_a_run_with_nothing_to_say_takes_out_the_last_one(data):
    assert annotate(annotate(data, its=True), Assessment) == data


def test_the_first_format_version_still_opens():
    written = (
        '<context-group name="mtqa-1"><context context-type="x-mtqa-scores">'
        "v=1 model=light flagged=yes any=0.820,0.780,0.860 later=1</context></context-group>"
        '<note from="mtqa" annotates="target">mtqa: check 12. [#3f9a-0ff35c]</note>'
    )
    (stored,) = document(xliff1(unit(PAIR + written))).assessments()
    assert (stored.note, stored.probabilities) == ("check 12. [#3f9a]", {"any": (0.82, 0.78, 0.86)})
    assert clean(xliff1(unit(PAIR + written))) == (xliff1(unit()), 2)


def test_notes_and_scores_follow_our_schema():
    schema = etree.XMLSchema(file=str(ROOT / "schemas/annotations.xsd"))
    root = etree.fromstring(annotate(xliff2(SEGMENT * 2)))
    for name, tag in (("note", "{*}note"), ("scores", "{*}meta")):
        text = etree.Element(name)
        text.text = next(root.iter(tag)).text
        assert schema.validate(text)
        text.text = text.text[:-1]
        assert not schema.validate(text)


def test_one_note_serves_the_segments_of_a_unit():
    def second_only(segment):
        return assess(segment, "two" if segment.id == "u:2" else "")

    output = check_promise(xliff2(SEGMENT * 3), second_only)
    assert b">mtqa: (2/3) two [#" in output
    assert [each.note for each in document(output).assessments()] == ["", "two", ""]
    assert all(each.probabilities == PROBABILITIES for each in document(output).assessments())


def test_each_language_of_a_tmx_unit_gets_its_own_note():
    output = check_promise(tmx({"en": "E", "de": "D", "sk": "S"}), lambda each: assess(each, each.target))
    notes = [(tuv.findtext("seg"), tuv.findtext("note", "")[:7]) for tuv in etree.XML(output).iter("tuv")]
    assert notes == [("E", ""), ("D", "mtqa: D"), ("S", "mtqa: S")]


def test_note_precedes_alt_trans():
    output = annotate(xliff1(unit(PAIR + "<note>n</note><alt-trans><target/></alt-trans>")))
    names = [etree.QName(child).localname for child in next(etree.XML(output).iter("{*}trans-unit"))]
    assert names == ["source", "target", "context-group", "note", "note", "alt-trans"]


def test_trados_comment_wraps_the_target_or_else_the_source():
    for target, wrapped in (("Otvorte.", "Otvorte."), ("", "Open the valve.")):
        root = etree.fromstring(check_promise(sdlxliff(target=target)))
        (marker,) = root.xpath("//*[@mtype='x-sdl-comment']")
        assert (marker.text, marker.get(f"{{{SDL}}}cid")) == (wrapped, root[0][0][0].get("id"))
        assert root[0][0][0][0][0].get("severity") == "High"


@pytest.mark.parametrize(
    "data",
    [
        *(
            mqxliff(PAIR + box)
            for box in ("<mq:comments/>", "<mq:comments />", "<mq:comments></mq:comments>")
        ),
        mqxliff(PAIR + "<mq:comments>\n <!-- c --> </mq:comments >"),
        *(xliff2(box + SEGMENT) for box in ("<notes/>", f"<md:metadata {MDA}/>", "<notes> </notes>")),
        *(
            sdlxliff(head=f'\n<doc-info xmlns="{SDL}"{rest}')
            for rest in ("/>", "></doc-info>", "><cmt-defs/></doc-info>", "><rev-defs/></doc-info>")
        ),
        sdlxliff('<sdl:seg id="1" origin="a/>b" ></sdl:seg>'),
        xliff1("<trans-unit/>"),
        xliff1(unit(PAIR, f' xmlns:its="{ITS}"')),
        xliff1(unit(PAIR, f' xmlns:its="{ITS}" its:locQualityIssuesRef="#theirs"')),
    ],
)
def test_clean_restores_containers_as_they_were(data):
    etree.fromstring(check_promise(data, lambda segment: assess(replace(segment, skip=None)), its=True))


@pytest.mark.parametrize("count", [8, 9, 10])
def test_units_stay_within_ten_notes(count):
    notes = "<note>theirs</note>" * count
    for data in (xliff1(unit(PAIR + notes)), xliff2(f"<notes>{notes}</notes>{SEGMENT}")):
        output = check_promise(data)
        assert len(list(etree.fromstring(output).iter("{*}note", "{*}meta"))) <= 10
        assert next(document(output).assessments()).note == NOTE


@each_format
def test_clean_after_an_editor_saved(data):
    cleaned, count = clean(resave(annotate(data, its=True)))
    assert count > 0
    assert outline(cleaned) == outline(data)
    assert clean(cleaned) == (cleaned, 0)


@each_format
@pytest.mark.parametrize(
    ("place", "typed"),
    [
        (r"(?<=-[0-9a-f]{6}\])", "\nignore #3f9a & more"),
        (r"(?=mtqa: use)", "ignore #3f9a & more "),
        (r"(?= \[#3f9a-)", " ignore #3f9a & more"),
        (r"(?=je zak)", "ignore #3f9a & more "),
    ],
    ids=["after", "before", "before the seal", "inside"],
)
def test_text_typed_into_our_note_is_the_persons(data, place, typed):
    edited = re.sub(place, typed.replace("&", "&amp;"), annotate(data).decode()).encode()
    again = annotate(edited)
    cleaned = clean(again)[0]
    for version in (edited, again, cleaned):
        assert read(version)[0].comments == (("ignore #3f9a & more", ""),)
    assert again.count(b"mtqa: use") == 1
    assert annotate(again) == again
    ids = etree.fromstring(again).xpath("//@id[string-length() = 36]")
    assert len(ids) == len(set(ids))
    assert b"mtqa" not in cleaned


@each_format
def test_a_rewritten_note_is_kept_and_reported(data):
    edited = annotate(data).replace(b"ventil", b"kohut").replace(b"klapka", b"nie, to je zle")
    source, out = document(edited), io.BytesIO()
    source.clean(out)
    assert b"nie, to je zle" in out.getvalue()
    assert len(source.rewritten) == clean(out.getvalue())[1] == 1


@pytest.mark.parametrize(
    ("name", "end", "reply"),
    [
        ("xliff1", "</note>", '<note from="Jana">mtqa: is wrong</note>'),
        ("xliff2", "</note>", "<note>mtqa: is wrong</note>"),
        ("tmx", "</note>", "<note>mtqa: is wrong</note>"),
        ("sdlxliff", "</Comment>", '<Comment user="Jana">mtqa: is wrong</Comment>'),
        ("mqxliff", "</mq:comment>", '<mq:comment creatoruser="Jana">mtqa: is wrong</mq:comment>'),
    ],
)
def test_a_reply_stays(name, end, reply):
    cleaned, _ = clean(resave(annotate(ONE_OF_EACH[name]).replace(end.encode(), (end + reply).encode())))
    assert [comment.text for comment in read(cleaned)[0].comments] == ["mtqa: is wrong"]
    assert as_text(cleaned).count("mtqa") == 1


def test_trados_may_rename_our_comment_and_move_our_scores():
    saved = re.sub(rb"[0-9a-f-]{36}", b"new-id", annotate(sdlxliff()))
    saved = re.sub(rb"(<sdl:value.*?) >", rb'<sdl:prev-origin origin="mt">\1></sdl:prev-origin>', saved)
    cleaned = clean(saved)[0]
    assert (b"mtqa" in cleaned, b"new-id" in cleaned, b"sdl:prev-origin" in cleaned) == (False, False, True)


def test_its_marks_the_words():
    def found(segment):
        findings = (
            Finding("number", "major", "n", 2, 5, its_type="numbers"),
            Finding("term-forbidden", "major", "t", 4, 7, its_type="terminology"),
        )
        suspects = (Suspect(8, 10, "predication", 0.7), Suspect(None, None, "lexical", 0.6, 5, 8))
        return Assessment(segment, PROBABILITIES, suspects, findings, flagged=True)

    for wrap, tag in (
        (lambda pair: xliff1(unit(pair)), "g"),
        (lambda p: xliff2(f"<segment>{p}</segment>"), "pc"),
    ):
        pair = (
            f'<source>Open the valve.</source><target>🙂\r\nž&amp;&#x17e;ab <{tag} id="1">cd</{tag}></target>'
        )
        assert spans(check_promise(wrap(pair), found, its=True)) == [
            ("the", ["mistranslation"]),
            ("ž&žab", ["numbers", "terminology"]),
            ("cd", ["grammar"]),
        ]


def test_an_issue_that_a_person_added_to_our_list_stays():
    theirs = b'<its:locQualityIssue locQualityIssueComment="mine"/></its:locQualityIssues>'
    output = annotate(ONE_OF_EACH["xliff1"], its=True).replace(b"</its:locQualityIssues>", theirs, 1)
    again = annotate(output, its=True)
    cleaned = clean(again)[0]
    assert spans(cleaned) == [("O", [None])]
    assert (cleaned.count(b'"mine"'), cleaned.count(b"mtqa:")) == (1, 0)
    etree.fromstring(again)  # It would refuse two lists with one id.


@pytest.mark.parametrize("name", ["xliff1", "xliff2"])
def test_markers_go_when_a_person_has_deleted_our_issues(name):
    output = re.sub(rb"<its:locQualityIssue .*?/>", b"", annotate(ONE_OF_EACH[name], its=True))
    assert clean(output)[0] == ONE_OF_EACH[name]


def test_a_marker_stays_while_another_relies_on_its_namespace():
    theirs = b'<mrk id="p" its:person="Jana">a</mrk></mrk>'
    cleaned = clean(annotate(ONE_OF_EACH["xliff2"], its=True).replace(b"</mrk>", theirs, 1))[0]
    assert etree.fromstring(cleaned).xpath("//@its:*", namespaces={"its": ITS}) == ["Jana"]


@pytest.mark.parametrize("count", [0, 2])
def test_assessments_must_match_the_segments(count):
    data = ONE_OF_EACH["xliff1"]
    with pytest.raises(MtqaError, match="changed"):
        document(data).annotate(io.BytesIO(), [assess(read(data)[0])] * count, WriteOptions())


def moved(into):
    """An annotated file, after an editor has moved our note and scores into the first element `into`."""
    root = etree.fromstring(annotate(xliff1(unit(f"{PAIR}<alt-trans><target>x</target></alt-trans>"))))
    root.find(f".//{{*}}{into}").extend(list(root.iter("{*}note", "{*}context-group")))
    return etree.tostring(root)


def test_a_note_that_moved_with_the_earlier_translation_is_taken_out():
    assert b"mtqa" not in clean(moved("alt-trans"))[0]


@pytest.mark.parametrize("into", ["body", "target"])
@pytest.mark.parametrize("chunk", [50, 1 << 20])
def test_what_cleaning_cannot_reach_is_reported_by_its_line(into, chunk, monkeypatch):
    monkeypatch.setattr("mtqa_plugin.formats.xml.encoding.CHUNK_BYTES", chunk)
    data = moved(into).replace(b"<body>", b"<body>" + b"\n" * 30_000)
    source = document(data)
    assert source.clean(io.BytesIO()) == 1
    assert source.rewritten == [data.count(b"\n", 0, data.index(b"mtqa")) + 1]
