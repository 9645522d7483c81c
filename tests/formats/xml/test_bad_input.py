import tracemalloc
from pathlib import Path

import pytest
from lxml import etree

from mtqa_plugin import limits
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import is_supported, open_document, open_source
from mtqa_plugin.formats.document import ReadOptions, Source, WriteOptions
from tests.formats.xml.helpers import ONE_OF_EACH, assess, check_promise, read, tmx, unit, xliff1


def with_source(text, doctype=""):
    return doctype.encode() + xliff1(unit(f"<source>{text}</source><target>b</target>"))


def encoded(encoding, declared, text):
    return (f'<?xml version="1.0" encoding="{declared}"?>' + with_source(text).decode()).encode(encoding)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "unknown format: the file is empty"),
        (b"\x89PNG\r\n", "unknown format: this is not XML"),
        (b"<html><p></html>", "malformed XML"),
        (b"<html/>", "unknown format: <html>"),
        (b"<?xml version='1.0'?>", "ends too early"),
        (ONE_OF_EACH["xliff1"][:-20], ":4: malformed XML .* ends too early"),
        (with_source("a & b"), ":3: malformed XML"),
        (encoded("cp1250", "utf-8", "ž"), ":3: .*wrong encoding"),
        (encoded("utf-8", "ascii", "ž"), ":3: these bytes are not ascii"),
        (encoded("utf-8", "klingon", "a"), 'unknown encoding "klingon"'),
        (encoded("ascii", "cp932", "@@").replace(b"@@", b"\x87\x90"), "back unchanged"),
        (with_source("&nbsp;", '<!DOCTYPE xliff SYSTEM "x.dtd">'), ":3: the entity &nbsp; is not defined"),
        (with_source("&b;", '<!DOCTYPE xliff [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>'), '"b" is refused'),
        (with_source("&a;", f'<!DOCTYPE xliff [<!ENTITY a "{"a" * 101}">]>'), '"a" is refused'),
        (with_source("&a;", '<!DOCTYPE xliff [<!ENTITY a "&#60;x/>">]>'), '"a" is refused'),
        (with_source("<g>" * 300 + "</g>" * 300), "nested more than 256"),
        (xliff1("<group>" * 300 + "</group>" * 300), "nested more than 256"),
        (with_source("a" * 100_001), ":3: a segment is longer than 100,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_file_and_the_fault(data, message):
    with pytest.raises(MtqaError, match=message) as refusal:
        read(data)
    assert str(refusal.value).startswith("job.xlf")


def test_the_deepest_allowed_nesting_works():
    depth = limits.MAX_DEPTH - 6  # The five around the text, and our marker.
    check_promise(with_source('<g id="1">' * depth + "a" + "</g>" * depth), its=True)


@pytest.mark.parametrize("filler", ["<ph>{}</ph>", "<!--{}-->", '<x id="{}"/>'])
def test_a_huge_unit_is_refused(monkeypatch, filler):
    monkeypatch.setattr(limits, "MAX_UNIT_BYTES", limits.MEBIBYTE)
    with pytest.raises(MtqaError, match="larger than 1 MB"):
        read(with_source(filler.format("a" * 2 * limits.MEBIBYTE)))


def test_a_huge_embedded_file_is_no_unit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNIT_BYTES", limits.MEBIBYTE // 8)
    header = b"<header><internal-file>" + b"A" * (limits.MEBIBYTE // 2) + b"</internal-file></header><body>"
    check_promise(ONE_OF_EACH["sdlxliff"].replace(b"<body>", header))


def test_nothing_outside_the_file_is_loaded(tmp_path):
    (tmp_path / "secret.txt").write_text("secret")
    (tmp_path / "own.dtd").write_text('<!ENTITY a "secret">')
    secret, dtd = (tmp_path / "secret.txt").as_uri(), (tmp_path / "own.dtd").as_uri()
    for doctype in (
        f'<!DOCTYPE xliff [<!ENTITY a SYSTEM "{secret}">]>',
        f'<!DOCTYPE xliff SYSTEM "{dtd}">',
        f'<!DOCTYPE xliff [<!ENTITY % p SYSTEM "{dtd}"> %p;]>',
    ):
        with pytest.raises(MtqaError, match="entit"):
            read(with_source("&a;", doctype))


def test_a_short_plain_entity_is_text():
    data = with_source("a&nbsp;b", '<!DOCTYPE xliff [<!ENTITY nbsp "&#160;">]>')
    assert read(check_promise(data, its=True))[0].source == "a\N{NO-BREAK SPACE}b"


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-16", "ž🙂"),
        ("windows-1250", "žľ"),
        ("Shift_JIS", "日本語"),
        ("GB18030", "中文"),
        ("US-ASCII", "a"),
    ],
)
def test_notes_are_written_in_the_files_encoding(encoding, text):
    output = check_promise(encoded(encoding, encoding, text))
    assert read(output)[0].source == text
    assert "zakázaná 🙂" in "".join(etree.fromstring(output).itertext())


@pytest.mark.parametrize(("encoding", "declared"), [("utf-8", "utf-16"), ("utf-16", "utf-8")])
def test_a_file_saved_in_another_unicode_form_than_it_declares(encoding, declared):
    assert read(check_promise(encoded(encoding, declared, "ž")))[0].source == "ž"


def test_files_are_known_by_content(tmp_path):
    (tmp_path / "memory.dat").write_bytes(ONE_OF_EACH["tmx"])
    assert len(list(open_document(tmp_path / "memory.dat").segments())) == 1
    assert (is_supported(Path("A.SDLXLIFF")), is_supported(tmp_path / "memory.dat")) == (True, False)
    for unreadable in (tmp_path, tmp_path / "absent.xlf"):
        with pytest.raises(MtqaError, match="cannot read"):
            open_document(unreadable)


def test_memory_does_not_grow_with_the_file(tmp_path):
    def peak(units):
        path = tmp_path / "memory.tmx"
        path.write_bytes(tmx(*[{"en": "a" * 400, "sk": "mtqa" * 100}] * units))
        source = open_source(Source(path, lambda: path.open("rb")), ReadOptions())
        tracemalloc.start()
        with (tmp_path / "out.tmx").open("wb") as out:
            source.annotate(out, map(assess, source.segments()), WriteOptions())
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(2000) < 1.3 * peak(400)
