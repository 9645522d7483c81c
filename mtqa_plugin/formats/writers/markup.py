"""New XLIFF 1.2, XLIFF 2.1 and TMX files, with a unit for each segment."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import groupby
from typing import BinaryIO

from mtqa_plugin.formats.properties import RESOURCE_NAME, properties_of
from mtqa_plugin.formats.writers import inline
from mtqa_plugin.formats.writers.inline import text_xliff2, text_xml
from mtqa_plugin.formats.writers.plain import write_lines
from mtqa_plugin.formats.writers.survey import CONTROLS, Survey, values_of
from mtqa_plugin.formats.xml.splicer import quoted
from mtqa_plugin.segment import Segment

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
_STATES_1 = {
    "new": "new",
    "draft": "needs-review-translation",
    "translated": "translated",
    "confirmed": "final",
}
_STATES_2 = {"new": "initial", "draft": "initial", "translated": "translated", "confirmed": "final"}
_QUALIFIERS = {"machine": "mt-suggestion", "memory": "leveraged-tm"}
_CONTEXT_TYPES = {"database", "element", "elementtitle", "linenumber", "numparams", "paramnotes", "record"}
_CONTEXT_TYPES |= {"recordtitle", "sourcefile"}
_TMX_ATTRIBUTES = ("creationdate", "creationid", "changedate", "changeid", "lastusagedate", "usagecount")
_METADATA = 'xmlns:mda="urn:oasis:names:tc:xliff:metadata:2.0"'
_NOT_IN_NAME_TOKEN = re.compile(r"[^A-Za-z0-9._:-]+")


def _attributes(**values: str | None) -> str:
    return "".join([_attribute(name, value) for name, value in values.items() if value])


@lru_cache(maxsize=256)
def _attribute(name: str, value: str) -> str:
    return f" {name.rstrip('_').replace('_', '-')}={quoted(CONTROLS.sub('', value))}"


def _pair(segment: Segment, survey: Survey) -> tuple[str, str]:
    return segment.source_language or survey.pairs[0][0], segment.target_language or survey.pairs[0][1]


def _properties(segment: Segment, *as_attributes: str) -> list[tuple[str, str]]:
    """The names and the escaped values of those that are written as elements."""
    carried = ((name, value) for name, value in properties_of(segment) if value is not None)
    return [(name, text_xml(value)) for name, value in carried if name not in as_attributes]


def _custom(name: str) -> str:
    """XLIFF 1.2 and TMX mark the names that they do not define."""
    return name if name.startswith("x-") else f"x-{name}"


def _unit_start(name: str, wanted_id: str, segment: Segment, taken: set[str]) -> str:
    unique = wanted_id or str(len(taken) + 1)
    while unique in taken:
        unique = f"{unique}-{len(taken) + 1}"
    taken.add(unique)
    translate = "no" if segment.skip in ("locked", "do-not-translate") else None
    resource = {"name" if name == "unit" else "resname": values_of(segment).get(RESOURCE_NAME)}
    return f'<{name}{_attributes(id=unique, translate=translate, **resource)} xml:space="preserve">'


def write_xliff1(out: BinaryIO, segments: Iterable[Segment], survey: Survey) -> None:
    write_lines(out, [_DECLARATION, '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'])
    for (part, source, target), group in groupby(segments, lambda s: (s.part, *_pair(s, survey))):
        file = _attributes(original=part or "text", source_language=source, target_language=target)
        taken: set[str] = set()
        write_lines(out, [f'  <file{file} datatype="plaintext">', "    <body>"])
        write_lines(out, ("\n".join(_unit_xliff1(segment, taken)) for segment in group))
        write_lines(out, ["    </body>", "  </file>"])
    write_lines(out, ["</xliff>"])


def _unit_xliff1(segment: Segment, taken: set[str]) -> Iterator[str]:
    source, target = inline.both_sides(segment, inline.tag_xliff1)
    # With a machine's qualifier, "final" would read as approved by nobody.
    qualifier = None if segment.state == "confirmed" else _QUALIFIERS.get(segment.origin)
    state = _attributes(state=_STATES_1.get(segment.state), state_qualifier=qualifier)
    yield f"      {_unit_start('trans-unit', segment.id, segment, taken)}"
    yield f"        <source>{source}</source>"
    if target or state:
        yield f"        <target{state}>{target}</target>"
    if properties := _properties(segment, RESOURCE_NAME):
        yield '        <context-group purpose="information">'
        for name, value in properties:
            kind = name if name in _CONTEXT_TYPES else _custom("_".join(name.split()))
            yield f"          <context{_attributes(context_type=kind)}>{value}</context>"
        yield "        </context-group>"
    for comment in segment.comments:
        yield f"        <note{_attributes(from_=comment.author)}>{text_xml(comment.text)}</note>"
    if segment.raw_mt:
        yield f'        <alt-trans origin="mt"><target>{text_xml(segment.raw_mt)}</target></alt-trans>'
    yield "      </trans-unit>"


def write_xliff2(out: BinaryIO, segments: Iterable[Segment], survey: Survey) -> None:
    languages = _attributes(srcLang=survey.pairs[0][0], trgLang=survey.pairs[0][1])
    root = f'<xliff version="2.1" xmlns="urn:oasis:names:tc:xliff:document:2.0"{languages}>'
    write_lines(out, [_DECLARATION, root])
    for number, (part, group) in enumerate(groupby(segments, lambda segment: segment.part), 1):
        taken: set[str] = set()
        write_lines(out, [f"  <file{_attributes(id=f'f{number}', original=part)}>"])
        write_lines(out, ("\n".join(_unit_xliff2(segment, taken)) for segment in group))
        write_lines(out, ["  </file>"])
    write_lines(out, ["</xliff>"])


def _unit_xliff2(segment: Segment, taken: set[str]) -> Iterator[str]:
    data: dict[str, str] = {}
    source, target = inline.both_sides(segment, partial(inline.tag_xliff2, data), text_xliff2)
    yield f"    {_unit_start('unit', _NOT_IN_NAME_TOKEN.sub('_', segment.id), segment, taken)}"
    if properties := _properties(segment, RESOURCE_NAME):
        metas = "".join(f"<mda:meta{_attributes(type=name)}>{value}</mda:meta>" for name, value in properties)
        yield f"      <mda:metadata {_METADATA}><mda:metaGroup>{metas}</mda:metaGroup></mda:metadata>"
    if segment.comments:
        notes = "".join(f"<note>{text_xml(comment.text)}</note>" for comment in segment.comments)
        yield f"      <notes>{notes}</notes>"
    if data:
        codes = "".join(f'<data id="{name}">{text_xliff2(code)}</data>' for code, name in data.items())
        yield f"      <originalData>{codes}</originalData>"
    state = _STATES_2.get(segment.state) if target or segment.state == "new" else None
    yield f"      <segment{_attributes(state=state)}>"
    yield f"        <source>{source}</source>"
    if target:
        yield f"        <target>{target}</target>"
    yield "      </segment>\n    </unit>"


def write_tmx(out: BinaryIO, segments: Iterable[Segment], survey: Survey) -> None:
    from importlib.metadata import version

    main_source = survey.pairs[0][0]
    header = _attributes(creationtool="mtqa", creationtoolversion=version("mtqa-plugin"), srclang=main_source)
    fixed = 'segtype="sentence" o-tmf="none" adminlang="en" datatype="plaintext"'
    write_lines(out, [_DECLARATION, '<tmx version="1.4">', f"  <header{header} {fixed}/>", "  <body>"])
    write_lines(out, ("\n".join(_unit_tmx(segment, survey)) for segment in segments))
    write_lines(out, ["  </body>", "</tmx>"])


def _unit_tmx(segment: Segment, survey: Survey) -> Iterator[str]:
    languages, carried = _pair(segment, survey), properties_of(segment)
    other_source = languages[0] if languages[0] != survey.pairs[0][0] else None
    history = {name: value for name, value in carried if name in _TMX_ATTRIBUTES} if carried else {}
    yield f"    <tu{_attributes(tuid=segment.id, srclang=other_source, **history)}>"
    for name, value in _properties(segment, *history) if carried else ():
        yield f"      <prop{_attribute('type', _custom(name))}>{value}</prop>"
    for comment in segment.comments:
        yield f"      <note>{text_xml(comment.text)}</note>"
    for language, text in zip(languages, inline.both_sides(segment, inline.tag_tmx), strict=True):
        yield f"      <tuv{_attribute('xml:lang', language)}><seg>{text}</seg></tuv>"
    yield "    </tu>"
