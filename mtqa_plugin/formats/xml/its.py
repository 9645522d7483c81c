"""Findings and suspect words as ITS 2.0 localization quality issues."""

from collections.abc import Sequence
from typing import NamedTuple

from mtqa_plugin.formats.notes import seal, split
from mtqa_plugin.formats.xml.dialect import Slot
from mtqa_plugin.formats.xml.node import Node
from mtqa_plugin.formats.xml.spans import byte_range
from mtqa_plugin.formats.xml.splicer import Splicer, quoted
from mtqa_plugin.segment import Assessment, Finding, Suspect

_NAMESPACE = "http://www.w3.org/2005/11/its"
_DECLARATION = f' xmlns:its="{_NAMESPACE}"'
_REFERENCE = "locQualityIssuesRef"
_COMMENT = "locQualityIssueComment"
_ID_PREFIX = "mtqa-"
_WE_DECLARED = "-ns"  # Ends the id of a list whose reference brought the namespace declaration with it.
_OUR_MARKERS = ("x-its", "its:generic")
SUSPECT_TYPES = {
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


class MarkerPlace(NamedTuple):
    """Bytes that a marker can be put around, and the issues found there."""

    start: int
    end: int
    prefix: str
    issues: list[str]


def mark_xliff1(
    splicer: Splicer, unit: Node, number: int, slots: Sequence[Slot], assessments: Sequence[Assessment]
) -> None:
    """Issues with a place get a marker; the unit refers to the others."""
    stem = _free_stem(splicer, unit, number)
    places: list[MarkerPlace] = []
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
        name = f"{stem}-{index}"
        _mark(splicer, place, f'mtype="x-its"{_DECLARATION} its:{_REFERENCE}="#{name}"')
        lists.append(_issue_list(name, place.issues))
    # An element can refer to one list only, and another tool may have been here first.
    holders = (unit, unit.child("target"), unit.child("source"))
    if unplaced and (holder := next((node for node in holders if node and not _reference(node)), None)):
        declared = holder.attributes.get("xmlns:its") or unit.inherited("xmlns:its")
        name = f"{stem}{'' if declared else _WE_DECLARED}"
        splicer.add_attributes(holder, f'{"" if declared else _DECLARATION} its:{_REFERENCE}="#{name}"')
        lists.append(_issue_list(name, unplaced))
    if lists:
        splicer.append(unit, "".join(lists))


def mark_xliff2(
    splicer: Splicer, unit: Node, number: int, slots: Sequence[Slot], assessments: Sequence[Assessment]
) -> None:
    """XLIFF 2 refers to issues from markers only, so those without a place mark the whole segment."""
    stem = _free_stem(splicer, unit, number)
    lists: list[str] = []
    for slot, assessment in zip(slots, assessments, strict=True):
        unplaced: list[str] = []
        places = _places(splicer, _issues(slot, assessment), unplaced)
        side = slot.target if slot.target and slot.target.content else slot.source
        if unplaced and side and side.content:
            places.insert(0, MarkerPlace(splicer.content_start(side), side.close, side.prefix, unplaced))
        for place in places:
            name = f"{stem}-{len(lists) + 1}"
            attributes = f'id="{name}m" type="its:generic"{_DECLARATION} its:{_REFERENCE}="#its={name}"'
            _mark(splicer, place, attributes)
            lists.append(_issue_list(name, place.issues))
    if lists:
        splicer.add(unit, None, "".join(lists))


def strip(splicer: Splicer, unit: Node) -> int:
    """Take out our issues. A list stays, with its marker, if a person has added an issue to it."""
    if not splicer.holds(unit, b"locQualityIssue"):
        return 0
    nodes, edits = (unit, *unit.descendants()), splicer.edit_count
    lists = [node for node in nodes if node.name == "locQualityIssues"]
    gone = {issues for issues in lists if _strip_list(splicer, issues)}
    is_gone = {issues.attributes.get("xml:id"): issues in gone for issues in lists}
    for node in reversed(nodes):  # Inner ones first, to see what still needs the prefix.
        reference = _reference(node)
        name = node.attributes.get(reference, "").removeprefix("#").removeprefix("its=")
        if not reference or not is_gone.get(name, name.startswith(_ID_PREFIX)):
            continue
        del node.attributes[reference]
        is_marker = node.attributes.get("mtype", node.attributes.get("type")) in _OUR_MARKERS
        is_needed = _needs_prefix(node, gone) and _is_only_declaration(node, nodes)
        if node.name == "mrk" and is_marker and not is_needed:
            splicer.unwrap(node)
            node.attributes.clear()
            continue
        splicer.replace_attribute(node, reference)
        if name.endswith(_WE_DECLARED) and not is_needed:
            splicer.replace_attribute(node, "xmlns:its")
    return int(splicer.edit_count > edits)


def _strip_list(splicer: Splicer, issues: Node) -> bool:
    """Take our issues out of a list, and say whether the list went with them."""
    ours = []
    for issue in issues.children():
        parts = split(issue.attributes.get(_COMMENT, ""))
        if parts.ours and parts.theirs:
            splicer.replace_attribute(issue, _COMMENT, f" {_COMMENT}={quoted(parts.theirs)}")
        elif parts.ours:
            ours.append(issue)
    emptied_by_hand = not issues.children() and issues.attributes.get("xml:id", "").startswith(_ID_PREFIX)
    goes = emptied_by_hand or splicer.take_out(issues, ours)
    if goes:
        splicer.remove(issues)
    return goes


def _free_stem(splicer: Splicer, unit: Node, number: int) -> str:
    """How the ids of a unit's lists begin. An earlier list may have stayed."""
    stem = f"{_ID_PREFIX}{number}"
    while splicer.holds(unit, stem.encode()):
        stem += "x"
    return stem


def _is_only_declaration(node: Node, nodes: Sequence[Node]) -> bool:
    """Whether `node` declares the prefix and nothing around it does. `nodes` is its unit, in order."""
    if "xmlns:its" not in node.attributes or (nodes[0].parent and nodes[0].parent.inherited("xmlns:its")):
        return False
    return not any(
        "xmlns:its" in other.attributes and other.start < node.start < other.close for other in nodes
    )


def _needs_prefix(node: Node, gone: set[Node]) -> bool:
    """Whether what stays has come to rely on the declaration that we put on `node`."""
    staying = (
        child for child in node.children() if child not in gone and "xmlns:its" not in child.attributes
    )
    return any(name.startswith("its:") for name in (node.tag, *node.attributes)) or any(
        _needs_prefix(child, gone) for child in staying
    )


def _reference(node: Node) -> str:
    return next((name for name in node.attributes if name.endswith(_REFERENCE)), "")


def _issues(slot: Slot, assessment: Assessment) -> list[Issue]:
    """All findings, and the suspects of a flagged segment."""
    issues = [
        _issue(
            slot, finding, finding.its_type, finding.message or finding.kind, _SEVERITIES[finding.severity]
        )
        for finding in assessment.findings
    ]
    for suspect in assessment.suspects if assessment.flagged else ():
        its_type, comment = (
            SUSPECT_TYPES.get(suspect.category, "other"),
            f"possible error ({suspect.category})",
        )
        issues.append(_issue(slot, suspect, its_type, comment, round(100 * suspect.probability)))
    return issues


def _issue(slot: Slot, item: Finding | Suspect, its_type: str, comment: str, severity: int) -> Issue:
    markup = (
        f"<its:locQualityIssue locQualityIssueType={quoted(its_type)} "
        f'locQualityIssueSeverity="{severity}" {_COMMENT}={quoted(seal(comment))}/>'
    )
    if item.start is None:
        return Issue(markup, slot.source, item.source_start, item.source_end)
    return Issue(markup, slot.target, item.start, item.end)


def _places(splicer: Splicer, issues: Sequence[Issue], unplaced: list[str]) -> list[MarkerPlace]:
    """Where markers go, in order; issues that overlap share one. The rest are added to `unplaced`."""
    located = []
    for issue in issues:
        if issue.side and (found := byte_range(splicer, issue.side, issue.start, issue.end)):
            located.append(MarkerPlace(*found, issue.side.prefix, [issue.markup]))
        else:
            unplaced.append(issue.markup)
    places: list[MarkerPlace] = []
    for place in sorted(located):
        if places and place.start < places[-1].end:
            last = places[-1]
            places[-1] = last._replace(end=max(last.end, place.end), issues=last.issues + place.issues)
        else:
            places.append(place)
    return places


def _mark(splicer: Splicer, place: MarkerPlace, attributes: str) -> None:
    splicer.insert(place.start, f"<{place.prefix}mrk {attributes}>")
    splicer.insert(place.end, f"</{place.prefix}mrk>")


def _issue_list(name: str, issues: Sequence[str]) -> str:
    return f'<its:locQualityIssues{_DECLARATION} xml:id="{name}">{"".join(issues)}</its:locQualityIssues>'
