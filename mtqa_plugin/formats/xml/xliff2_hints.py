"""What an XLIFF 2 unit says about its tags and its plural forms."""

import re
from collections import Counter

from mtqa_plugin.formats.xml.inline import read_content
from mtqa_plugin.formats.xml.node import Node
from mtqa_plugin.segment import Plural, TagHints


def module_attribute(node: Node, name: str) -> str:
    return next((value for key, value in node.attributes.items() if key.endswith(f":{name}")), "")


def plural_case(unit: Node, name: str, case: str) -> Plural | None:
    """The plural, gender and select module gives a case for each of the unit's switches."""
    cases = case.split()
    for place, switch in enumerate(module_attribute(unit, "switch").split()[: len(cases)]):
        if switch.startswith("plural:"):
            form = cases.pop(place)
            return Plural(f"={form}" if re.fullmatch("[0-9]{1,9}", form) else form, " ".join([name, *cases]))
    return None


def tag_hints(unit: Node) -> TagHints:
    """A tag may move to another segment of its unit. It may go only where the file says so outright."""
    parts = [part for part in unit.children() if part.name in ("segment", "ignorable")]
    sources = [source for part in parts if (source := part.child("source"))]
    targets = [target for part in parts if (target := part.child("target") or part.child("source"))]
    codes = [node.attributes for source in sources for node in source.descendants()]
    fixed = {code.get("id") for code in codes if code.get("canCopy") == "no"}
    copied = {node.attributes.get("copyOf", "") for target in targets for node in target.descendants()}
    sequences: list[list[str]] = []
    for code in codes:
        if code.get("canReorder") == "firstNo":
            sequences.append([])
        if sequences and "id" in code and code.get("canReorder") in ("firstNo", "no"):
            sequences[-1].append(code["id"])
    # The segments of a switch are alternatives, and cannot stand in for one another.
    moved = _balanced(sources, targets) if len(parts) > 1 and not module_attribute(unit, "switch") else set()
    deletable = {code.get("id", "") for code in codes if code.get("canDelete") == "yes"}
    return TagHints(
        frozenset(moved | deletable), frozenset(moved | (copied - fixed - {""})), tuple(map(tuple, sequences))
    )


def _balanced(sources: list[Node], targets: list[Node]) -> set[str]:
    """The keys of the tags that the unit's two sides have equally often."""
    source, target = (
        Counter((tag.key, tag.kind) for node in side for tag in read_content(node).tags)
        for side in (sources, targets)
    )
    return {key for key, _ in source} - {key for key, _ in (source - target) + (target - source)}
