"""Writing a termbase as TBX v3 or as a table. Both read back as the same terms."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from lxml import etree

from mtqa_plugin import guard
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.tables import sheets
from mtqa_plugin.terms.entries import ANY_SOURCE, ANY_TARGET, Entry, Term

_NAMESPACE = "urn:iso:std:iso:30042:ed-2"
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ISO_STATUSES = {"preferred": "preferredTerm-admn-sts", "forbidden": "deprecatedTerm-admn-sts"}
_YES_NO = {True: "yes", False: "no", None: ""}
_TERM_COLUMNS: dict[str, Callable[[Term], str]] = {
    "status": lambda term: term.unknown_status or (term.status if term.status != "allowed" else ""),
    "part of speech": lambda term: term.part_of_speech,
    "case sensitive": lambda term: _YES_NO[term.case_sensitive],
    "exact match": lambda term: "yes" if term.exact else "",
}
_ENTRY_COLUMNS: dict[str, Callable[[Entry], str]] = {
    "do not translate": lambda entry: "yes" if entry.keep else "",
    "type": lambda entry: entry.type,
    "note": lambda entry: entry.note,
}


def write_termbase(entries: Sequence[Entry], path: Path) -> None:
    """Write the format that the extension names."""
    if path.suffix.lower() in sheets.SUFFIXES:
        with guard.write_output(path) as out:
            sheets.dump_rows(out, path.suffix, table_rows(entries))
    elif path.suffix.lower() == ".tbx":
        if {ANY_SOURCE, ANY_TARGET} & set(languages_in(entries)):
            raise MtqaError("TBX needs the list's languages: give --source-lang and --target-lang", path)
        with guard.write_output(path) as out:
            _write_tbx(entries, out)
    else:
        raise MtqaError(f"a termbase's name must end in one of .tbx, {', '.join(sheets.SUFFIXES)}", path)


def languages_in(entries: Sequence[Entry]) -> list[str]:
    return list(dict.fromkeys(term.language for entry in entries for term in entry.terms))


def table_rows(entries: Sequence[Entry]) -> Iterator[list[str]]:
    """A header, then an entry a row, with bars between synonyms. Columns that would be empty are left out."""
    terms = [term for entry in entries for term in entry.terms]
    used = {(t.language, name) for t in terms for name, value in _TERM_COLUMNS.items() if value(t)}
    columns = {
        language: [name for name in _TERM_COLUMNS if (language, name) in used]
        for language in languages_in(entries)
    }
    if len(columns) == 1:  # A status column is what marks a list in one language as a termbase.
        columns = {language: list(dict.fromkeys(["status", *names])) for language, names in columns.items()}
    last = [name for name, value in _ENTRY_COLUMNS.items() if any(map(value, entries))]
    yield [heading for language, names in columns.items() for heading in (language, *names)] + last
    for entry in entries:
        row = []
        for language, names in columns.items():
            synonyms = [term for term in entry.terms if term.language == language]
            row.append("|".join(term.text.replace("|", "\\|") for term in synonyms))
            for name in names:
                values = [_TERM_COLUMNS[name](term) for term in synonyms]
                filler = "allowed" if name == "status" else ""
                row.append("|".join(value or filler for value in values) if any(values) else "")
        yield row + [_ENTRY_COLUMNS[name](entry) for name in last]


def _write_tbx(entries: Sequence[Entry], out: BinaryIO) -> None:
    attributes = {"type": "TBX-Basic", "style": "dca", _XML_LANG: entries[0].terms[0].language}
    root = etree.Element(f"{{{_NAMESPACE}}}tbx", attributes, nsmap={None: _NAMESPACE})  # type: ignore[dict-item]
    _add(_add(_add(_add(root, "tbxHeader"), "fileDesc"), "sourceDesc"), "p", "Converted by mtqa")
    body = _add(_add(root, "text"), "body")
    for number, entry in enumerate(entries, 1):
        concept = _add(body, "conceptEntry", id=f"c{number}")
        if entry.note:
            _add(concept, "note", entry.note)
        _add_own_notes(concept, doNotTranslate="yes" if entry.keep else "", type=entry.type)
        for language in languages_in([entry]):
            section = _add(concept, "langSec", **{_XML_LANG: language})
            for term in entry.terms:
                if term.language == language:
                    _add_term(_add(section, "termSec"), term)
    etree.ElementTree(root).write(out, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _add_term(section: etree._Element, term: Term) -> None:
    _add(section, "term", term.text)
    if term.status in _ISO_STATUSES:
        _add(section, "termNote", _ISO_STATUSES[term.status], type="administrativeStatus")
    is_name = term.part_of_speech == "properNoun"
    if term.part_of_speech and not is_name:
        _add(section, "termNote", term.part_of_speech, type="partOfSpeech")
    _add_own_notes(
        section,
        partOfSpeech="properNoun" if is_name else "",
        status=term.unknown_status,
        caseSensitive=_YES_NO[term.case_sensitive],
        exactMatch="yes" if term.exact else "",
    )


def _add_own_notes(parent: etree._Element, **fields: str) -> None:
    """What TBX-Basic has no field for goes into notes, which keeps the file valid for other tools."""
    for name, value in fields.items():
        if value:
            _add(parent, "note", f"mtqa: {name}={value}")


def _add(parent: etree._Element, name: str, text: str = "", /, **attributes: str) -> etree._Element:
    element = etree.SubElement(parent, f"{{{_NAMESPACE}}}{name}", attributes)
    element.text = _NOT_XML.sub("", text) or None
    return element
