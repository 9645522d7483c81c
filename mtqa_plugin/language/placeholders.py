"""Code inside a text that a program fills in or interprets: printf, Qt, braces, ICU and literal markup."""

import re
from typing import Literal, NamedTuple

# "choice" opens an ICU plural or select; "syntax" is the rest of one, which differs between languages.
Style = Literal["printf", "named", "choice", "syntax", "markup"]


class Placeholder(NamedTuple):
    start: int
    end: int
    style: Style


_NAME = r"[$-]?[\w][\w.\[\]-]{0,80}"
_HTML = "a|b|i|u|s|p|em|strong|span|div|br|hr|li|ul|ol|code|sub|sup|small|font|img|h[1-6]|td|tr"
_ATTRIBUTE = r"""\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+)"""
_PLACEHOLDER = re.compile(
    rf"""
      (?P<choice> \{{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,(?:\s*offset:\d+)? )
    | (?P<named>
          \{{\{{\s*{_NAME}(?:\s*[|,:][^{{}}]{{0,80}})?\s*\}}\}}           # {{{{name}}}}
        | [$%]?\{{\s*(?:{_NAME})?(?:[!:][^{{}}\s]{{0,40}})?\s*\}}          # {{0}}, {{name:.2f}}, ${{name}}
        | \{{\s*\w+\s*,\s*(?:number|date|time|duration|spellout|ordinal|-?\d)[^{{}}]{{0,80}}\}}
        | \$\([A-Za-z_]\w*\) | \$[A-Z][A-Z0-9_]+\$ | %[A-Z][A-Z0-9_]{{2,}}%
        | %\([\w.]+\)[-+#0]*\d*(?:\.\d+)?[diouxXeEfFgGcrs]
        | %\#@\w+@ )
    | (?P<escaped> %% )
    | (?P<printf>
          %\d+\$[-+#0']*\d*(?:\.\d+)?(?:hh?|ll?|[Lzq])?[diouxXeEfFgGcsS@]
        | (?<![0-9])%(?:[-+#0]?\d+|[+#])?(?:\.[\d*]+)?(?:hh?|ll?|[zq])?(?:[dsS@]|[iuxXfgc](?![A-Za-z0-9])) )
    | (?P<qt> %L?(?:[1-9](?![0-9])|n(?![^\W\d])) )
    | (?P<markup>
          </[A-Za-z0-9][\w:.-]*\s*>
        | <[A-Za-z0-9][\w:.-]*(?:(?:{_ATTRIBUTE})+\s*/?|\s*/)>
        | <(?i:{_HTML})> )
    | (?P<opener> <[A-Za-z0-9][\w:.-]*> )
    """,
    re.VERBOSE,
)
_SIGN = re.compile(r"[%{$<]")
_BRANCH = re.compile(r"\s*(?:=\d+|[\w-]+)\s*\{")
_CHOICE_END = re.compile(r"\s*\}")
_IN_BRANCH = re.compile(r"[%{$<#}]")
_CLOSER = re.compile(r"</([\w:.-]+)")


def placeholders(text: str) -> list[Placeholder]:
    """The placeholders of `text` in order. The words in the branches of an ICU message are text."""
    found: list[Placeholder] = []
    if not _may_hold_code(text):
        return found
    position = depth = 0
    closed = set(_CLOSER.findall(text)) if "</" in text else ()
    while sign := (_IN_BRANCH if depth else _SIGN).search(text, position):
        start, position = sign.span()
        match = _PLACEHOLDER.match(text, start)
        kind = match.lastgroup if match else None
        if sign[0] == "#":
            found.append(Placeholder(start, position, "syntax"))
        elif sign[0] == "}":
            following = _BRANCH.match(text, position)
            if not following:
                depth -= 1
                following = _CHOICE_END.match(text, position)
            position = following.end() if following else position
            found.append(Placeholder(start, position, "syntax"))
        elif match:
            position = match.end()
            if kind == "choice" and (branch := _BRANCH.match(text, position)):
                depth += 1
                found.append(Placeholder(start, position, "choice"))
                found.append(Placeholder(position, branch.end(), "syntax"))
                position = branch.end()
            elif kind == "printf":
                found.append(Placeholder(start, position, "printf"))
            elif kind in ("named", "qt"):
                found.append(Placeholder(start, position, "named"))
            # Without its closing tag, "<none>" is a word in angle brackets.
            elif kind == "markup" or (kind == "opener" and match[0][1:-1] in closed):
                found.append(Placeholder(start, position, "markup"))
    return found


def placeholder_spans(text: str) -> list[tuple[int, int]]:
    """Where the placeholders are: sorted spans that do not overlap."""
    return [(start, end) for start, end, _ in placeholders(text)] if _may_hold_code(text) else []


def _may_hold_code(text: str) -> bool:
    """A quick first test, several times as fast as a regular expression."""
    return "%" in text or "{" in text or "$" in text or "<" in text


def blank(text: str, spans: list[tuple[int, int]]) -> str:
    """`text` with spaces over `spans`, so that offsets stay as they were."""
    if not spans:
        return text
    pieces, position = [], 0
    for start, end in sorted(spans):
        if end > position:
            start = max(start, position)
            pieces += [text[position:start], " " * (end - start)]
            position = end
    return "".join(pieces) + text[position:]
