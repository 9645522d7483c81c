"""`<term>` tags in parallel text, as KpopMT and the WMT terminology task write them."""

import re
from collections.abc import Iterator
from html import escape, unescape

from mtqa_plugin.terms.fields import term_type
from mtqa_plugin.terms.requirements import Requirement, find_variant, required_terms
from mtqa_plugin.terms.termbase import Termbase

_ATTRIBUTE = re.compile(r"""([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_TAG = re.compile(r"""<term((?:\s+[\w-]+\s*=\s*(?:"[^"]*"|'[^']*'))*)\s*> ?| ?</term>""")
_CASE_SENSITIVE_TYPES = ("group-ne", "slang")


def parse_tags(line: str) -> tuple[str, list[Requirement]]:
    """The line without its tags and their padding, and what each tag asks for."""
    text, position = "", 0
    opened: list[tuple[int, dict[str, str]]] = []
    found = []
    for tag in _TAG.finditer(line):
        text, position = text + line[position : tag.start()], tag.end()
        if tag[1] is not None:
            pairs = _ATTRIBUTE.findall(tag[1])
            opened.append((len(text), {name.lower(): unescape(one or other) for name, one, other in pairs}))
        elif opened:
            start, attributes = opened.pop()
            listed = attributes.get("tgt", attributes.get("target", text[start:]))
            variants = tuple(dict.fromkeys(filter(None, map(str.strip, listed.split("|")))))
            kind = term_type(attributes.get("type", ""))
            term = attributes.get("src", attributes.get("source", ""))
            found.append(Requirement(term, start, len(text), variants, kind, kind in _CASE_SENSITIVE_TYPES))
    return text + line[position:], sorted(found, key=lambda requirement: requirement.start)


class Tagger:
    """Tags a term only where both the source term and one of its translations occur."""

    def __init__(
        self, termbase: Termbase, source_language: str, target_language: str, *, lemmas: bool = True
    ):
        self._termbase, self._languages, self._lemmas = termbase, (source_language, target_language), lemmas
        self._ids: dict[str, int] = {}

    def pairs(self, source: str, target: str) -> Iterator[tuple[Requirement, Requirement]]:
        """Each term with its place in the source and in the target. One occurrence serves one term."""
        taken: list[tuple[int, int]] = []
        for term in required_terms(source, self._termbase, *self._languages):
            places = (
                place
                for lemmas in sorted({False, self._lemmas})
                for place in find_variant(
                    target,
                    term.variants,
                    self._languages[1],
                    lemmas=lemmas,
                    case_sensitive=term.case_sensitive,
                )
            )
            for start, end in places:
                if not any(start < other_end and other_start < end for other_start, other_end in taken):
                    taken.append((start, end))
                    yield term, term._replace(start=start, end=end)
                    break

    def tag(self, source: str, target: str) -> tuple[str, str, int]:
        """Both lines with tags in place of any that they had, and the number of terms."""
        source, target = parse_tags(source)[0], parse_tags(target)[0]
        pairs = list(self.pairs(source, target))
        tagged_source = self._write(source, [pair[0] for pair in pairs])
        return tagged_source, self._write(target, [pair[1] for pair in pairs]), len(pairs)

    def _write(self, text: str, terms: list[Requirement]) -> str:
        marks = []
        for term in terms:
            number = self._ids.setdefault(term.term, len(self._ids) + 1)
            values = {"type": term.type or "term", "src": term.term, "tgt": "|".join(term.variants)}
            attributes = " ".join(f'{name}="{escape(value)}"' for name, value in values.items())
            marks += [(term.start, 1, f'<term id="{number}" {attributes}> '), (term.end, 0, " </term>")]
        for position, _, mark in sorted(marks, reverse=True):
            text = text[:position] + mark + text[position:]
        return text
