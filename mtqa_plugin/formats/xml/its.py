"""Findings and suspect words as ITS 2.0 localization quality issues."""

from collections.abc import Sequence
from typing import NamedTuple

from mtqa_plugin.formats.notes import plain_text
from mtqa_plugin.formats.xml.dialect import Slot
from mtqa_plugin.formats.xml.node import Node
from mtqa_plugin.formats.xml.spans import byte_range
from mtqa_plugin.formats.xml.splicer import Splicer, escape
from mtqa_plugin.segment import Assessment

_NAMESPACE = "http://www.w3.org/2005/11/its"
_DECLARATION = f' xmlns:its="{_NAMESPACE}"'
_REFERENCE = "locQualityIssuesRef"
_ID_PREFIX = "mtqa-"
_TYPES = {
    "term-missing": "terminology",
    "term-forbidden": "terminology",
    "term-case": "terminology",
    "tags": "markup",
    "placeholder": "markup",
    "number": "numbers",
    "untranslated": "untranslated",
    "wrong-language": "mistranslation",
    "inconsistent": "inconsistency",
    "empty": "omission",
    "length": "length",
    "predication": "grammar",
    "modality": "mistranslation",
    "correlativeness": "grammar",
    "compound": "grammar",
    "lexical": "mistranslation",
}
_SEVERITIES = {"minor": 30, "major": 70, "critical": 100}


class Issue(NamedTuple):
    markup: str
    side: Node | None
    start: int | None
    end: int | None


class Place(NamedTuple):
    """Bytes that a marker can be put around, and the issues found there."""

    start: int
    end: int
    prefix: str
    issues: list[str]


def write_xliff1(
    splicer: Splicer, unit: Node, number: int, slots: Sequence[Slot], assessments: Sequence[Assessment]
) -> None:
    """Issues with a place get a marker; the unit refers to the others."""
    places: list[Place] = []
    unplaced: list[str] = []
    for slot, assessment in zip(slots, assessments, strict=True):
        # A marker in a segmented source would make it differ from the plain one.
        issues = [
            issue
            if issue.side is slot.target or unit.child("seg-source") is None
            else issue._replace(side=None)
            for issue in _issues(slot, assessment)
        ]
        places += _places(splicer, issues, unplaced)
    lists = []
    for index, place in enumerate(places, 1):
        name = f"{_ID_PREFIX}{number}-{index}"
        _mark(splicer, place, f'mtype="x-its"{_DECLARATION} its:{_REFERENCE}="#{name}"')
        lists.append(_issue_list(name, place.issues))
    if unplaced:
        name = f"{_ID_PREFIX}{number}"
        lists.append(_issue_list(name, unplaced))
        # An element can refer to one list only, and another tool may have been here first.
        holders = (unit, unit.child("target"), unit.child("source"))
        if holder := next((node for node in holders if node and not _reference(node)), None):
            declared = holder.attributes.get("xmlns:its") or unit.inherited("xmlns:its")
            splicer.add_attributes(holder, f'{"" if declared else _DECLARATION} its:{_REFERENCE}="#{name}"')
    if lists:
        splicer.append(unit, "".join(lists))


def write_xliff2(
    splicer: Splicer, unit: Node, number: int, slots: Sequence[Slot], assessments: Sequence[Assessment]
) -> None:
    """XLIFF 2 refers to issues from markers only, so those without a place mark the whole segment."""
    lists = []
    for slot, assessment in zip(slots, assessments, strict=True):
        unplaced: list[str] = []
        places = _places(splicer, _issues(slot, assessment), unplaced)
        side = slot.target if slot.target and slot.target.content else slot.source
        if unplaced and side and side.content:
            places.insert(0, Place(splicer.content_start(side), side.close, side.prefix, unplaced))
        for place in places:
            name = f"{_ID_PREFIX}{number}-{len(lists) + 1}"
            attributes = f'id="{name}m" type="its:generic"{_DECLARATION} its:{_REFERENCE}="#its={name}"'
            _mark(splicer, place, attributes)
            lists.append(_issue_list(name, place.issues))
    if lists:
        splicer.add(unit, None, "".join(lists))


