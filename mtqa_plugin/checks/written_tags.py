"""HTML and XML that stands in the text itself, as in software strings."""

import re
from collections.abc import Collection
from html.parser import HTMLParser

from mtqa_plugin.segment import Tag

_TAG = re.compile(r"""<(/?)([A-Za-z0-9][\w.-]*(?::[\w.-]+)?)((?:\s(?:[^<>"]|"[^"<]*")*+|\s[^<>]*+|/)?)>""")
_ATTRIBUTES = re.compile(r"""(?:\s*[\w:.@-]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'“”„«»‘’=]+))?)*+\s*/?""")
_NEVER_CLOSED = ("br", "hr", "img")
# Without its closing tag any other name, such as "<none>", is a word in angle brackets.
_OFTEN_LEFT_OPEN = re.compile("[abiup]|em|strong|span|div|li|ul|ol|sub|sup|h[1-6]|td|tr")
_FOR_READERS = re.compile(
    "title|alt|placeholder|label|summary|abbr|value|content|example|lang|hreflang|dir|(?:aria|data|xml).+"
)
_ADDRESSES = ("href", "src", "url")  # Each language may have its own.


def written_tags(text: str, known: Collection[str] = ()) -> list[Tag]:
    """`known` are the names of the source's tags, which count even where they are damaged."""
    found = list(_TAG.finditer(text))
    closed = {tag[2].lower() for tag in found if tag[1]}
    tags = []
    for tag in found:
        name, rest = tag[2].lower(), tag[3].strip()
        is_empty = rest.endswith("/") or name in _NEVER_CLOSED
        has_values = "=" in rest and _ATTRIBUTES.fullmatch(rest)
        is_bare = rest == "/" or (not rest and (is_empty or _OFTEN_LEFT_OPEN.fullmatch(name)))
        if name in closed or name in known or has_values or is_bare:
            tags.append(
                Tag(tag.start(), "empty" if is_empty else "close" if tag[1] else "open", name, tag[0])
            )
    return tags


def is_well_formed(tag: Tag) -> bool:
    """Quotation marks of the target's language, in or around a value, break it."""
    parts = _TAG.fullmatch(tag.code)
    if not (parts and _ATTRIBUTES.fullmatch(parts[3])):
        return False
    return not any(
        re.search("[“”„«»]", value) for name, value in _Attributes(tag.code).found if name in _ADDRESSES
    )


def binding_attributes(tag: Tag) -> set[str]:
    """The attributes that a program reads, written in one way."""
    found = _Attributes(tag.code).found if "=" in tag.code else ()
    return {
        name if name in _ADDRESSES or re.search("[%{$]", value) else f'{name}="{"".join(value.split())}"'
        for name, value in found
        if not _FOR_READERS.fullmatch(name)
    }


class _Attributes(HTMLParser):
    def __init__(self, code: str) -> None:
        super().__init__()
        self.found: list[tuple[str, str]] = []
        self.feed(f"<x{code[1:]}")  # Its name may start with a digit, as those of i18next do.

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found = [(name, value or "") for name, value in attrs]
