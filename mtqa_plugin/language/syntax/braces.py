"""Fields in braces: Python's and .NET's, and the message formats of Java, ICU and Fluent."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal, NamedTuple

from mtqa_plugin.language.plurals import PLURAL_CATEGORIES
from mtqa_plugin.language.syntax.arguments import Argument, BrokenSyntax, Parser

Span = tuple[int, int]
MOST_NESTING = 20
_SPEC = r"(?:[^{}]|\{\w*\})*"


def _fields(field: str, strict: bool) -> Parser:
    """Where `strict`, a brace that is no field must be doubled."""
    pattern = re.compile(r"\{\{|\}\}|" * strict + rf"\{{{field}\}}" + r"|([{}])" * strict)

    def parse(text: str) -> list[Argument]:
        arguments, unnamed = [], count()
        for found in pattern.finditer(text):
            if found.lastindex == 2:
                raise BrokenSyntax(*found.span())
            if found.lastindex:
                arguments.append(Argument(*found.span(), found[1] or str(next(unnamed))))
        return arguments

    return parse


PYTHON = _fields(rf"([\w.\[\]]*)(?:[!:]{_SPEC})?", strict=True)
DOTNET = _fields(r"(\d+) *(?:, *-?\d+ *)?(?::[^{}]*)?", strict=True)
ANY = _fields(
    r"(?: *(?=[^\W\d]))?((?:\w[\w.\[\]-]*)?) *(?:, *-?\d+ *)?(?:(?:![rsa]|(?<! ):)" + _SPEC + ")?",
    strict=False,
)


class Choice(NamedTuple):
    """A plural or a select: the value of `argument` picks one of the branches."""

    argument: Argument
    kind: str  # "plural", "selectordinal" or "select".
    branches: dict[str, "list[Part]"]
    default: str = "other"
    offset: int = 0  # What is taken from the count before it is shown.


Part = Span | Argument | Choice  # A span is text.

_HEAD = re.compile(r"\{\s*([\w.-]+)\s*(?:,\s*(\w+)\s*)?([,}])")
_OFFSET = re.compile(r"\s*offset:\s*(\d{1,9})")
_BRANCH = re.compile(r"\s*(?:(=?[\w.-]+)\s*\{|\})")
_SIGN = re.compile(r"[{}#']")
_QUOTED = re.compile(r"'(?:[^']|'')*+'?")
_TYPES = {"number": "number", "choice": "number", "date": "date", "time": "date"}
_OTHER_TYPES = ("spellout", "ordinal", "duration", "list")


@dataclass(frozen=True)
class MessageFormat:
    """Parses Java's or ICU's message format.

    In Java every lone apostrophe quotes what follows; in ICU only one before a sign of the syntax.
    """

    dialect: Literal["java", "icu"]

    def __call__(self, text: str) -> list[Argument]:
        return list(arguments_in(self.parts(text)))

    def parts(self, text: str) -> list[Part]:
        return self._read(text, 0, 0, "")[0]

    def _read(self, text: str, at: int, depth: int, counted: str) -> tuple[list[Part], int]:
        """Up to the end of the branch that begins at `at`. `counted` is the argument that `#` shows."""
        parts: list[Part] = []
        opening, start = at - 1, at
        while sign := _SIGN.search(text, at):
            here, at = sign.span()
            if sign[0] == "'":
                at = self._after_apostrophe(text, here, counted)
            elif sign[0] == "}" and depth:
                return [*parts, (start, here)], at
            elif sign[0] == "{" or (sign[0] == "#" and counted):
                part, at = (
                    (Argument(here, at, counted), at)
                    if sign[0] == "#"
                    else self._field(text, here, depth, counted)
                )
                parts += [(start, here), part]
                start = at
        if depth:
            raise BrokenSyntax(opening, opening + 1)
        return [*parts, (start, len(text))], len(text)

    def _after_apostrophe(self, text: str, at: int, counted: str) -> int:
        following = text[at + 1 : at + 2]
        if following == "'":
            return at + 2
        quotes = self.dialect == "java" or following in ("{", "}") or (following == "#" and counted)
        return quoted.end() if quotes and (quoted := _QUOTED.match(text, at)) else at + 1

    def _field(self, text: str, start: int, depth: int, counted: str) -> tuple[Part, int]:
        head = _HEAD.match(text, start)
        if not head or depth > MOST_NESTING:
            raise BrokenSyntax(start, start + 1)
        name, kind, at = head[1], head[2], head.end()
        if kind in ("plural", "selectordinal", "select") and head[3] == ",":
            return self._choice(text, head, depth, counted)
        if (kind or head[3] == ",") and kind not in (*_TYPES, *_OTHER_TYPES):
            raise BrokenSyntax(*head.span())
        style: list[Part] = []
        if head[3] == ",":
            style, at = self._read(text, at, depth + 1, "")
        argument = Argument(start, at, name, _TYPES.get(kind, "") if self.dialect == "java" else "")
        # The branches of Java's `choice` are read as one text.
        return (Choice(argument, "select", {"other": style}) if kind == "choice" else argument), at

    def _choice(self, text: str, head: re.Match[str], depth: int, counted: str) -> tuple[Choice, int]:
        name, kind = head[1], head[2]
        offset = _OFFSET.match(text, head.end())
        at = (offset or head).end()
        branches: dict[str, list[Part]] = {}
        while (branch := _BRANCH.match(text, at)) and (key := branch[1]):
            if key in branches or not (
                kind == "select" or key in PLURAL_CATEGORIES or re.fullmatch(r"=\d{1,9}", key)
            ):
                raise BrokenSyntax(*branch.span(1))
            branches[key], at = self._read(
                text, branch.end(), depth + 1, counted if kind == "select" else name
            )
        if not branch or "other" not in branches:
            raise BrokenSyntax(*head.span())
        argument = Argument(*head.span(), name, optional=True)
        return Choice(argument, kind, branches, offset=int(offset[1]) if offset else 0), branch.end()


_SELECTOR = re.compile(r"\{[^{}]*?(?P<name>[$-]?[A-Za-z][\w.-]*)(?:[,(][^{}]*|\))?\s*->")
_PLACEABLE = re.compile(
    r"""\{\s*(?:"[^"]*"|[\d.]+|(?:[A-Z]+\(\s*)?(?P<name>[$-]?[A-Za-z][\w.-]*)(?:[,(][^{}]*|\))?)\s*\}"""
)
_FLUENT_SIGN = re.compile(r"[{}]|(?P<default>\*)?\[\s*(?P<key>[\w.-]+)\s*\]")


