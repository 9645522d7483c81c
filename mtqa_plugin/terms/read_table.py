"""Glossaries in CSV, TSV and XLSX, and the bare lists of OmegaT and KpopMT.

Rows under a merged term are one entry. In the name of a KpopMT list, `flexi`, `fner` or `slang` gives the
type, and the last two are case-sensitive.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from pathlib import Path

from mtqa_plugin import files
from mtqa_plugin.errors import MtqaError, UnreadTerms
from mtqa_plugin.language.codes import recognise
from mtqa_plugin.tables.columns import Heading
from mtqa_plugin.tables.header import find_table
from mtqa_plugin.tables.rows import Merge, Row, Sheet
from mtqa_plugin.tables.sheets import SUFFIXES, is_workbook, text_sheet, unread_sheet, workbook_sheets
from mtqa_plugin.terms.columns import read_header
from mtqa_plugin.terms.entries import ANY_SOURCE, ANY_TARGET, Entry, Term
from mtqa_plugin.terms.fields import Field, answer, keeps_source, make_term, role_of, status_of, term_type

_BAR = re.compile(r"(?<!\\)\|")
_QUOTED = re.compile(r'"(?:.*"|[^"]*)')
_LIST_GAP = re.compile(r"\t| {4}")
_TERM_FIELDS = {"status", "approved", "forbidden", "preferred", "part_of_speech", "case_sensitive", "exact"}
_TERM_FIELDS |= {"memoq_flags", "synonyms"}
_TITLE_ROWS = 3
_KPOPMT_NAME = re.compile(r"(?:^|[-_.])(flexi|fner|slang)(?:$|[-_.])")


def read_glossary(data: bytes, path: Path, encoding: str | None, remarks: list[str]) -> Iterator[Entry]:
    """What was guessed or passed over is added to `remarks`."""
    if is_workbook(data):
        sheets = workbook_sheets(data, path)
    else:
        text = files.text_of(data, path, encoding, remarks)
        sheets = [_list_sheet(text, path) or text_sheet(text, path)]
    for sheet in sheets:
        if sheet.hidden:
            remark, has_terms = unread_sheet(sheet, path), find_table(sheet, path, read_header)
            remarks.append(UnreadTerms(f"{remark}; show it, or take it out") if has_terms else remark)
    sheets = [sheet for sheet in sheets if sheet.rows and not sheet.hidden]
    tables = [find_table(sheet, path, read_header) for sheet in sheets]
    for sheet, table in zip(sheets, tables, strict=True):
        if table:
            yield from _Glossary(read_header(table.header.cells) or [], table.rows, path).entries(
                sheet.merges
            )
        elif any(tables):  # Beside a real glossary, it may be a read-me.
            remark, advice = unread_sheet(sheet, path), "head its columns with their languages, or hide it"
            remarks.append(UnreadTerms(f"{remark}; {advice}") if sheet.may_hold_translations else remark)
        else:
            yield from _bare_entries(_merged_down(sheet.rows, sheet.merges), path)


def _merged_down(rows: Sequence[Row], merges: Sequence[Merge]) -> Sequence[Row]:
    """Each row with the text of the merged cells that reach into it."""
    if not merges:
        return rows
    lines, filled = [row.line for row in rows], list(rows)
    for column, span in merges:
        first, end = bisect_left(lines, span.start), bisect_left(lines, span.stop)
        if first < end and (text := rows[first].cell(column)):
            for at in range(first + 1, end):
                cells = [*filled[at].cells, *[""] * (column + 1 - len(filled[at].cells))]
                cells[column] = text
                filled[at] = Row(lines[at], cells)
    return filled


def _list_sheet(text: str, path: Path) -> Sheet | None:
    """OmegaT and KpopMT know no quoting, and begin a comment with `#`. None for any other file."""
    if path.suffix.lower() in SUFFIXES:
        return None
    lines = re.split(r"\r\n?|\n", text)
    rows = [
        Row(number, line.split("\t") if "\t" in line else _LIST_GAP.split(line.strip(), maxsplit=1))
        for number, line in enumerate(lines, 1)
        if line.strip() and not line.startswith("#")
    ]
    is_list = sum(len(row.cells) > 1 for row in rows) * 2 > len(rows)
    # Excel's "Unicode text" has tabs too, but quotes its cells.
    quoted = any(_QUOTED.fullmatch(cell) for row in rows for cell in row.cells)
    return Sheet(rows) if is_list and not quoted else None


def _bare_entries(rows: Sequence[Row], path: Path) -> Iterator[Entry]:
    """Source, target, and a comment or a status."""
    pairs = [row for row in rows if row.cell(0).strip() and row.cell(1).strip()]
    is_numbered = sum(row.cells[0].strip().rstrip(".").isdigit() for row in pairs) * 2 >= len(pairs)
    # A list of one column, in which a few terms happen to hold a comma.
    undivided = [row.line for row in rows if len(row.cells) == 1]
    titles = sum(line < pairs[0].line for line in undivided[:_TITLE_ROWS]) if pairs else 0
    is_one_column = len(undivided) - titles > len(pairs)
    # Headings such as "Term" and "Definition", which name no translation.
    if is_numbered or is_one_column or len({role_of(cell) for cell in pairs[0].cells[:2]} - {""}) == 2:
        message = (
            'cannot tell which columns hold the terms; head them with their languages, such as "en" and "sk"'
        )
        raise MtqaError(message, path, rows[0].line)
    kind = term_type(name[1]) if (name := _KPOPMT_NAME.search(path.name.lower())) else ""
    case: tuple[Field, ...] = ()
    if kind:
        case = (("case_sensitive", "no" if kind == "group-lexicon" else "yes"),)
    for row in pairs:
        remark = row.cell(2).strip()
        status = (("status", remark),) if remark and status_of(remark) else ()
        terms = _synonyms(row.cells[0], ANY_SOURCE, case) + _synonyms(row.cells[1], ANY_TARGET, case + status)
        yield Entry(tuple(terms), path, row.line, keeps_source(status), kind, "" if status else remark)


def _split(cell: str) -> list[str]:
    return [part.replace("\\|", "|") for part in _BAR.split(cell)] if "|" in cell else [cell]


def _synonyms(cell: str, language: str, fields: tuple[Field, ...]) -> list[Term]:
    return [make_term(text, language, fields) for text in _split(cell) if text.strip()]


class _Glossary:
    """The rows under one header. A field describes the terms to its left, or the row if it stands first."""

    def __init__(self, columns: list[Heading], rows: Sequence[Row], path: Path):
        self.columns, self.rows, self.path = columns, rows, path
        self.at = {column.role: index for index, column in reversed(list(enumerate(columns)))}
        self.fields: dict[int, list[tuple[int, str]]] = {
            index: [] for index, column in enumerate(columns) if column.role == "term"
        }
        self.keeping = [
            (i, column.role)
            for i, column in enumerate(columns)
            if column.role in ("keep", "translate", "status")
        ]
        self.note, self.type = self.at.get("note"), self.at.get("type")
        for index, column in enumerate(columns):
            if column.role in _TERM_FIELDS:
                for owner in self._owners(index, column):
                    self.fields[owner].append((index, column.role))

    def _owners(self, index: int, column: Heading) -> list[int]:
        if column.language:
            named = [at for at in self.fields if self.columns[at].language == column.language]
            if not named:
                self.fields[index] = []  # Such as "sk forbidden" with no other Slovak column.
                return [index]
            return [max((at for at in named if at < index), default=named[0])]
        before = [at for at in self.fields if at < index]
        if not before:
            return list(self.fields)
        listed = [row for row in self.rows if "|" in row.cell(index)] if column.role == "approved" else []
        # A list of statuses belongs to the column with as many synonyms.
        return [
            max(
                before,
                key=lambda at: (sum(r.cell(at).count("|") == r.cell(index).count("|") for r in listed), at),
            )
        ]

    def entries(self, merges: Sequence[Merge]) -> Iterator[Entry]:
        """An entry for each row, or for the rows that share an id or a merged term."""
        is_long = "language" in self.at and not any(self.columns[at].language for at in self.fields)
        if is_long and "id" not in self.at:
            raise MtqaError('with one term a row, a column "id" must say which belong together', self.path)
        spans = sorted(
            (merge.lines for merge in merges if merge.column in self.fields), key=lambda s: s.start
        )
        concepts: dict[str | int, Entry] = {}
        concept: str | int = ""
        reach = passed = 0
        for row in _merged_down(self.rows, merges):
            while passed < len(spans) and spans[passed].start < row.line:
                reach, passed = max(reach, spans[passed].stop), passed + 1
            if is_long:
                concept = row.cell(self.at["id"]).strip() or concept
            elif row.line >= reach:
                concept = row.line
            entry = self._entry(row)
            if first := concepts.get(concept):
                known = {(term.text, term.language) for term in first.terms}
                more = (term for term in entry.terms if is_long or (term.text, term.language) not in known)
                entry = first._replace(terms=(*first.terms, *more))
            concepts[concept] = entry
        return (entry for entry in concepts.values() if entry.terms)

    def _entry(self, row: Row) -> Entry:
        terms: list[Term] = []
        for at, fields in self.fields.items():
            cell = row.cell(at) if self.columns[at].role == "term" else ""
            language = self._language(row, self.columns[at].language)
            if "memoq_flags" in self.at:
                cell = cell.replace("|", "")  # In memoQ a bar ends the stem, and synonyms have columns.
            filled = [(role, value) for index, role in fields if (value := row.cell(index).strip())]
            terms += _described(cell, language, filled) if filled else _synonyms(cell, language, ())
        keep = bool(self.keeping) and keeps_source((role, row.cell(index)) for index, role in self.keeping)
        kind = row.cell(self.type)
        return Entry(
            tuple(terms), self.path, row.line, keep, kind and term_type(kind), row.cell(self.note).strip()
        )

    def _language(self, row: Row, language: str) -> str:
        """The column's language, unless the row states its own."""
        at = self.at.get(f"{language}_language" if language else "language")
        if at is None:
            return language
        label = row.cell(at).strip()
        code = recognise(label) or language
        if not code:
            raise MtqaError(f'"{label}" is not a language', self.path, row.line)
        return code


def _described(cell: str, language: str, fields: list[Field]) -> list[Term]:
    """A cell's synonyms, each with its share of fields such as `Approved|Not approved`."""
    texts = _split(cell)
    listed: list[Term] = []
    shares = []
    for role, value in fields:
        if role == "synonyms":
            listed += _synonyms(value, language, ())
        elif role == "forbidden" and answer(value.split("|")[0]) is None and role_of(value) != "forbidden":
            # The column lists the forbidden terms themselves.
            listed += _synonyms(re.sub(r"[;,]", "|", value), language, (("status", "forbidden"),))
        else:
            parts = value.split("|")
            shares.append((role, parts if len(parts) > 1 else parts * len(texts)))
    terms = [
        make_term(text, language, tuple((role, parts[i]) for role, parts in shares if i < len(parts)))
        for i, text in enumerate(texts)
        if text.strip()
    ]
    return terms + [term for term in listed if any(map(str.isalnum, term.text))]
