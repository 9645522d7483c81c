"""The forms of a plural message, however the file holds them, each beside the source that it translates."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from mtqa_plugin.language.addresses import without_script
from mtqa_plugin.language.placeholders import blank
from mtqa_plugin.language.plurals import (
    PLURAL_CATEGORIES,
    Counts,
    counts_by_category,
    counts_by_index,
    is_one_count,
)
from mtqa_plugin.language.syntax import braces
from mtqa_plugin.language.syntax.arguments import BrokenSyntax, Parser
from mtqa_plugin.language.syntax.braces import Span
from mtqa_plugin.language.syntax.detection import parse, syntaxes
from mtqa_plugin.segment import Finding, Plural, Segment

_CATEGORY = "|".join(PLURAL_CATEGORIES)
# The ids of gettext's and Qt's forms in XLIFF, of Xcode's string catalogues, and of its stringsdict files.
_FORM_ID = re.compile(rf"\[(\d)\]$|(?:\|==\|(?:.*\.)?plural\.({_CATEGORY})|/({_CATEGORY}):dict/:string)$")
_PIPE = re.compile(r"(?<!\|)\|(?![|/])(?![^{}]*\}\})")
_COUNT = re.compile(r"%\w+%|\{\s*(?:n|count)\s*\}|\{\{\s*\w+\s*\}\}|:count\b")
_INTERVAL = re.compile(r"\s*(?:\{[\d, ]+\}|[\[\]][-+\w*]+, ?[-+\w*]+[\[\]])")
_WORD = re.compile(r"[^\W\d]{2,3}")
MOST_FORMS = 12


class Form(NamedTuple):
    """A segment with the text of one form, and the spans of the whole that make it up."""

    segment: Segment
    in_source: Sequence[Span]  # Empty where the source is another form's.
    in_target: Sequence[Span]
    counts: Counts | None = None  # None where no count picks it.

    def placed(self, finding: Finding) -> Finding:
        """The same finding, with offsets in the whole segment."""
        start, end = _in_whole(self.in_target, finding.start, finding.end)
        first, last = _in_whole(self.in_source, finding.source_start, finding.source_end)
        return replace(finding, start=start, end=end, source_start=first, source_end=last)


def plural_of(segment: Segment) -> Plural | None:
    """As the reader found it or, failing that, as the id shows it."""
    if segment.plural or not (named := _FORM_ID.search(segment.id[-200:])):
        return segment.plural
    form = named[named.lastindex or 0]
    return Plural(form, message="" if form.isdigit() else "".join(segment.id.rsplit(form, 1)))


def counts_of(plural: Plural, language: str) -> Counts:
    if plural.form.startswith("="):
        return (int(plural.form[1:]),)
    by_form = (
        counts_by_index(language, plural.formula) if plural.form.isdigit() else counts_by_category(language)
    )
    return by_form.get(plural.form, ())


def lacking(forms: Sequence[str], language: str) -> dict[str, Counts]:
    """The categories with counts that neither they nor an exact form such as `=1` serves."""
    by_category = counts_by_category(language).items()
    left = {name: unserved(counts, forms) for name, counts in by_category if name not in forms}
    return {name: counts for name, counts in left.items() if counts}


def unserved(counts: Counts, forms: Sequence[str]) -> Counts:
    return tuple(count for count in counts if f"={count}" not in forms)


def message_parts(segment: Segment) -> tuple[list[braces.Part], list[braces.Part]] | None:
    """Both sides of a sound ICU or Fluent message."""
    for parser in syntaxes(segment) if "{" in segment.source else ():
        if parser is braces.ICU or parser is braces.FLUENT:
            try:
                return parser.parts(segment.source), parser.parts(segment.target)
            except BrokenSyntax:
                break
    return None


@lru_cache(maxsize=8)
def piped(source: str) -> list[Span]:
    """The forms of Symfony, Laravel and Vue. They count something, and are worded alike."""
    if "|" not in source or not _COUNT.search(source):
        return []
    spans = _between_pipes(source)
    words = [set(_WORD.findall(_COUNT.sub("", source[start:end]).lower())) for start, end in spans[-2:]]
    alike = len(words[0] & words[-1]) * 3 > len(words[0] | words[-1])
    return spans if len(spans) > 1 and (alike or _INTERVAL.match(source) or "%count%" in source) else []


def pipe_forms(segment: Segment) -> list[Form]:
    sources, targets = piped(segment.source), _between_pipes(segment.target)[:MOST_FORMS]
    # Spaces around the pipes are Vue's habit, whose forms, like intervals, do not follow the language.
    by_language = len(sources) == 2 and " | " not in segment.source and not _INTERVAL.match(segment.source)
    by_index = counts_by_index(segment.target_language) if by_language else {}
    forms = []
    for index, target in enumerate(targets):
        counts = by_index.get(str(index), ()) if len(targets) > 1 else ()
        if by_language:
            source = sources[0 if counts == (1,) else 1]
        else:
            source = sources[-1 if index == len(targets) - 1 else min(index, len(sources) - 1)]
        forms.append(_form(segment, [source], [target], counts))
    return forms


def forms_of(segment: Segment) -> list[Form]:
    """Empty for a segment that is one plain text, as nearly all are."""
    whole = [(0, len(text := without_script(segment.target)))]
    if plural := plural_of(segment):
        counts = counts_of(plural, segment.target_language)
        source = plural.sources[counts not in ((1,), (0, 1))] if plural.sources else segment.source
        form = _form(segment, [(0, len(segment.source))], whole, counts)
        return [
            form
            if source == segment.source
            else Form(replace(form.segment, source=source), (), whole, counts)
        ]
    if piped(segment.source):
        return pipe_forms(segment)
    if (parts := message_parts(segment)) and braces.choices_in(parts[0] + parts[1]):
        keys = dict.fromkeys(key for choice in braces.choices_in(parts[1]) for key in choice.branches)
        return [
            _form(
                segment,
                list(braces.shown(parts[0], key)),
                list(braces.shown(parts[1], key)),
                _counts(key, segment),
            )
            for key in list(keys)[:MOST_FORMS] or ["other"]
        ]
    return [_form(segment, [(0, len(segment.source))], whole, None)] if text != segment.target else []


def prose_forms(segment: Segment) -> list[Form]:
    """The forms with spaces over their placeholders. Empty where that is the segment as it stands."""
    forms = forms_of(segment)
    if not (parsers := syntaxes(segment)) and not forms:
        return []
    whole = Form(segment, [(0, len(segment.source))], [(0, len(segment.target))])
    return [form._replace(segment=_as_prose(form, parsers)) for form in forms or [whole]]


def _as_prose(form: Form, parsers: Sequence[Parser]) -> Segment:
    texts = []
    for text in (form.segment.source, form.segment.target):
        spans = []
        with suppress(BrokenSyntax):
            # A placeholder that only the target has may be a number, as "%5" is in Turkish.
            arguments = (each for found in parse(text, parsers) for each in found)
            spans = [
                each[:2]
                for each in arguments
                if not text[each.start + 1 : each.end].isdigit()
                or text[each.start : each.end] in form.segment.source
            ]
        text = blank(text, spans)
        if form.counts and is_one_count(form.counts):
            # Either side may write the form's only count, or leave it to a placeholder.
            count = str(form.counts[-1])
            text = re.sub(rf"(?<![\d%$.,{{]){count}(?![\d$]|[.,]\d)", " " * len(count), text)
        texts.append(text)
    return replace(form.segment, source=texts[0], target=texts[1])


def _counts(key: str, segment: Segment) -> Counts:
    is_exact = key.isascii() and key.isdigit() and len(key) < 9  # As Fluent writes `=1`.
    return counts_of(Plural(f"={key}" if is_exact else key), segment.target_language)


def _form(segment: Segment, in_source: list[Span], in_target: list[Span], counts: Counts | None) -> Form:
    source = "".join(segment.source[start:end] for start, end in in_source)
    target = "".join(segment.target[start:end] for start, end in in_target)
    if (source, target) != (segment.source, segment.target):
        segment = replace(segment, source=source, target=target, source_tags=(), target_tags=(), protected=())
    return Form(segment, in_source, in_target, counts)


def _between_pipes(text: str) -> list[Span]:
    pipes = [pipe.start() for pipe in _PIPE.finditer(text)]
    spans = zip([0, *(pipe + 1 for pipe in pipes)], [*pipes, len(text)], strict=True)
    return [
        (found.end() if (found := _INTERVAL.match(text, start, end)) else start, end) for start, end in spans
    ]


def _in_whole(spans: Sequence[Span], start: int | None, end: int | None) -> tuple[int | None, int | None]:
    if start is None or end is None or end <= start or not spans:
        return None, None
    places = list(_offsets(spans))
    return places[start], places[end - 1] + 1


def _offsets(spans: Sequence[Span]) -> Iterator[int]:
    return (offset for start, end in spans for offset in range(start, end))
