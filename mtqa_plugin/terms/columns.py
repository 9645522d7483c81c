"""What each column of a glossary holds, going by its heading."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mtqa_plugin.language.codes import normalise, recognise
from mtqa_plugin.terms.entries import ANY_SOURCE, ANY_TARGET
from mtqa_plugin.terms.fields import role_of

TERM_ROLES = ("term", "source", "target")


class Column(NamedTuple):
    role: str  # From fields.toml; empty for a column that is passed over.
    language: str = ""


def read_heading(heading: str) -> Column:
    """`Status`, `sk-SK`, or both in one, as in `Slovak status` and `Term (sk)`."""
    heading = heading.strip()
    if role := role_of(heading):
        return Column(role)
    parts = list(re.finditer(r"[^\W_]+", heading))[:8]
    for part in parts[1:]:
        first, second = (text.strip(" _-:.[]") for text in (heading[: part.start()], heading[part.start() :]))
        for name, label in ((first, second), (second, first)):
            role = role_of(name.strip(" ()"))
            if role and role != "id" and (language := recognise(label.strip(" ()"))):
                return Column("term" if role in TERM_ROLES else role, language)
    language = recognise(heading) if len(parts) < 8 else None
    return Column("term", language) if language else Column("")


def read_header(cells: Sequence[str]) -> list[Column] | None:
    """The columns of a header row, with a language for each column of terms; None for any other row."""
    columns = [read_heading(cell) for cell in cells]
    # "No" and "ID" number the rows in the first column, and are Norwegian and Indonesian further on.
    named = sum(column.role in TERM_ROLES for column in columns)
    for index, cell in enumerate(cells):
        if cell.strip().lower() in ("no", "id") and named and (index and columns[index - 1].role != ""):
            is_code = cell.strip().islower() or named == 1
            if is_code and any(column.language for column in columns):
                columns[index] = Column("term", normalise(cell))
    roles = {column.role for column in columns}
    languages = {column.language for column in columns if column.role == "term"} - {""}
    if len(languages) > 1 or {"language", "term"} <= roles:
        # Beside named languages, "Source" says where a term was found.
        return _name_sides(columns, {}) if languages else columns
    if "target" in roles and ("term" in roles or "source" in roles):
        first = "source" if "term" not in roles else "term"
        return _name_sides(columns, {first: ANY_SOURCE, "target": ANY_TARGET})
    if languages and any(column.role in ("term", "source") and not column.language for column in columns):
        return _name_sides(columns, {"term": ANY_SOURCE, "source": ANY_SOURCE})
    if "source" in roles and roles & {"forbidden", "keep", "translate"}:
        return _name_sides(columns, {"source": ANY_SOURCE})
    if roles & {"term", "target"} and roles & {"status", "forbidden", "keep", "translate", "approved"}:
        # A list in one language: of words not to use, or not to translate.
        side = ANY_SOURCE if roles & {"keep", "translate"} else ANY_TARGET
        is_data = len(cells) > 1 and columns[0].language and columns[1].role == ""
        return None if is_data else _name_sides(columns, {"term": side, "target": ANY_TARGET})
    return None


def _name_sides(columns: list[Column], sides: dict[str, str]) -> list[Column]:
    def named(column: Column) -> Column:
        if column.role in sides:
            return Column("term", column.language or sides[column.role])
        return Column("") if column.role in TERM_ROLES and not column.language else column

    return list(map(named, columns))
