"""XLIFF 1.0 to 1.2, and the base of the vendors' dialects."""

import re
from collections.abc import Container, Sequence
from typing import ClassVar, NamedTuple

from mtqa_plugin.formats.document import WriteOptions
from mtqa_plugin.formats.notes import AUTHOR, seal
from mtqa_plugin.formats.scores import write_scores
from mtqa_plugin.formats.xml import its
from mtqa_plugin.formats.xml.dialect import MAX_NOTES, SCORES, Dialect, Slot, restore, unit_note
from mtqa_plugin.formats.xml.inline import Content, is_deleted, keyed_like, read_content
from mtqa_plugin.formats.xml.languages import side_language
from mtqa_plugin.formats.xml.node import Node
from mtqa_plugin.formats.xml.size_limits import measured, states_limits, with_limits, xliff1_limits
from mtqa_plugin.formats.xml.splicer import escape
from mtqa_plugin.segment import Assessment, Comment, Limit, Origin, Segment, Skip, State

_SIDES = {"source", "seg-source", "target"}
_BEFORE_NOTE = {"note", "context-group", "count-group", "prop-group"}
_STATES: dict[str, State] = {
    "new": "new",
    "needs-translation": "new",
    "translated": "translated",
    "signed-off": "confirmed",
    "final": "confirmed",
}
_MACHINE = re.compile(r"(?<![a-z])(?:[ns]?mt|machine|deepl)(?![a-z])", re.IGNORECASE)
_MEMORY = re.compile(r"(?<!no-)match|leveraged|fuzzy|tm-suggestion")


class NodePair(NamedTuple):
    mid: str
    source: Node | None
    target: Node | None


class Status(NamedTuple):
    """What a unit says about one of its segments, besides the text."""

    state: State = "unknown"
    origin: Origin = "unknown"
    skip: Skip | None = None
    raw_mt: str | None = None
    comments: tuple[Comment, ...] = ()


