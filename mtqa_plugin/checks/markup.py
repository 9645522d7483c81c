"""Markdown, reStructuredText roles and character entities, which must survive translation."""

import re
from collections.abc import Iterator
from html import unescape
from html.entities import html5

from mtqa_plugin.checks.base import NOWHERE, Check, Context
from mtqa_plugin.limits import truncated
from mtqa_plugin.segment import Finding, Segment, Severity

_ADDRESS = r"(?:[^\s()]|\([^\s()]*\))*+"
_MARKDOWN_LINK = re.compile(
    rf"""!?\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]\((?=[^\s()]*[/#.:%{{$]){_ADDRESS}(?:\s+["'][^()]*)?\)"""
)
_REFERENCE_LINK = re.compile(r"(?<![A-Za-z0-9\]])\[[^\W\d][^\[\]]*+\]\[([\w-]+)\]")
_BOLD = re.compile(r"(?<!\*)\*\*(?![\s*])[^*\n]+(?<!\s)\*\*(?!\*)")
_CODE_SPAN = re.compile(r"(?<![`:])`[^`'\n]+`(?![`_])")
_SPACED_ESCAPE = re.compile(r"\\ [nt]")
_LITERAL = re.compile(r"``[^`]+``")
_AUTOLINK = re.compile(r"<([a-z]+://[^\s<>]+)>")
_ROLE = re.compile(r"(?<![A-Za-z0-9`]):([a-z][\w:+.-]{0,40}):`(?=\S)(?:[^`<]*<([^`<>]+)>|([^`]+))(?<=\S)`")
_RST_LINK = re.compile(r"`[^`<]+<([^`<>\s]+)>`_")
# What these roles enclose is shown to the reader. The others name something that must be found.
_TEXT_ROLES = (
    "abbr",
    "dfn",
    "emphasis",
    "guilabel",
    "kbd",
    "menuselection",
    "samp",
    "strong",
    "sub",
    "sup",
    "term",
    "file",
)
_ENTITY = re.compile(r"&(?:amp;)?(#\d+|#[xX][0-9a-fA-F]+|[A-Za-z][\w.-]+);")
_SPACED_ENTITY = re.compile(r"& (?:#\d+|[a-z]+) ?;|&(?:#\d+|[a-z]+) ;|&(?:amp|quot|nbsp|lt|gt)(?![;\w=])")
_DOUBTFUL = (_AUTOLINK, _LITERAL, _REFERENCE_LINK)


class Markup(Check):
    id = "markup"
    description = "Markdown, a reStructuredText role or an entity is lost or damaged"
    severity = "major"
    its_type = "markup"
    messages = {
        "en": {
            "markup-lost": "the markup {source} is lost or damaged",
            "markup-entity": '{target} will show as it stands; write "{character}"',
        },
        "sk": {
            "markup-lost": "zápis {source} chýba alebo je poškodený",
            "markup-entity": "{target} sa zobrazí tak, ako je napísané; píšte „{character}“",
        },
    }

    def find(self, segment: Segment, context: Context) -> Iterator[Finding]:
        source, target = segment.source, segment.target
        if "]" in source or "`" in source or "://" in source or "&" in source:
            kept = {key for key, _ in _constructs(target)}
            for key, found in _constructs(source):
                if key not in kept:
                    kept.add(key)
                    # Text that is no markup has these too.
                    severity: Severity = "minor" if found.re in _DOUBTFUL else "major"
                    yield self.finding(
                        "markup-lost",
                        NOWHERE,
                        found.span(),
                        severity=severity,
                        source=truncated(found[0], 60),
                    )
        if ("**" in source or "`" in source or "\\" in source) and (damaged := _damaged(source, target)):
            text = truncated(damaged[0], 60)
            yield self.finding("markup-lost", NOWHERE, damaged.span(), severity="minor", source=text)
        if "&" in target and (stray := _stray_entity(segment)):
            character = unescape(stray[0].replace(" ", ""))
            yield self.finding(
                "markup-entity", stray.span(), replacements=[character], target=stray[0], character=character
            )


def _constructs(text: str) -> Iterator[tuple[tuple[str, ...], re.Match[str]]]:
    """Each piece of markup, with what a translation must keep of it. An address may be localised."""
    for pattern in (_MARKDOWN_LINK, _RST_LINK, _AUTOLINK, _LITERAL):
        for number, found in enumerate(pattern.finditer(text)):
            yield (pattern.pattern, str(number)), found
    for image in _MARKDOWN_LINK.finditer(text) if "![" in text else ():
        if image[0][0] == "!" and not text[: image.start()][-1:].isalpha():  # Not an exclamation.
            yield ("image",), image
    for link in _REFERENCE_LINK.finditer(text):
        yield ("reference", link[1]), link
    for role in _ROLE.finditer(text):
        yield (role[1], "" if role[1] in _TEXT_ROLES else (role[2] or role[3]).lstrip("~")), role
    for entity in _ENTITY.finditer(text):
        if not _is_character(entity[1]):  # A name that the program defines, such as &brandName;.
            yield (entity[1],), entity


def _damaged(source: str, target: str) -> re.Match[str] | None:
    """Emphasis or code of the source whose signs no longer pair. Quotation marks may do for code."""
    for pattern, sign in ((_BOLD, "**"), (_CODE_SPAN, "`")):
        if not (found := pattern.search(source)) or sign in pattern.sub("", source):
            continue
        if sign in pattern.sub("", target) or (pattern is _BOLD and sign not in target):
            return found
    is_spaced = _SPACED_ESCAPE.search(target) and not _SPACED_ESCAPE.search(source)
    return re.search(r"\\[nt]", source) if is_spaced else None


def _is_character(name: str) -> bool:
    return name.startswith("#") or f"{name};" in html5


def _stray_entity(segment: Segment) -> re.Match[str] | None:
    """One that is spaced out, escaped twice, or in a text whose source shows no sign of being HTML."""
    source = segment.source
    is_html = "</" in source or "/>" in source or "<br" in source or _ENTITY.search(source)
    for entity in (*_SPACED_ENTITY.finditer(segment.target), *_ENTITY.finditer(segment.target)):
        written = entity[0]
        if re.search(f"{re.escape(written)}(?!;)", source) or not _is_character(
            written.removeprefix("&").removeprefix("amp;").strip(" ;") or "amp"
        ):
            continue
        if " " in written or written.count(";") != 1 or not is_html:
            return entity
    return None
