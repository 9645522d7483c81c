"""What the fields of a termbase mean, in each vendor's words."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from mtqa_plugin.tables.columns import RoleOf, letters_of, vocabulary, yes_or_no
from mtqa_plugin.terms.entries import Term

Field = tuple[str, str]  # A role from fields.toml, and the field's value.


@cache
def _vocabulary(table: str) -> RoleOf:
    return vocabulary(tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))[table])


@lru_cache(maxsize=4096)
def role_of(name: str) -> str:
    """What a field or column of this name is for; empty if it is unknown."""
    # Across puts a field's kind before its name.
    return _vocabulary("roles")(re.sub(r"^across_\w+?_picklist_", "", name))


def answer(value: str) -> bool | None:
    """A cell as yes or no. "forbidden" counts as yes."""
    return letters_of(value) == "forbidden" or yes_or_no(value)


def status_of(value: str) -> str | None:
    name = letters_of(value)
    return _vocabulary("statuses")(re.sub(r"(term)?(admnsts)?$", "", name, count=1) or name) or None


def term_type(value: str) -> str:
    return _vocabulary("types")(value) or value.strip()


def keeps_source(fields: Iterable[Field]) -> bool:
    """Whether the fields say that a term stays untranslated."""
    return any(
        (role == "keep" and answer(value))
        or (role == "translate" and answer(value) is False)
        or (role == "status" and status_of(value) == "keep")
        for role, value in fields
    )


def make_term(text: str, language: str, fields: tuple[Field, ...]) -> Term:
    return Term(" ".join(text.split()), language, *_properties(fields))


@lru_cache(maxsize=4096)
def _properties(fields: tuple[Field, ...]) -> tuple[Any, ...]:
    """A term's properties after its text and language. Of two statuses, forbidden wins."""
    statuses: set[str | None] = set()
    part_of_speech, case_sensitive, exact, unknown = "", None, False, ""
    for role, value in fields:
        if role == "status" or (role == "approved" and answer(value) is None):
            for part in filter(letters_of, value.split("|")):
                statuses.add(status_of(part))
                unknown = unknown if status_of(part) else part.strip()
        elif role == "approved":
            statuses.add("allowed" if answer(value) else "forbidden")
        elif role in ("forbidden", "preferred") and answer(value):
            statuses.add(role)
        elif role == "part_of_speech":
            part_of_speech = _vocabulary("parts_of_speech")(value)
        elif role == "case_sensitive":
            case_sensitive = answer(value)
        elif role == "exact":
            exact = bool(answer(value))
        elif role == "memoq_flags":
            flags = set(map(letters_of, re.split(r"[;,\s]+", value)))
            statuses.add("forbidden" if flags & {"nonterm", "forbidden"} else None)
            case_sensitive = True if flags & {"casesense", "casesensitive"} else case_sensitive
    status = next((status for status in ("forbidden", "preferred") if status in statuses), "allowed")
    return status, part_of_speech, case_sensitive, exact, unknown