class Xliff1(Dialect):
    unit_name = "trans-unit"
    tables: ClassVar[tuple[str, ...]] = ("locQualityIssues",)  # Ocelot moves these out of the units.

    _file: dict[str, str] = {}  # noqa: RUF012
    _groups_state_limits = False

    @classmethod
    def claims(cls, root: Node) -> bool:
        return root.name == "xliff"

    def enter(self, element: Node) -> None:
        if element.name == "file":
            self._file = element.attributes
        self._groups_state_limits |= states_limits(element)

    def read(self, unit: Node) -> list[Slot]:
        if unit.name != self.unit_name:
            return []
        pairs = self.pairs(unit)
        source_label = self.options.source_language or self._file.get("source-language")
        target_label = self.options.target_language or self._file.get("target-language")
        slots = []
        for pair, status in zip(pairs, self.statuses(unit, pairs), strict=True):
            source, target = self.content(pair.source), self.content(pair.target)
            unchecked = self.skip_for(unit, source, target)
            skip = status.skip or unchecked
            line, needed = unit.line, skip is None
            segment = Segment(
                source.text,
                target.text,
                side_language("source", source_label, unit.child("source"), needed, self.path, line),
                side_language("target", target_label, unit.child("target"), needed, self.path, line),
                self.identify(unit, pair, len(pairs)),
                source_tags=source.tags,
                target_tags=keyed_like(source.tags, target.tags),
                protected=source.protected,
                skip="do-not-translate" if not skip and source.is_all_protected() else skip,
                state=status.state,
                origin=status.origin,
                raw_mt=status.raw_mt,
                comments=status.comments,
                part=self._file.get("original", ""),
                line=line,
            )
            slots.append(Slot(segment, pair.source, pair.target))
        if limits := self.limits(unit):
            return with_limits(slots, measured(limits, self.content(unit.child("target")).text))
        return slots

    def limits(self, unit: Node) -> list[Limit]:
        return list(xliff1_limits(unit)) if self._groups_state_limits or states_limits(unit) else []

    def pairs(self, unit: Node) -> list[NodePair]:
        """The segments of a unit where its markers pair up and cover the text; else the whole unit."""
        segmented, target = unit.child("seg-source"), unit.child("target")
        if segmented is not None:
            sources, source_outside = segment_markers(segmented)
            targets, target_outside = segment_markers(target)
            paired = not targets or sources.keys() == targets.keys()
            if sources and paired and not source_outside and not target_outside:
                return [NodePair(mid, marker, targets.get(mid)) for mid, marker in sources.items()]
        return [NodePair("", unit.child("source") or segmented, target)]

    def content(self, node: Node | None) -> Content:
        return read_content(node)

    def identify(self, unit: Node, pair: NodePair, count: int) -> str:
        name = unit.attributes.get("id") or unit.attributes.get("resname") or str(self.number)
        return f"{name}:{pair.mid}" if count > 1 else name

    def statuses(self, unit: Node, pairs: Sequence[NodePair]) -> list[Status]:
        target = unit.child("target")
        attributes = target.attributes if target else {}
        state = _state(attributes.get("state", ""), unit.attributes.get("approved") == "yes")
        origin = _origin(attributes.get("state-qualifier", ""))
        comments = self.comments(unit.children("note")) + _across_comments(unit)
        is_header = unit.attributes.get("restype") == "x-gettext-domain-header"
        skip: Skip | None = "do-not-translate" if is_header or unit.inherited("translate") == "no" else None
        machine = self.machine_translations(unit)
        statuses = []
        for pair in pairs:
            raw_mt = machine.get(pair.mid) or (machine.get("") if len(pairs) == 1 else None)
            untouched = raw_mt == self.content(pair.target).text if raw_mt else origin == "machine"
            # Pre-translation can be set up to mark its output final, with nobody having read it.
            own_state = "translated" if state == "confirmed" and origin == "machine" and untouched else state
            own_origin = "machine" if untouched and origin == "unknown" else origin
            statuses.append(Status(own_state, own_origin, skip, raw_mt, comments))
        return statuses

    def machine_translations(self, unit: Node) -> dict[str, str]:
        """The first raw machine translation offered for each `mid`; "" stands for the whole unit."""
        found: dict[str, str] = {}
        for offer in unit.children("alt-trans"):
            target = offer.child("target")
            labels = [
                offer.attributes.get(name, "") for name in ("origin", "match-quality", "tool-id", "extype")
            ]
            labels.append(target.attributes.get("state-qualifier", "") if target else "")
            if _MACHINE.search(" ".join(labels)) and (text := self.content(target).text).strip():
                found.setdefault(offer.attributes.get("mid", ""), text)
        return found

    def write(
        self, unit: Node, slots: Sequence[Slot], assessments: Sequence[Assessment], options: WriteOptions
    ) -> None:
        prefix, first_version = unit.prefix, self.root.attributes.get("version") == "1.0"
        if scores := write_scores(assessments):
            purpose = "" if first_version else ' purpose="x-mtqa"'
            context = f'<{prefix}context context-type="{SCORES}">{scores}</{prefix}context>'
            group = (
                f'<{prefix}context-group name="mtqa-{self.number}"{purpose}>{context}</{prefix}context-group>'
            )
            self._add_after_target(unit, {"context-group"}, group)
        self.write_note(unit, unit_note(assessments), "" if first_version else ' annotates="target"')
        if options.its and not first_version and unit.children():
            its.mark_xliff1(self.splicer, unit, self.number, slots, assessments)

    def write_note(self, unit: Node, note: str, attributes: str = "") -> None:
        if not note:
            return
        present = unit.children("note")
        if len(present) == MAX_NOTES:
            self.share_note(present, note)
            return
        markup = f'<{unit.prefix}note from="{AUTHOR}"{attributes}>{escape(seal(note))}</{unit.prefix}note>'
        self._add_after_target(unit, _BEFORE_NOTE, markup)

    def _add_after_target(self, unit: Node, passing: Container[str], markup: str) -> None:
        """After the target and the `passing` elements that follow it: XLIFF 1.1 fixes their order."""
        after, adjoins = None, False
        for child in unit.children():
            adjoins = child.name in _SIDES or (adjoins and child.name in passing)
            if adjoins:
                after = child
        if after:
            self.splicer.add(unit, after, markup)

    def strip(self, unit: Node) -> None:
        # An editor that keeps the earlier translation in an alt-trans may move the notes along with it.
        for holder in (unit, *unit.children("alt-trans")):
            ours = self.strip_notes(holder.children("note"))
            for group in holder.children("context-group"):
                scores = _scores_in(group)
                self.removed += len(scores)
                if self.splicer.take_out(group, scores):
                    ours.append(group)
            self.splicer.take_out(holder, ours, lasting=True)
        self.removed += its.strip(self.splicer, unit)

    def read_back(self, unit: Node, slots: Sequence[Slot]) -> list[Assessment]:
        scores = [context for group in unit.children("context-group") for context in _scores_in(group)]
        return restore(slots, unit.children("note"), scores)


def segment_markers(node: Node | None) -> tuple[dict[str, Node], bool]:
    """The segment markers by `mid`, and whether they fail to account for all the text."""
    markers: dict[str, Node] = {}
    outside = False
    pending = list(reversed(node.content)) if node else []
    while pending:
        part = pending.pop()
        if isinstance(part, str):
            outside = outside or any(character.isalnum() for character in part)
        elif part.name == "mrk" and part.attributes.get("mtype") == "seg":
            mid = part.attributes.get("mid", str(len(markers) + 1))
            outside = outside or mid in markers
            markers.setdefault(mid, part)
        elif part.name == "g" or (part.name == "mrk" and not is_deleted(part)):
            pending += reversed(part.content)
    return markers, outside


def _state(label: str, approved: bool) -> State:
    state = _STATES.get(label) or ("draft" if label.startswith("needs") else "unknown")
    return "confirmed" if approved and state != "draft" else state


def _origin(qualifier: str) -> Origin:
    if not qualifier:
        return "unknown"
    return "machine" if _MACHINE.search(qualifier) else "memory" if _MEMORY.search(qualifier) else "unknown"


def _scores_in(group: Node) -> list[Node]:
    return [context for context in group.children() if context.attributes.get("context-type") == SCORES]


def _across_comments(unit: Node) -> tuple[Comment, ...]:
    properties = unit.child("named-properties")
    if properties is None:
        return ()
    comments = []
    for entry in properties.children():
        values = {value.attributes.get(f"{value.prefix}name"): value.text() for value in entry.children()}
        if entry.attributes.get("name") == "Comment" and values.get("Text"):
            comments.append(Comment(values["Text"], values.get("Author", "")))
    return tuple(comments)
