"""What a termbase holds, whatever file it came from."""

from pathlib import Path
from typing import Literal, NamedTuple

Status = Literal["preferred", "allowed", "forbidden"]

# The languages of a list that names none: its columns serve whatever pair is being checked.
ANY_SOURCE, ANY_TARGET = "source", "target"


class Term(NamedTuple):
    text: str
    language: str
    status: Status = "allowed"
    part_of_speech: str = ""  # noun, properNoun, verb, adjective, adverb, or empty
    case_sensitive: bool | None = None  # None where the termbase does not say.
    exact: bool = False  # The term is not to be inflected.
    unknown_status: str = ""


class Entry(NamedTuple):
    """One concept. Its terms in one language are synonyms."""

    terms: tuple[Term, ...]
    path: Path
    line: int
    keep: bool = False  # The term is not to be translated.
    type: str = ""
    note: str = ""
