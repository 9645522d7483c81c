"""XLIFF 2.0 to 2.2."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from mtqa_plugin.formats.document import WriteOptions
from mtqa_plugin.formats.notes import AUTHOR, seal
from mtqa_plugin.formats.scores import write_scores
from mtqa_plugin.formats.xml import its
from mtqa_plugin.formats.xml.dialect import MAX_NOTES, SCORES, Dialect, Slot, restore, unit_note
from mtqa_plugin.formats.xml.inline import Protection, read_content
from mtqa_plugin.formats.xml.languages import side_language
from mtqa_plugin.formats.xml.node import Node
from mtqa_plugin.formats.xml.size_limits import SizeModule
from mtqa_plugin.formats.xml.splicer import escape
from mtqa_plugin.formats.xml.xliff2_hints import module_attribute, plural_case, tag_hints
from mtqa_plugin.segment import Assessment, Comment, Segment, Skip, State

_METADATA = "urn:oasis:names:tc:xliff:metadata:2.0"
_CORE = ("notes", "originalData", "segment", "ignorable")
_STATES: dict[str, State] = {
    "initial": "new",
    "translated": "translated",
    "reviewed": "confirmed",
    "final": "confirmed",
}


class Xliff2(Dialect):
    unit_name = "unit"

    @classmethod
    def claims(cls, root: Node) -> bool:
        namespace = root.attributes.get(f"xmlns:{root.prefix}".rstrip(":"), "")
        version = root.attributes.get("version") or namespace.rpartition(":")[2]
        return root.name == "xliff" and version.startswith("2")

    @cached_property
    def _sizes(self) -> SizeModule:
        return SizeModule()

    def enter(self, element: Node) -> None:
        self._sizes.enter(element)

    def read(self, unit: Node) -> list[Slot]:
        original = unit.child("originalData")
        data = (
            {item.attributes.get("id", ""): item.text() for item in original.children()} if original else {}
        )
        source_label = self.options.source_language or self.root.attributes.get("srcLang")
        target_label = self.options.target_language or self.root.attributes.get("trgLang")
        comments = self.comments(_notes(unit))
        name = unit.attributes.get("id") or str(self.number)
        count, matches = len(unit.children("segment")), unit.child("matches")
        protection = Protection(unit.inherited("translate") == "no")
        slots: list[Slot] = []
        hints = None
        for part in unit.children():
            if part.name not in ("segment", "ignorable"):
                continue
            source_node, target_node = part.child("source"), part.child("target")
            source = read_content(source_node, data, protection)
            if part.name == "ignorable":
                continue
            target = read_content(target_node, data)
            skip: Skip | None = self.skip_for(unit, source, target)
            if source.is_all_protected():
                skip = "do-not-translate"
            raw_mt = _raw_mt(matches, part, count) if matches else None
            case = module_attribute(part, "case")
            if hints is None and (source.tags or target.tags):
                hints = tag_hints(unit)
            segment = Segment(
                source.text,
                target.text,
                side_language("source", source_label, source_node, not skip, self.path, unit.line),
                side_language("target", target_label, target_node, not skip, self.path, unit.line),
                f"{name}:{part.attributes.get('id') or len(slots) + 1}" if count > 1 else name,
                source_tags=source.tags,
                target_tags=target.tags,
                protected=source.protected,
                skip=skip,
                state=_state(part),
                origin="machine" if raw_mt == target.text or _is_machine(part) else "unknown",
                raw_mt=raw_mt,
                comments=comments + self._marked_comments(target_node),
                part=unit.inherited("original") or "",
                line=unit.line,
                variant=case,
                plural=plural_case(unit, name, case) if case else None,
                tag_hints=hints if source.tags or target.tags else None,
            )
            slots.append(Slot(segment, source_node, target_node))
        return self._sizes.limited(unit, slots)

    def _marked_comments(self, target: Node | None) -> tuple[Comment, ...]:
        markers = target.descendants() if target else ()
        marks = (marker.attributes for marker in markers if marker.attributes.get("type") == "comment")
        return tuple(Comment(mark["value"]) for mark in marks if "value" in mark)

    def write(
        self, unit: Node, slots: Sequence[Slot], assessments: Sequence[Assessment], options: WriteOptions
    ) -> None:
        note, scores, present = unit_note(assessments), write_scores(assessments), _notes(unit)
        # MateCat counts metadata as notes. We never take a unit that it accepts past its limit.
        count = len(present) + sum(bool(meta.text().strip()) for _, meta in _metas(unit))
        room = MAX_NOTES - count if count <= MAX_NOTES else 2
        if options.its:
            its.mark_xliff2(self.splicer, unit, self.number, slots, assessments)
        if scores and room > bool(note):
            self._write_scores(unit, scores)
        if note and not room:
            self.share_note(present, note)
        elif note:
            self._write_note(unit, note)

    def _write_scores(self, unit: Node, scores: str) -> None:
        metadata = unit.child("metadata")
        mda = metadata.prefix if metadata else "mda:"
        meta = f'<{mda}meta type="{SCORES}">{scores}</{mda}meta>'
        group = f'<{mda}metaGroup category="{AUTHOR}">{meta}</{mda}metaGroup>'
        if metadata:
            self.splicer.append(metadata, group)
        else:
            self.splicer.add(unit, None, f'<mda:metadata xmlns:mda="{_METADATA}">{group}</mda:metadata>')

    def _write_note(self, unit: Node, note: str) -> None:
        notes = unit.child("notes")
        prefix = (notes or unit).prefix
        markup = f'<{prefix}note category="{AUTHOR}" appliesTo="target">{escape(seal(note))}</{prefix}note>'
        if notes:
            self.splicer.append(notes, markup)
            return
        children = unit.children()
        first = next(index for index, child in enumerate(children) if child.name in _CORE)
        self.splicer.add(
            unit, children[first - 1] if first else None, f"<{prefix}notes>{markup}</{prefix}notes>"
        )

    def strip(self, unit: Node) -> None:
        take_out = self.splicer.take_out
        ours = [box for box in unit.children("notes") if take_out(box, self.strip_notes(box.children()))]
        for metadata in unit.children("metadata"):
            self.removed += sum(len(_scores_in(group)) for group in metadata.children())
            groups = [group for group in metadata.children() if take_out(group, _scores_in(group))]
            if take_out(metadata, groups):
                ours.append(metadata)
        take_out(unit, ours, lasting=True)
        self.removed += its.strip(self.splicer, unit)

    def read_back(self, unit: Node, slots: Sequence[Slot]) -> list[Assessment]:
        return restore(slots, _notes(unit), [meta for kind, meta in _metas(unit) if kind == SCORES])


def _notes(unit: Node) -> list[Node]:
    return [note for notes in unit.children("notes") for note in notes.children("note")]


def _metas(unit: Node) -> Iterator[tuple[str | None, Node]]:
    for metadata in unit.children("metadata"):
        yield from (
            (node.attributes.get("type"), node) for node in metadata.descendants() if node.name == "meta"
        )


def _scores_in(group: Node) -> list[Node]:
    return [meta for meta in group.children("meta") if meta.attributes.get("type") == SCORES]


def _raw_mt(matches: Node, segment: Node, count: int) -> str | None:
    """The target of a machine match that refers to this segment, or to a marker in it."""
    ids = {node.attributes.get("id") for node in (segment, *segment.descendants())}
    for match in matches.children():
        reference = match.attributes.get("ref", "").rpartition("#")[2].rpartition("/")[2]
        if match.attributes.get("type") == "mt" and (count == 1 or reference in ids):
            return read_content(match.child("target")).text or None
    return None


def _is_machine(segment: Node) -> bool:
    return segment.attributes.get("subState", "").rpartition(":")[2].lower() in ("mt", "nmt", "mt-suggestion")


def _state(segment: Node) -> State:
    """Pre-translation can be set up to mark its output final, with nobody having read it."""
    state = _STATES.get(segment.attributes.get("state", ""), "unknown")
    return "translated" if state == "confirmed" and _is_machine(segment) else state
