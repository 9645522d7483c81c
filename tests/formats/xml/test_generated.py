"""The promise on generated files, with the quirks that offsets trip on, read in chunks of any size."""

import contextlib
from dataclasses import replace
from unittest.mock import patch
from xml.sax.saxutils import escape

from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.notes import seal, split
from mtqa_plugin.formats.xml import encoding
from mtqa_plugin.segment import Finding
from tests.formats.xml.helpers import ONE_OF_EACH, SDL, XLIFF, annotate, assess, check_promise, clean, read

WORDS = [
    "a",
    "žľ",
    "🙂",
    "日本",
    " ",
    "\r\n",
    "mtqa: ",
    "&amp;",
    "&#x17E;",
    ">",
    "<![CDATA[<b>]]>",
    "<!--c-->",
]
words = st.lists(st.sampled_from(WORDS), max_size=4).map("".join)
NOTHING = st.just("")
gaps = st.sampled_from(["", "\n  ", "\r\n\t", "<!-- <note> -->", " <?pi >?> "])
odd_attributes = st.sampled_from(["", ' z="/>"', " z='\">' ", "\r\n"])


@st.composite
def element(draw, tag, *parts, attributes="", inline=False):
    """Each part is a strategy for markup. An element without content is a lone tag half the time."""
    content = "".join(draw(part) + ("" if inline else draw(gaps)) for part in parts)
    start = f"<{tag}{attributes}{draw(odd_attributes)}"
    if not content and draw(st.booleans()):
        return start + "/>"
    return f"{start}>{content}</{tag}{draw(st.sampled_from(['', ' ', '  ']))}>"


def maybe(strategy):
    return st.just("") | strategy


def several(strategy, most=2):
    return st.lists(strategy, max_size=most).map("".join)


def text(tag, pair, attributes=""):
    tags = element(pair, words, attributes=' id="1"', inline=True) | element("ph", attributes=' id="2"')
    return element(tag, st.just("w") | words, maybe(tags), words, attributes=attributes, inline=True)


def segmented(tag):
    markers = (text("mrk", "g", f' mtype="seg" mid="{mid}"') for mid in (1, 2))
    return element(tag, *markers, inline=True)


def xliff1(*parts, root="", head=NOTHING):
    body = element("body", *[element("trans-unit", *parts)] * 2)
    file = element("file", body, attributes=' source-language="en" target-language="sk"')
    return element("xliff", head, file, attributes=f' xmlns="{XLIFF}:1.2"{root}')


notes = several(element("note", words, inline=True))
pair = (text("source", "g"), maybe(text("target", "g")))
markers = (text("source", "g"), segmented("seg-source"), segmented("target"))
sdl_details = element("sdl:seg-defs", element("sdl:seg", attributes=' id="1" origin="mt"'))
sdl_head = maybe(element("doc-info", maybe(element("cmt-defs")), attributes=f' xmlns="{SDL}"'))
mq_comments = maybe(element("mq:comments", several(element("mq:comment", words, inline=True))))
metadata = maybe(element("m:metadata", attributes=' xmlns:m="urn:oasis:names:tc:xliff:metadata:2.0"'))
segment2 = element("segment", text("source", "pc"), maybe(text("target", "pc")))
unit2 = element("unit", metadata, maybe(element("notes", notes)), segment2, maybe(segment2))
variants = [
    element("tuv", notes, text("seg", "hi"), attributes=f' xml:lang="{c}"') for c in ("en", "sk", "cs")
]
tu = element("tu", notes, variants[0], maybe(variants[1]), maybe(variants[2]))
documents = st.one_of(
    xliff1(*pair, notes, maybe(element("alt-trans"))),
    xliff1(*markers, notes),
    xliff1(*markers, sdl_details, root=f' xmlns:sdl="{SDL}" sdl:version="1.0"', head=sdl_head),
    xliff1(*pair, mq_comments, root=' xmlns:mq="MQXliff"'),
    xliff1(*pair, notes, root=' xmlns:m="http://www.memsource.com/mxlf/2.0"'),
    element("xliff", element("file", unit2, unit2), attributes=' version="2.0" srcLang="en" trgLang="sk"'),
    element("tmx", st.just('<header srclang="en"/>'), element("body", tu, tu)),
)
encodings = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gb18030"])
any_text = st.text(st.characters() | st.sampled_from('<&"]> \n\0'), max_size=20)


@given(
    documents, encodings, st.integers(48, 200), any_text, st.integers(0, 6), st.integers(1, 4), st.booleans()
)
def test_promise(markup, codec, chunk, note, start, length, its):
    def assessed(segment):
        findings = (Finding("number", "minor", note, start, start + length),)
        return replace(assess(segment, note), findings=findings, suspects=())

    declared = {"utf-8-sig": "utf-8", "utf-16-be": "utf-16"}.get(codec, codec)
    data = f'<?xml version="1.0" encoding="{declared}"?>\n{markup}\n'.encode(codec)
    with patch.object(encoding, "CHUNK_BYTES", chunk):
        output = check_promise(data, assessed, its)
    assert output == annotate(data, assessed, its)
    spans = {segment.target[start : start + length] for segment in read(data)}
    for marker in etree.fromstring(output).xpath("//*[local-name()='target']//*[@mtype='x-its']"):
        assert marker.text in spans


@given(
    st.sampled_from(list(ONE_OF_EACH.values())),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 60), words)),
)
def test_a_damaged_file_is_refused_or_comes_out_well_formed(data, damages):
    data = annotate(data, its=True)
    for share, length, filler in damages[:2]:
        place = int(share * len(data))
        data = data[:place] + filler.encode() + data[place + length :]
    with contextlib.suppress(MtqaError):
        texts = [(segment.source, segment.target) for segment in read(data)]
        for output in (annotate(data, its=True), clean(data)[0]):
            assert texts_of(output) == texts


def texts_of(data):
    try:
        return [(segment.source, segment.target) for segment in read(data)]
    except MtqaError as error:
        return error


@given(any_text, any_text, any_text)
def test_a_seal_parts_our_text_from_what_is_around_it(before, note, after):
    written = etree.fromstring(f"<n>{escape(seal('x' + note))}</n>").text
    parts = split(before + written + after)
    assert seal(parts.ours) == written
    assert parts.theirs.split() == before.split() + after.split()
