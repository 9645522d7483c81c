import pytest

from mtqa_plugin import check_file, check_segments
from mtqa_plugin.formats import open_document
from mtqa_plugin.formats.document import ReadOptions
from mtqa_plugin.formats.sizes import typed_limit
from mtqa_plugin.segment import Comment, Limit, Segment

TEXT = "<source>Open the valve</source><target>Otvorte ventil ľavý</target>"  # 19 characters, 21 bytes.
SEGMENT = f"<segment>{TEXT}</segment>"


def breaches(path, text):
    path.write_text(text, "utf-8")
    return [
        (each.segment.id, finding.message)
        for each in check_file(path, model="none").assessments
        for finding in each.findings
        if finding.kind == "length-limit"
    ]


def xliff1(body, namespaces=""):
    file = f'<file original="a" source-language="en" target-language="sk"><body>{body}</body></file>'
    return f'<xliff version="1.2" {namespaces}>{file}</xliff>'


def xliff2(body):
    module = 'xmlns:s="urn:oasis:names:tc:xliff:sizerestriction:2.0"'
    return f'<xliff version="2.0" srcLang="en" trgLang="sk" {module}><file id="f">{body}</file></xliff>'


def too_long(size, limit, unit="characters"):
    return f"too long: {size} {unit}, and the limit is {limit}"


@pytest.mark.parametrize(
    ("group", "unit", "message"),
    [
        ("", 'maxwidth="18" size-unit="char"', too_long(19, 18)),
        ("", 'maxwidth="19" size-unit="char"', None),
        ("", 'maxwidth="18"', too_long(19, 18)),
        ("", 'maxwidth="18" size-unit="em"', None),
        ("", 'maxwidth="0" size-unit="char"', None),
        ("", 'maxwidth="20" size-unit="byte"', too_long(21, 20, "bytes")),
        ("", 'maxbytes="20"', too_long(21, 20, "bytes")),
        ("", 'minwidth="25" size-unit="char"', "too short: its length is 19, and must be at least 25"),
        ("", 'minwidth="25"', None),
        ('maxwidth="10" size-unit="char"', "", too_long(19, 10)),
        ('maxwidth="10" size-unit="char"', 'maxwidth="30"', None),
    ],
)
def test_xliff_1(tmp_path, group, unit, message):
    text = xliff1(f'<group {group}><trans-unit id="1" {unit}>{TEXT}</trans-unit></group>')
    assert breaches(tmp_path / "a.xlf", text) == ([("1", message)] if message else [])


def test_a_limit_covers_all_segments_of_its_unit_and_no_tag(tmp_path):
    marked = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'
    sides = (
        f"<seg-source>{marked.format('Stop.', 'Wait.')}</seg-source>"
        f"<target>{marked.format('Stojte.', 'Teraz<ph>&lt;br/&gt;</ph>čakajte.')}</target>"
    )
    units = "".join(f'<trans-unit id="{most}" maxwidth="{most}">{sides}</trans-unit>' for most in (20, 21))
    assert breaches(tmp_path / "a.xlf", xliff1(units)) == [("20:2", too_long(21, 20))]


def test_memoq(tmp_path):
    units = "".join(f'<trans-unit id="{n}" mq:maxlengthchars="{n}">{TEXT}</trans-unit>' for n in (-1, 12))
    assert breaches(tmp_path / "a.mqxliff", xliff1(units, 'xmlns:mq="MQXliff"')) == [("12", too_long(19, 12))]


@pytest.mark.parametrize(
    ("profiles", "restriction", "message"),
    [
        ('generalProfile="xliff:codepoints"', 's:sizeRestriction="5,18"', too_long(19, 18)),
        ('generalProfile="xliff:codepoints"', 's:sizeRestriction="5,*"', None),
        ('generalProfile="xliff:codepoints"', 's:sizeRestriction=""', None),
        ('generalProfile="my:pixels"', 's:sizeRestriction="5"', None),
        ('storageProfile="xliff:utf16"', 's:storageRestriction="37"', too_long(38, 37, "bytes")),
    ],
)
def test_xliff_2(tmp_path, profiles, restriction, message):
    text = xliff2(f'<s:profiles {profiles}/><unit id="1" {restriction}>{SEGMENT}</unit>')
    assert breaches(tmp_path / "a.xlf", text) == ([("1", message)] if message else [])


def test_an_xliff_2_group_shares_its_limit_and_a_span_has_its_own(tmp_path):
    units = "".join(f'<unit id="{number}">{SEGMENT}</unit>' for number in (1, 2, 3))
    span = (
        '<unit id="4"><segment><source>Press <pc id="1" s:sizeRestriction="5">Save</pc></source>'
        '<target>Stlačte <pc id="1">Uložiť</pc></target></segment></unit>'
    )
    text = xliff2(f'<group id="g" s:sizeRestriction="30">{units}</group>{span}')
    assert breaches(tmp_path / "a.xlf", text) == [("2", too_long(38, 30)), ("4", too_long(6, 5))]


def test_a_column_and_a_po_flag(tmp_path):
    table = "en,sk,Max. length\nSave,Uložiť,5\nOpen,Otvoriť,\nShut,Zavrieť,7\n"
    assert breaches(tmp_path / "a.csv", table) == [("1", too_long(6, 5))]
    catalogue = 'msgid ""\nmsgstr "Language: sk\\n"\n\n#, max-length:5\nmsgid "Save"\nmsgstr "Uložiť"\n'
    assert breaches(tmp_path / "a.po", catalogue) == [("1", too_long(6, 5))]
    converted = open_document(tmp_path / "a.csv", ReadOptions(properties=True)).assessments()
    assert next(converted).segment.properties == (("Max. length", "5"),)


@pytest.mark.parametrize(
    ("cell", "limit"),
    [
        *((cell, Limit(20)) for cell in (" 20 ", "20.0", "20,00", "max. 20 chars", "≤ 20", "20 znakov")),
        *((cell, Limit(1000)) for cell in ("1,000", "1\xa0000")),
        ("64 bytes", Limit(64, "utf-8")),
        *((cell, None) for cell in ("0", "-1", "n/a", "200 px", "2 x 40")),
    ],
)
def test_typed_limits(cell, limit):
    assert typed_limit(cell) == ((limit,) if limit else ())


@pytest.mark.parametrize(
    ("comment", "spans"),
    [("A button [CHAR LIMIT=4]", [(4, 6)]), ("Max length: 5", [(5, 6)]), ("Max 4 characters per line", [])],
)
def test_a_comment_states_a_limit_and_the_excess_is_marked(comment, spans):
    segment = Segment("Save", "Uložiť", "en", "sk", comments=(Comment(comment),))
    assert [(each.start, each.end) for each in check_segments([segment], model="none")[0].findings] == spans
