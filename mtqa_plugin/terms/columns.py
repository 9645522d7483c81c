"""What each column of a glossary holds, going by its heading."""

from collections.abc import Sequence

from mtqa_plugin.language.codes import normalise
from mtqa_plugin.tables.columns import Heading, is_numbering, read_heading
from mtqa_plugin.terms.entries import ANY_SOURCE, ANY_TARGET
from mtqa_plugin.terms.fields import role_of

TERM_ROLES = ("term", "source", "target")


def _read_heading(text: str) -> Heading:
    """The roles are those of fields.toml. A column with a language and no other role holds terms."""
    role, language = read_heading(text, role_of)
    return Heading("term" if language and role in ("", *TERM_ROLES) else role, language)


def read_header(cells: Sequence[str]) -> list[Heading] | None:
    """The columns of a header row, with a language for each column of terms; None for any other row."""
    columns = [_read_heading(cell) for cell in cells]
    # "No" and "ID" number the rows in the first column, and are Norwegian and Indonesian further on.
    named = sum(column.role in TERM_ROLES for column in columns)
    for index, cell in enumerate(cells):
        if is_numbering(cell) and named and (index and columns[index - 1].role != ""):
            is_code = cell.strip().islower() or named == 1
            if is_code and any(column.language for column in columns):
                columns[index] = Heading("term", normalise(cell))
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


def _name_sides(columns: list[Heading], sides: dict[str, str]) -> list[Heading]:
    def named(column: Heading) -> Heading:
        if column.role in sides:
            return Heading("term", column.language or sides[column.role])
        return Heading("") if column.role in TERM_ROLES and not column.language else column

    return list(map(named, columns))
