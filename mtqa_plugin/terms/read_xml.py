"""TBX of every version and MultiTerm XML, which all nest concept, language and term."""

import re
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any

from lxml import etree

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.language.codes import normalise, recognise
from mtqa_plugin.terms.entries import Entry, Term
from mtqa_plugin.terms.fields import Field, keeps_source, make_term, role_of, term_type

_ROOTS = {"martif", "tbx", "mtf"}
_ENTRIES = ("{*}termEntry", "{*}conceptEntry", "{*}conceptGrp", "{*}entry")
_LANGUAGES = {"langSet", "langSec", "languageGrp", "langGroup"}
_TERMS = {"tig", "ntig", "termSec", "termGrp", "termGroup"}
_WRAPPERS = {"termGrp", "descripGrp", "termNoteGrp", "adminGrp"}
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_OWN_NOTE = re.compile(r"mtqa: (\w+)=(.*)")  # What `export` writes where TBX-Basic has no field.
_OLD_CODES = {"SH-HR": "hr", "NO-NY": "nn"}  # MultiTerm's, which today's standard reads otherwise.
_WEBLATE_BAN = ("status", "forbidden")


def read_xml(data: bytes, path: Path) -> Iterator[Entry]:
    # Entities stay unresolved, so that nothing outside the file is ever read.
    events = etree.iterparse(
        BytesIO(data), tag=_ENTRIES, resolve_entities=False, remove_comments=True, remove_pis=True
    )
    try:
        for _, element in events:
            entry = _entry(element, path)
            if entry.terms:
                yield entry
            element.clear()
    except etree.XMLSyntaxError as error:
        cause = " ".join(error.msg.partition(", line ")[0].split())
        raise MtqaError(f"not well-formed XML: {cause}", path, error.lineno) from error
    root = _name(events.root.tag)
    if root.lower() not in _ROOTS:
        raise MtqaError(f"this is <{root}>, not a termbase in TBX or MultiTerm XML", path)


def _entry(element: Any, path: Path) -> Entry:
    fields: list[Field] = []
    sections = []
    for child in element[:]:  # lxml makes a list of children far sooner than an iterator.
        if _name(child.tag) in _LANGUAGES:
            sections.append(child)
        else:
            _collect(child, fields)
    if flags := element.get("weblate-flags"):
        fields += [
            (role, "yes") for flag, role in (("forbidden",) * 2, ("read-only", "keep")) if flag in flags
        ]
    notes: list[str] = []
    shared = _without_notes(fields, notes) if fields else []
    terms: list[Term] = []
    for section in sections:
        language = _language(section, path)
        found = _terms(section, path, notes)
        if len(found) == 1 and _WEBLATE_BAN in found[0][1] and not terms and len(sections) == 2:
            # Weblate marks the source term to ban the translation beside it.
            found[0][1].remove(_WEBLATE_BAN)
            terms.append(make_term(found[0][0], language, tuple(found[0][1])))
            shared.append(_WEBLATE_BAN)
            continue
        for text, own in found:
            terms.append(make_term(text, language, (*shared, *own)))
            fields += own
    if not fields:
        return Entry(tuple(terms), path, element.sourceline, note=notes[0] if notes else "")
    kind = next((term_type(value) for role, value in fields if role == "type"), "")
    return Entry(
        tuple(terms), path, element.sourceline, keeps_source(fields), kind, notes[0] if notes else ""
    )


def _terms(section: Any, path: Path, notes: list[str]) -> list[tuple[str, list[Field]]]:
    """A language's terms, each with its own fields and those of the language."""
    shared: list[Field] = []
    found = []
    for child in section[:]:
        if _name(child.tag) not in _TERMS:
            _collect(child, shared)
            continue
        own: list[Field] = []
        text = ""
        for part in child[:]:
            text = _collect(part, own) or text
        if text:
            if "\0" in text:
                raise MtqaError(
                    "a term uses an XML entity, which is not loaded; write it out", path, child.sourceline
                )
            found.append((text, own))
    for _, own in found:
        if own or shared:
            own[:] = _without_notes(shared + own, notes)
    return found


def _without_notes(fields: list[Field], notes: list[str]) -> list[Field]:
    """The other fields. The notes are added to `notes`."""
    notes += [value for role, value in fields if role == "note"]
    return [field for field in fields if field[0] != "note"]


def _collect(element: Any, fields: list[Field]) -> str:
    """Add the element's meaning to `fields`, and return the term if it is or holds one."""
    name = _name(element.tag)
    if name == "term":
        return _text(element)
    if name in _WRAPPERS:
        return "".join([_collect(child, fields) for child in element[:]])
    if name == "note" and (own := _OWN_NOTE.fullmatch(element.text or "")):
        fields.append((role_of(own[1]), own[2]))
    elif name and (role := role_of(element.get("type") or name)):
        fields.append((role, _text(element).replace("\0", "")))
    return ""


def _text(element: Any) -> str:
    """The text with that of inline elements; a NUL stands for an entity."""
    if not len(element):
        return (element.text or "").strip()
    unresolved = "\0" if next(element.iter(etree.Entity), None) is not None else ""
    return "".join(element.itertext()).strip() + unresolved


def _language(section: Any, path: Path) -> str:
    if code := section.get(_XML_LANG) or section.get("lang"):
        return _standard(code)
    label = section.find("{*}language")
    if label is None:
        raise MtqaError("these terms have no language: xml:lang is missing", path, section.sourceline)
    code, name = label.get("lang", ""), label.get("type", "")
    if code.upper().startswith(
        ("SH", "NO")
    ):  # Each stands for several languages, which the name tells apart.
        return recognise(name) or _OLD_CODES.get(code.upper()) or recognise(code) or code
    return recognise(code) or recognise(name) or code


@lru_cache(maxsize=1024)
def _standard(code: str) -> str:
    return _OLD_CODES.get(code.upper()) or normalise(code)


@lru_cache(maxsize=1024)
def _name(tag: object) -> str:
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""
