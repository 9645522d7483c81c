"""What a parser finds in a string, whatever its syntax."""

import re
from collections.abc import Callable
from typing import NamedTuple


class Argument(NamedTuple):
    """A place where the program fills in a value."""

    start: int
    end: int
    name: str | int  # An int where the order in the text picks the value, as in `%s`.
    type: str = ""
    optional: bool = False  # A translation may do without it, or bring it in.


class BrokenSyntax(Exception):
    """The program could not use this string. The arguments are where it goes wrong."""

    def __init__(self, start: int, end: int) -> None:
        self.place = start, end


Parser = Callable[[str], list[Argument]]


def tokens(pattern: str, optional: bool = False) -> Parser:
    """The parser of a syntax that has only names: each is the last group that matches."""
    compiled = re.compile(pattern)
    return lambda text: [
        Argument(*found.span(), found[found.lastindex], optional=optional)
        for found in compiled.finditer(text)
        if found.lastindex
    ]
