"""The SGML of WMT's test sets. It is not XML: a bare `<` or `&` is text."""

import re
from collections.abc import Iterator
from html import unescape as resolve
from pathlib import Path
from typing import NamedTuple

from mtqa_plugin.errors import MtqaError

_START = re.compile(
    r"\s*(?:<[?!][^<>]*>\s*)*<(?:mteval|srcset|refset|tstset|doc|seg)\b[^<>]*>", re.IGNORECASE
)
_TAG = re.compile(r"<(/?)(srcset|refset|tstset|doc|seg)\b([^<>]*)>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""(?<!\w)(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s/]+))""")
_ENTITY = re.compile(r"(<term\s[^<>]*>)|&(?:#\d+|#[xX][0-9a-fA-F]+|[a-z]+);")


class SgmlSegment(NamedTuple):
    line: int
    name: str  # The document's id and the segment's.
    markup: str
    source_language: str
    target_language: str


def is_sgml(text: str) -> bool:
    return bool(_START.match(text))


def unescape(markup: str) -> str:
    """Resolve the entities of the text, but not those inside a <term> tag."""

    return _ENTITY.sub(lambda match: match[1] or resolve(match[0]), markup)


def read_entries(text: str, path: Path) -> Iterator[SgmlSegment]:
    inherited: dict[str, str] = {}
    opened: re.Match[str] | None = None
    line, counted = 1, 0
    for tag in _TAG.finditer(text):
        is_segment = tag[2].lower() == "seg"
        if opened and not (is_segment and tag[1]):
            break
        if not opened:
            line, counted = line + text.count("\n", counted, tag.start()), tag.start()
            inherited |= {m[1].lower(): m[2] or m[3] or m[4] or "" for m in _ATTRIBUTE.finditer(tag[3])}
        if not is_segment:
            continue
        if opened or tag[3].endswith("/"):
            name = "/".join(filter(None, (inherited.get("docid"), inherited.pop("id", ""))))
            markup = text[opened.end() : tag.start()] if opened else ""
            source, target = (inherited.get(side, "") for side in ("srclang", "trglang"))
            yield SgmlSegment(line, name, markup, "" if source.lower() == "any" else source, target)
            opened = None
        elif tag[1]:
            raise MtqaError("this </seg> closes no segment", path, line)
        else:
            opened = tag
    if opened:
        raise MtqaError("this <seg> is not closed", path, line)
