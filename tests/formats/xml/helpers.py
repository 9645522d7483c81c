"""Small documents, and the steps that every test of the XML formats takes."""

import io
from dataclasses import replace
from pathlib import Path

from mtqa_plugin.formats import open_source
from mtqa_plugin.formats.document import ReadOptions, Source, WriteOptions
from mtqa_plugin.segment import OUTCOMES, Assessment, Finding, Probability, Suspect

NOTE = 'use "ventil" for <valve> & "klapka" je zakázaná 🙂. [#3f9a]'
PROBABILITIES = {outcome: Probability(0.5, 0.25, 0.75) for outcome in OUTCOMES}
XLIFF = "urn:oasis:names:tc:xliff:document"
SDL = "http://sdl.com/FileTypes/SdlXliff/1.0"
PAIR = "<source>Open the valve.</source><target>Otvorte klapku.</target>"


def xliff1(units, root="", languages='source-language="en" target-language="sk"', head="", version="1.2"):
    return (
        f'<xliff xmlns="{XLIFF}:{version}" version="{version}"{root}>{head}\n'
        f'<file original="a.txt" datatype="plaintext" {languages}><body>\n{units}\n</body></file></xliff>'
    ).encode()


def unit(content=PAIR, attributes=""):
    return f'<trans-unit id="1"{attributes}>{content}</trans-unit>'


def xliff2(content, attributes=""):
    return (
        f'<xliff xmlns="{XLIFF}:2.0" version="2.1" srcLang="en" trgLang="sk">\n'
        f'<file id="f"><unit id="u"{attributes}>{content}</unit></file></xliff>'
    ).encode()


def sdlxliff(seg='<sdl:seg id="1" origin="mt"/>', head="", target="Otvorte klapku."):
    content = (
        '<source>Open the valve.</source><seg-source><mrk mtype="seg" mid="1">Open the valve.</mrk>'
        f'</seg-source><target><mrk mtype="seg" mid="1">{target}</mrk></target>'
        f"<sdl:seg-defs>{seg}</sdl:seg-defs>"
    )
    return xliff1(unit(content), f' xmlns:sdl="{SDL}" sdl:version="1.0"', head=head)


def mqxliff(content=PAIR, attributes=""):
    return xliff1(unit(content, attributes), ' xmlns:mq="MQXliff"')


def mxliff(content=PAIR, attributes=""):
    return xliff1(unit(content, attributes), ' xmlns:m="http://www.memsource.com/mxlf/2.0"')


def tmx(*units, source="en"):
    """Each unit is a mapping from language to the content of its `seg`."""
    variants = [
        "".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in texts.items())
        for texts in units
    ]
    body = "".join(f"<tu>{content}</tu>\n" for content in variants)
    return f'<tmx version="1.4"><header srclang="{source}"/><body>\n{body}</body></tmx>'.encode()


ONE_OF_EACH = {
    "xliff1": xliff1(unit()),
    "xliff2": xliff2(f"<segment>{PAIR}</segment>"),
    "sdlxliff": sdlxliff(),
    "mqxliff": mqxliff(),
    "mxliff": mxliff(),
    "tmx": tmx({"en": "Open the valve.", "sk": "Otvorte klapku."}),
}


def document(data, **languages):
    return open_source(Source(Path("job.xlf"), lambda: io.BytesIO(data)), ReadOptions(**languages))


def read(data, **languages):
    return list(document(data, **languages).segments())


def assess(segment, note=NOTE):
    """As much as mtqa could say about a segment."""
    if segment.skip not in (None, "not-translated"):
        return Assessment(segment)
    middle = len(segment.target) // 2
    findings = (Finding("number", "major", "<1> & 2", 0, middle), Finding("tags", "critical", "a tag"))
    suspects = (Suspect(middle, middle + 2, "predication", 0.7), Suspect(None, None, "lexical", 0.6, 0, 1))
    assessment = Assessment(segment, PROBABILITIES, suspects, findings, True, note, model="my model")
    return replace(assessment, probabilities={}) if segment.skip else assessment


def annotate(data, assess=assess, its=False, **languages):
    source, out = document(data, **languages), io.BytesIO()
    source.annotate(out, map(assess, source.segments()), WriteOptions(its=its))
    return out.getvalue()


def clean(data):
    out = io.BytesIO()
    count = document(data).clean(out)
    return out.getvalue(), count


def only_inserts(original, output):
    remaining = iter(output)
    return all(byte in remaining for byte in original)


def check_promise(data, assess=assess, its=False, **languages):
    output = annotate(data, assess, its, **languages)
    assert only_inserts(data, output)
    assert read(output, **languages) == read(data, **languages)
    assert annotate(output, assess, its, **languages) == output
    restored, count = clean(output)
    assert restored == data
    assert bool(count) == (output != data)
    return output
