"""Opening termbase files of any kind."""

import re
from collections.abc import Collection, Iterator
from os import PathLike
from pathlib import Path

from mtqa_plugin import files
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.tables.columns import letters_of
from mtqa_plugin.terms.bulk import bulk
from mtqa_plugin.terms.entries import Entry
from mtqa_plugin.terms.termbase import Termbase

_LARGEST_FILE = 1 << 30
_XML_START = re.compile(rb"[\xef\xbb\xbf\xff\xfe\s]*<(?:\?xml|!|[\w:]+[\s>][^\t,;]*<)")
_XML_SUFFIXES = (".tbx", ".tbxm", ".xml")


def load_termbase(
    *paths: str | PathLike[str], forbidden_statuses: Collection[str] = (), encoding: str | None = None
) -> Termbase:
    """Read and combine termbases. `forbidden_statuses` are a termbase's own words for "do not use".

    `encoding` is that of tables that are not in Unicode; without it, it is guessed.
    """
    entries: list[Entry] = []
    remarks: list[str] = []
    with bulk():
        for path in dict.fromkeys(map(Path, paths)):
            found = list(_read(path, encoding, remarks))
            if not found:
                raise MtqaError("found no terms in this file", path)
            entries += found
    if forbidden_statuses:
        statuses = set(map(letters_of, forbidden_statuses))
        entries = [_forbid(entry, statuses) for entry in entries]
    return Termbase(entries, [type(remark)(f"{remark}.") for remark in remarks])


def _read(path: Path, encoding: str | None, remarks: list[str]) -> Iterator[Entry]:
    if path.is_file() and path.stat().st_size > _LARGEST_FILE:
        raise MtqaError("a termbase may have up to 1 GB; export only the languages that you need", path)
    data = files.read_bytes(path)
    if path.suffix.lower() == ".sdltb" or data[4:19] in (b"Standard Jet DB", b"Standard ACE DB"):
        raise MtqaError(
            "this is MultiTerm's own database; open it in MultiTerm, export it with the "
            '"Default export definition" under Termbase Management, and give mtqa the XML file',
            path,
        )
    if path.suffix.lower() in _XML_SUFFIXES or _XML_START.match(data[:1000].replace(b"\0", b"")):
        from mtqa_plugin.terms.read_xml import read_xml

        return read_xml(data, path)
    from mtqa_plugin.terms.read_table import read_glossary

    return read_glossary(data, path, encoding, remarks)


def _forbid(entry: Entry, statuses: set[str]) -> Entry:
    terms = (
        term._replace(status="forbidden", unknown_status="")
        if letters_of(term.unknown_status) in statuses
        else term
        for term in entry.terms
    )
    return entry._replace(terms=tuple(terms))