class Fluent:
    """Parses Fluent. The official parser needs a select's line breaks, which XLIFF and tables often lose."""

    def __call__(self, text: str) -> list[Argument]:
        return list(arguments_in(self.parts(text)))

    def parts(self, text: str) -> list[Part]:
        current: list[Part] = []
        around: list[tuple[list[Part], Choice]] = []
        start = at = 0
        while sign := _FLUENT_SIGN.search(text, at):
            at = sign.end()
            if sign["key"] and not around:
                continue
            current.append((start, sign.start()))
            if sign["key"]:
                outer, choice = around.pop()
                current = choice.branches[sign["key"]] = []
                around.append((outer, choice._replace(default=sign["key"]) if sign["default"] else choice))
            elif sign[0] == "}" and around and around[-1][1].default:
                current, choice = around.pop()
                current.append(choice)
            elif found := _PLACEABLE.match(text, sign.start()):
                at, name = found.end(), found["name"] or ""
                # Terms and other messages are the translator's to use or not.
                current.append(Argument(*found.span(), name, optional=not name.startswith("$")))
            elif len(around) < MOST_NESTING and (found := _SELECTOR.match(text, sign.start())):
                selector = Argument(*found.span(), found["name"], optional=True)
                around.append((current, Choice(selector, "select", {}, "")))
                at, current = found.end(), []
            else:
                raise BrokenSyntax(*sign.span())
            start = at
        if around:
            raise BrokenSyntax(*around[-1][1].argument[:2])
        return [*current, (start, len(text))]


JAVA, ICU, FLUENT = MessageFormat("java"), MessageFormat("icu"), Fluent()


def walk(parts: Sequence[Part]) -> Iterator[Part]:
    """The parts, and those in all branches."""
    for part in parts:
        yield part
        for branch in part.branches.values() if isinstance(part, Choice) else ():
            yield from walk(branch)


def arguments_in(parts: Sequence[Part]) -> Iterator[Argument]:
    for part in walk(parts):
        if isinstance(part, Argument | Choice):
            yield part.argument if isinstance(part, Choice) else part


def texts_in(parts: Sequence[Part]) -> list[Span]:
    """The stretches of plain text, in all branches."""
    return [part for part in walk(parts) if not isinstance(part, Argument | Choice)]


def choices_in(parts: Sequence[Part]) -> list[Choice]:
    return [part for part in walk(parts) if isinstance(part, Choice)]


def shown(parts: Sequence[Part], key: str) -> Iterator[Span]:
    """What a reader gets when each choice takes the branch `key`, or else its default."""
    for part in parts:
        if isinstance(part, Choice):
            yield from shown(part.branches.get(key, part.branches[part.default]), key)
        else:
            yield part[0], part[1]
