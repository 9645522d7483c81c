"""Inline tags and HTML in the text: the same on both sides, in any order that keeps pairs sound.

Of markup in the text, formatting that is lost or added whole is minor, another pair or attribute is major,
and markup that no longer parses is critical.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from mtqa_plugin.checks.base import Check, Context
from mtqa_plugin.checks.plural_forms import counts_of, forms_of, plural_of
from mtqa_plugin.checks.written_tags import binding_attributes, is_well_formed, written_tags
from mtqa_plugin.language.addresses import without_script
from mtqa_plugin.language.plurals import is_one_count
from mtqa_plugin.limits import truncated
from mtqa_plugin.segment import Finding, Segment, Severity, Tag, TagHints

_NAME = re.compile(r"</?([^\s/>]+)")
_CHARACTER_OR_FONT = re.compile(r"&(?:amp;)?#?\w+;|\{\\f\d+ ?")
_LOOKS = re.compile("[biup]|br|em|strong|small|big|tt|code|nobr|qt|html|nl|emphasis")
_LONGEST_LABEL = 30


class Fault(NamedTuple):
    finding: Finding
    tags: Sequence[Tag] = ()  # Those that it is about, where the finding has no place of its own.

    @property
    def in_source(self) -> bool:
        return self.finding.reason.startswith("tags-missing")


class Tags(Check):
    id = "tags"
    description = "Inline tags differ from the source"
    severity = "critical"
    its_type = "markup"
    messages = {
        "en": {
            "tags-missing": "tags are missing: {tags}",
            "tags-missing-pair": 'the tags around "{text}" are missing',
            "tags-added": "the source does not have these tags: {tags}",
            "tags-order": "tags close before they open, or cross each other: {tags}",
            "tags-sequence": "the file does not let these tags change their order: {tags}",
            "tags-damaged": "the tag {tags} is damaged; its values need straight quotation marks",
            "tags-attribute": "<{tag}> has lost {attribute}",
            "tags-hollow": "tags no longer enclose any text: {tags}",
        },
        "sk": {
            "tags-missing": "chýbajú značky: {tags}",
            "tags-missing-pair": "chýbajú značky okolo „{text}“",
            "tags-added": "tieto značky v zdroji nie sú: {tags}",
            "tags-order": "značky sa zatvárajú skôr, než sa otvoria, alebo sa krížia: {tags}",
            "tags-sequence": "súbor nedovoľuje meniť poradie týchto značiek: {tags}",
            "tags-damaged": "značka {tags} je poškodená; jej hodnoty potrebujú rovné úvodzovky",
            "tags-attribute": "v značke <{tag}> chýba {attribute}",
            "tags-hollow": "medzi značkami neostal žiadny text: {tags}",
        },
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        return [fault.finding for fault in faults_in(segment)]


def faults_in(segment: Segment) -> Iterator[Fault]:
    if segment.source_tags or segment.target_tags:
        yield from _inline(segment, _binding(segment.source_tags), _binding(segment.target_tags))
    if "<" in segment.source or "<" in segment.target:
        yield from _written(replace(segment, target=without_script(segment.target)))


def _inline(segment: Segment, source: list[Tag], target: list[Tag]) -> Iterator[Fault]:
    """A CAT tool will not rebuild the document from a target whose tags differ."""
    hints = segment.tag_hints or TagHints()
    missing = [tag for tag in _surplus(segment, source, target) if tag.key not in hints.may_go]
    added = [tag for tag in _surplus(segment, target, source) if tag.key not in hints.may_come]
    plural = plural_of(segment)
    if plural and [tag.kind for tag in missing + added] == ["empty"]:
        counts = counts_of(plural, segment.target_language)
        if is_one_count(counts) or (added and 1 in counts):
            return  # It is the count, which one side spells out.
    if words := _formatted_words(missing, segment.source):
        yield Fault(Tags.finding("tags-missing-pair", text=words), missing)
    elif missing:
        yield _fault("tags-missing", "critical", missing, segment.source)
    if added:
        # CAT tools let one formatting pair be used twice, where the translation splits its words.
        paired = {tag.key for tag in source if tag.kind == "open"}
        reused = all(tag.key in paired for tag in added) and _is_nested(target)
        yield _fault("tags-added", "minor" if reused else "critical", added, segment.target)
    if missing or added:
        return
    yield from _misplaced(segment, source, target)
    starts = [tag for tag in target if tag.kind != "close"]
    for sequence in hints.sequences:
        here = [tag for tag in starts if tag.key in sequence]
        if [tag.key for tag in here] != sorted((tag.key for tag in here), key=sequence.index):
            yield _fault("tags-sequence", "critical", here)


def _written(segment: Segment) -> Iterator[Fault]:
    """Markup that no longer parses breaks the string. Formatting that is dropped whole does not."""
    source = written_tags(segment.source)
    target = written_tags(segment.target, {tag.key for tag in source})
    if all(map(is_well_formed, source)) and (damaged := [tag for tag in target if not is_well_formed(tag)]):
        start, code = damaged[0].position, damaged[0].code
        yield Fault(Tags.finding("tags-damaged", (start, start + len(code)), tags=_shortened(code)))
        return
    missing, added = _surplus(segment, source, target), _surplus(segment, target, source)
    breaks = _is_closed(source) and not _is_closed(target)
    for reason, tags, text in (
        ("tags-missing", missing, segment.source),
        ("tags-added", added, segment.target),
    ):
        if tags:
            is_looks = all(_LOOKS.fullmatch(tag.key) for tag in tags) if tags is missing else bool(source)
            yield _fault(reason, "critical" if breaks else "minor" if is_looks else "major", tags, text)
    if missing or added:
        return
    yield from _misplaced(segment, source, target)
    if {tag.code for tag in source} != {tag.code for tag in target}:
        old, new = (
            {(tag.key, each) for tag in tags for each in binding_attributes(tag)} for tags in (source, target)
        )
        for name, attribute in sorted(old - new)[:1]:
            tag = next(tag for tag in target if tag.key == name and tag.kind != "close")
            place = tag.position, tag.position + len(tag.code)
            lost = _shortened(attribute)
            yield Fault(Tags.finding("tags-attribute", place, severity="major", tag=name, attribute=lost))


def _misplaced(segment: Segment, source: Sequence[Tag], target: Sequence[Tag]) -> Iterator[Fault]:
    if _is_nested(source) and not _is_nested(target):
        yield _fault("tags-order", "critical", [tag for tag in target if tag.kind != "empty"])
    elif emptied := _enclosing(segment.source, source) - _enclosing(segment.target, target):
        yield _fault("tags-hollow", "minor", [tag for tag in target if tag.key in emptied])


def _is_closed(tags: Sequence[Tag]) -> bool:
    opened, closed = (Counter(tag.key for tag in tags if tag.kind == kind) for kind in ("open", "close"))
    return opened == closed


def _binding(tags: Sequence[Tag]) -> list[Tag]:
    """Without the tags that only spell a character or pick its font: each language has its own."""
    free = {tag.key for tag in tags if _CHARACTER_OR_FONT.fullmatch(tag.code)}
    return [tag for tag in tags if tag.key not in free]


def _once_each(tags: Sequence[Tag]) -> list[Tag]:
    first: dict[tuple[str, str], Tag] = {}
    for tag in tags:
        first.setdefault((tag.kind, tag.key), tag)
    return list(first.values())


def _formatted_words(tags: Sequence[Tag], text: str) -> str:
    """What the tags enclose, if they are one pair for which the file gives no code."""
    if [tag.kind for tag in tags] != ["open", "close"] or tags[0].key != tags[1].key or tags[0].code:
        return ""
    return _shortened(text[tags[0].position : tags[1].position])


def _surplus(segment: Segment, tags: Sequence[Tag], others: Sequence[Tag]) -> list[Tag]:
    if not plural_of(segment) and forms_of(segment):
        # Each form of a plural message repeats its tags, and languages differ in their forms.
        tags = _once_each(tags)
    available = Counter((tag.kind, tag.key) for tag in others)
    surplus = []
    for tag in tags:
        available[tag.kind, tag.key] -= 1
        if available[tag.kind, tag.key] < 0:
            surplus.append(tag)
    return surplus


def _is_nested(tags: Sequence[Tag]) -> bool:
    """Whether each pair opens, then closes, without crossing another. Half a pair is left out."""
    counts = Counter((tag.kind, tag.key) for tag in tags)
    unclosed = []
    for tag in tags:
        if tag.kind == "empty" or counts["open", tag.key] != counts["close", tag.key]:
            continue
        if tag.kind == "open":
            unclosed.append(tag.key)
        elif not unclosed or unclosed.pop() != tag.key:
            return False
    return True


def _enclosing(text: str, tags: Sequence[Tag]) -> set[str]:
    """The keys of the pairs that have a word or another tag between their ends."""
    hollow: Counter[str] = Counter()
    for first, second in pairwise(tags):
        if (first.kind, second.kind, first.key) == ("open", "close", second.key):
            inside = text[first.position : second.position].removeprefix(first.code)
            hollow[first.key] += not any(map(str.isalnum, inside))
    opened = Counter(tag.key for tag in tags if tag.kind == "open")
    return {key for key in opened if hollow[key] < opened[key]}


def _fault(reason: str, severity: Severity, tags: Sequence[Tag], text: str = "") -> Fault:
    labels = list(dict.fromkeys(_labels(tags, text)))
    shown = " ".join(labels[:6] + ["…"] * (len(labels) > 6))
    return Fault(Tags.finding(reason, severity=severity, tags=shown), tags)


def _labels(tags: Sequence[Tag], text: str) -> Iterator[str]:
    """A pair is shown around its words, which say more than its number: `<1>Start</1>`."""
    waiting = list(reversed(tags))
    while waiting:
        tag = waiting.pop()
        if text and tag.kind == "open" and waiting and waiting[-1][1:3] == ("close", tag.key):
            closing = waiting.pop()
            inside = text[tag.position : closing.position].removeprefix(tag.code)
            yield tag_label(tag) + _shortened(inside) + tag_label(closing)
        else:
            yield tag_label(tag)


def _shortened(text: str) -> str:
    return truncated(" ".join(text.split()), _LONGEST_LABEL)


def tag_label(tag: Tag) -> str:
    if code := tag.code.strip():
        name = _NAME.match(code) if len(code) > _LONGEST_LABEL else None
        return f"{_shortened(name[0])} …>" if name else _shortened(code)
    return {"open": "<{}>", "close": "</{}>", "empty": "<{}/>"}[tag.kind].format(tag.key[:_LONGEST_LABEL])
