"""New gettext catalogues. Segments that came from one get their contexts, plurals, flags and header back."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import BinaryIO

from mtqa_plugin.formats import properties as names
from mtqa_plugin.formats.lines import split_lines
from mtqa_plugin.formats.writers.plain import write_lines
from mtqa_plugin.formats.writers.survey import Survey, values_of
from mtqa_plugin.language.codes import normalise
from mtqa_plugin.segment import Segment

_SPECIAL = re.compile(r'[\x00-\x1f\\"]')
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_CONTENT_TYPE = "text/plain; charset=UTF-8"
_NEW_HEADER = (
    f"Language: \nMIME-Version: 1.0\nContent-Type: {_CONTENT_TYPE}\nContent-Transfer-Encoding: 8bit\n"
)


def write_po(out: BinaryIO, segments: Iterable[Segment], survey: Survey) -> None:
    entries = _entries(segments)
    first = next(entries)
    write_lines(out, _header(values_of(first[0]), *survey.pairs[0]))
    # Gettext allows a message once in each context, and the header has this one.
    seen = {hash((None, ""))}
    for number, forms in enumerate(chain([first], entries), 1):
        values = values_of(forms[0])
        context, msgid = values.get(names.PO_CONTEXT), values.get(names.PO_SINGULAR, forms[0].source)
        survey.changes["repeated sources, which got a msgctxt to tell them apart"] += (
            hash((context, msgid)) in seen
        )
        while hash((context, msgid)) in seen:
            context = f"{context} ({number})" if context else forms[0].id or str(number)
        seen.add(hash((context, msgid)))
        # An id is no part of what a program looks up, so it is kept as a reference.
        if not survey.is_catalogue and forms[0].id not in ("", str(number)):
            values.setdefault(names.PO_REFERENCES, "_".join(forms[0].id.split()))
        lines = ["", *_comments(forms, values)]
        if context is not None:
            lines.append(f"msgctxt {_quoted(context)}")
        lines.append(f"msgid {_quoted(msgid)}")
        if names.PO_FORM in values:
            lines.append(f"msgid_plural {_quoted(forms[-1].source)}")
            lines += [f"msgstr[{index}] {_quoted(form.target)}" for index, form in enumerate(forms)]
        else:
            lines.append(f"msgstr {_quoted(forms[0].target)}")
        write_lines(out, ["\n".join(lines)])


def _entries(segments: Iterable[Segment]) -> Iterator[list[Segment]]:
    """Each segment alone, but the plural forms of a message together."""
    forms: list[Segment] = []
    for segment in segments:
        form = values_of(segment).get(names.PO_FORM)
        if forms and not (form == str(len(forms)) and names.PO_FORM in values_of(forms[0])):
            yield forms
            forms = []
        forms.append(segment)
    yield forms


def _header(values: dict[str, str], source: str, target: str) -> Iterator[str]:
    lines = split_lines(values.get(names.PO_HEADER) or _NEW_HEADER)

    def put(field: str, value: str, unstated: str = "") -> None:
        """Set a field, unless it says as much already."""
        at = next((at for at, line in enumerate(lines) if line.startswith(f"{field}:")), len(lines))
        stated = "".join(lines[at : at + 1]).partition(":")[2].partition("@")[0].strip() or unstated
        if stated.lower() != value.lower() and not (
            field.endswith("Language") and normalise(stated) == normalise(value)
        ):
            lines[at : at + 1] = [f"{field}: {value}"]

    put("Language", target.replace("-", "_"))
    put("Content-Type", _CONTENT_TYPE)
    put("X-Source-Language", source.replace("-", "_"), "en" if names.PO_HEADER in values else "")
    yield from _marked("#", values.get(names.PO_HEADER_COMMENTS, ""))
    yield 'msgid ""\nmsgstr ""'
    yield from (_quoted(f"{line}\n") for line in lines)


def _comments(forms: Sequence[Segment], values: dict[str, str]) -> Iterator[str]:
    comments = dict.fromkeys(comment for form in forms for comment in form.comments)
    for comment in sorted(comments, key=lambda comment: comment.author == "developer"):
        yield from _marked("#." if comment.author == "developer" else "#", comment.text)
    flags = re.findall(r"[^,\s][^,\n]*", values.get(names.PO_FLAGS, ""))
    # A state that says whether the translation is ready is newer than the flag.
    states = {form.state for form in forms}
    is_fuzzy = "draft" in states or ("fuzzy" in flags and not states <= {"translated", "confirmed"})
    flags = ["fuzzy"] * is_fuzzy + [flag for flag in flags if flag != "fuzzy"]
    for name, mark in names.PO_MARKS.items():
        if text := ", ".join(flags) if name == names.PO_FLAGS else values.get(name):
            yield from _marked(mark, text)


def _marked(mark: str, text: str) -> Iterator[str]:
    return (f"{mark} {line}".rstrip() for line in (split_lines(text) if text else ()))


def _quoted(text: str) -> str:
    escaped = _SPECIAL.sub(lambda found: _ESCAPES.get(found[0], f"\\{ord(found[0]):03o}"), text)
    return f'"{escaped}"'
