"""Reading a checklist: a CSV, TSV or XLSX table with a rule in each row."""

import math
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

import regex
from regex import Pattern

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.language.codes import recognise
from mtqa_plugin.limits import listing, truncated
from mtqa_plugin.segment import SEVERITIES, Severity
from mtqa_plugin.tables.columns import letters_of, read_heading, vocabulary, yes_or_no
from mtqa_plugin.tables.header import Table
from mtqa_plugin.tables.rows import Row
from mtqa_plugin.tables.sheets import read_tables

_role_of = vocabulary(
    {
        "source": ("source", "source pattern", "source regex", "source text", "src", "zdroj"),
        "target": (
            "target",
            "target pattern",
            "target regex",
            "target text",
            "tgt",
            "translation",
            "preklad",
        ),
        "message": ("message", "description", "správa", "popis"),
        "severity": ("severity", "level", "závažnosť"),
        "must": (
            *("must", "must match", "target must", "target must match", "should match", "match"),
            *("target match", "required", "expect", "expected", "mode", "condition"),
        ),
        "must not": ("must not", "must not match", "target must not match", "forbidden"),
        "ignore case": ("ignore case", "case insensitive"),
        "match case": ("match case", "case sensitive"),
        "language": ("language", "lang", "target language", "target lang", "jazyk"),
    }
)
_demand_of = vocabulary(
    {
        "must": ("must", "must match", "match", "required", "require", "present", "musí"),
        "must not": (
            *("must not", "must not match", "mustn't", "not", "not match", "no match"),
            *("forbidden", "forbid", "absent", "nesmie"),
        ),
    }
)
_SEVERITY_NAMES: dict[str, Severity] = {name: name for name in SEVERITIES}
_SEVERITY_NAMES |= {"warning": "minor", "error": "major"}
# The compiler writes a counted repeat out in full, so that nested ones could fill the memory.
_COUNTED = re.compile(r"([)}]?)\{(\d{1,12})[,}]")
_MOST_REPEATS = 200_000


class Item(NamedTuple):
    path: Path
    line: int
    source: Pattern | None
    target: Pattern | None
    is_required: bool  # Whether the fault is that the target does not match.
    message: str
    severity: Severity | None
    language: str


class ChecklistFile(NamedTuple):
    items: list[Item]
    summary: str


def read_checklist(path: Path, encoding: str | None = None) -> ChecklistFile:
    """The rules of every visible sheet."""
    if path.suffix.lower() == ".xbckl":
        raise MtqaError("Xbench's checklists are not read; put the rules in a CSV or XLSX table", path)
    sheets = [_Sheet(table) for table in read_tables(path, _is_header, encoding)]
    if not sheets:
        raise MtqaError("found no header row with the columns source, target and message", path)
    items = [sheet.item(row) for sheet in sheets for row in sheet.rows]
    required = sum(item.is_required for item in items)
    summary = f"Checklist {path}: {len(items) - required:,} to avoid, {required:,} that must match"
    others = [f'"{name}"' for sheet in sheets for name in sheet.passed_over]
    return ChecklistFile(items, summary + (f"; passed over {listing(others)}" if others else ""))


def _roles(cells: Sequence[str]) -> list[str]:
    return [read_heading(cell, _role_of).role for cell in cells]


def _is_header(cells: Sequence[str]) -> bool:
    return len({"source", "target", "message"}.intersection(_roles(cells))) > 1


class _Sheet:
    def __init__(self, table: Table) -> None:
        self._table, names, roles = table, table.header.cells, _roles(table.header.cells)
        self._columns = {role: at for at, role in enumerate(roles) if role}
        for role in self._columns:
            if roles.count(role) > 1:
                self._refuse(table.header, f'two columns mean "{role}"')
        self.passed_over = [
            name.strip() for name, role in zip(names, roles, strict=True) if name and not role
        ]
        # Where even the header is padded, spaces around a pattern are layout.
        self._is_padded = all(name != name.strip() for name in names[1:-1] or names[:1])
        self.rows = [row for row in table.rows if self._holds_rule(row)]

    def item(self, row: Row) -> Item:
        if "".join(row.cells[len(self._table.header.cells) :]).strip():
            self._refuse(row, "this row has more cells than the header; put a cell with a comma in quotes")
        ignores_case = self._answer(row, "ignore case") or self._answer(row, "match case") is False
        source, target = (self._pattern(row, side, ignores_case) for side in ("source", "target"))
        return Item(
            self._table.path,
            row.line,
            source,
            target,
            bool(target) and self._is_required(row),
            " ".join(self._cell(row, "message").split()),
            self._severity(row),
            self._language(row),
        )

    def _cell(self, row: Row, role: str) -> str:
        return row.cell(self._columns.get(role))

    def _holds_rule(self, row: Row) -> bool:
        """A row with a message alone is a heading."""
        return bool(self._written(row, "source") or self._written(row, "target"))

    def _written(self, row: Row, side: str) -> str:
        text = unicodedata.normalize("NFC", self._cell(row, side)).strip("\r\n")
        return text.strip() if self._is_padded or text == " " else text

    def _pattern(self, row: Row, side: str, ignores_case: bool) -> Pattern | None:
        if not (text := self._written(row, side)):
            return None
        fault = f'the {side} pattern "{truncated(text, 60)}"'
        counts = _COUNTED.findall(text)
        of_groups = math.prod(max(int(count), 1) for group, count in counts if group)
        if of_groups * max([1, *(int(count) for group, count in counts if not group)]) > _MOST_REPEATS:
            self._refuse(row, f"{fault} has more than {_MOST_REPEATS:,} repeats")
        try:
            return regex.compile(text, regex.IGNORECASE if ignores_case else 0)
        except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
            self._refuse(row, f"{fault} is no regular expression: {error}")

    def _answer(self, row: Row, role: str, choices: str = "yes or no") -> bool | None:
        if (text := self._cell(row, role).strip()) and yes_or_no(text) is None:
            self._refuse(
                row, f'"{text}" in column "{self._cell(self._table.header, role)}" must be {choices}'
            )
        return yes_or_no(text)

    def _is_required(self, row: Row) -> bool:
        if demand := _demand_of(self._cell(row, "must")):
            return demand == "must"
        return (
            bool(self._answer(row, "must", '"must" or "must not"')) or self._answer(row, "must not") is False
        )

    def _severity(self, row: Row) -> Severity | None:
        if (name := letters_of(self._cell(row, "severity"))) and name not in _SEVERITY_NAMES:
            self._refuse(row, f'the severity "{name}" must be minor, major or critical')
        return _SEVERITY_NAMES.get(name)

    def _language(self, row: Row) -> str:
        if (label := self._cell(row, "language").strip()) and not recognise(label):
            self._refuse(row, f'"{label}" is not a language')
        return recognise(label) or ""

    def _refuse(self, row: Row, message: str) -> NoReturn:
        raise MtqaError(message, self._table.path, row.line)