def strip(splicer: Splicer, unit: Node) -> int:
    if not splicer.holds(unit, b"locQualityIssues"):
        return 0
    removed = 0
    for node in (unit, *unit.descendants()):
        reference = _reference(node)
        if node.name == "locQualityIssues" and node.attributes.get("xml:id", "").startswith(_ID_PREFIX):
            splicer.remove(node)
        elif not reference or not node.attributes[reference].startswith(
            (f"#{_ID_PREFIX}", f"#its={_ID_PREFIX}")
        ):
            continue
        elif node.name == "mrk":
            splicer.unwrap(node)
        else:
            splicer.replace_attribute(node, reference)
            if _declared_for(splicer, node, reference):
                splicer.replace_attribute(node, "xmlns:its")
        removed += 1
    return removed


def _declared_for(splicer: Splicer, node: Node, reference: str) -> bool:
    """Whether the namespace is declared on `node` for our reference alone."""
    names = list(node.attributes)
    if "xmlns:its" not in names[: names.index(reference)]:
        return False
    for user in (node, *node.descendants()):
        ours = (_reference(user) and _ID_PREFIX in user.attributes[_reference(user)]) or user.name in (
            "locQualityIssues",
            "locQualityIssue",
        )
        if user is not node and ("xmlns:its" in user.attributes or (ours and user.name == "locQualityIssue")):
            continue
        if user.prefix == "its:" or any(
            n.startswith("its:") and not (ours and n == reference) for n in user.attributes
        ):
            return False
    return True


def _reference(node: Node) -> str:
    return next((name for name in node.attributes if name.endswith(_REFERENCE)), "")


def _issues(slot: Slot, assessment: Assessment) -> list[Issue]:
    """What the note speaks of: all findings, and the suspects of a flagged segment."""
    found = [
        (finding, finding.kind, finding.message or finding.kind, _SEVERITIES[finding.severity])
        for finding in assessment.findings
    ]
    issues = []
    for item, kind, comment, severity in (
        *found,
        *(
            (
                suspect,
                suspect.category,
                f"possible {suspect.category} error",
                round(100 * suspect.probability),
            )
            for suspect in assessment.suspects
            if assessment.flagged
        ),
    ):
        in_source = item.start is None and item.source_start is not None
        issue_type = "omission" if in_source and kind == "lexical" else _TYPES.get(kind, "other")
        comment = escape(plain_text(f"mtqa: {comment}")).replace('"', "&quot;")
        markup = (
            f'<its:locQualityIssue locQualityIssueType="{issue_type}" '
            f'locQualityIssueSeverity="{severity}" locQualityIssueComment="{comment}"/>'
        )
        span = (
            (slot.source, item.source_start, item.source_end)
            if in_source
            else (slot.target, item.start, item.end)
        )
        issues.append(Issue(markup, *span))
    return issues


def _places(splicer: Splicer, issues: Sequence[Issue], unplaced: list[str]) -> list[Place]:
    """Where markers go, in order; issues that overlap share one. The rest are added to `unplaced`."""
    located = []
    for issue in issues:
        if issue.side and (found := byte_range(splicer, issue.side, issue.start, issue.end)):
            located.append(Place(*found, issue.side.prefix, [issue.markup]))
        else:
            unplaced.append(issue.markup)
    places: list[Place] = []
    for place in sorted(located):
        if places and place.start < places[-1].end:
            last = places[-1]
            places[-1] = last._replace(end=max(last.end, place.end), issues=last.issues + place.issues)
        else:
            places.append(place)
    return places


def _mark(splicer: Splicer, place: Place, attributes: str) -> None:
    splicer.insert(place.start, f"<{place.prefix}mrk {attributes}>")
    splicer.insert(place.end, f"</{place.prefix}mrk>")


def _issue_list(name: str, issues: Sequence[str]) -> str:
    return f'<its:locQualityIssues{_DECLARATION} xml:id="{name}">{"".join(issues)}</its:locQualityIssues>'
