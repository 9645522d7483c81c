"""TMX 1.1 to 1.4. A unit gives one segment for each of its target languages."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NoReturn

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.document import WriteOptions
from mtqa_plugin.formats.notes import seal
from mtqa_plugin.formats.scores import write_scores
from mtqa_plugin.formats.xml.dialect import SCORES, Dialect, Slot, restore
from mtqa_plugin.formats.xml.inline import keyed_like, read_content
from mtqa_plugin.formats.xml.languages import language_code
from mtqa_plugin.formats.xml.node import Node
from mtqa_plugin.formats.xml.splicer import escape, quoted
from mtqa_plugin.language.codes import best_matches
from mtqa_plugin.segment import Assessment, Origin, Segment

_ANY_SOURCE = ("", "*all*")


class Tmx(Dialect):
    unit_name = "tu"

    _declared_source = ""
    _last_target = ""
    _found_source = _found_target = False
    _languages: frozenset[str] = frozenset()

    @classmethod
    def claims(cls, root: Node) -> bool:
        return root.name == "tmx"

    def enter(self, element: Node) -> None:
        if element.name == "header":
            self._declared_source = element.attributes.get("srclang", "")

    def read(self, unit: Node) -> list[Slot]:
        variants = unit.children("tuv")
        labels = tuple([v.attributes.get("xml:lang") or v.attributes.get("lang", "") for v in variants])
        if not self._languages.issuperset(labels):
            self._languages = self._languages.union(labels)
        wanted = self.options.source_language or unit.attributes.get("srclang", "")
        if wanted.lower() in _ANY_SOURCE:
            wanted = self._declared_source
        roles = _roles(labels, wanted, self.options.target_language)
        if roles is None:
            self._refuse("source", "the file does not say which language is the source", unit.line)
        source_index, target_indexes = roles
        source_variant = None if source_index is None else variants[source_index]
        source = read_content(source_variant and source_variant.child("seg"))
        source_language = _code(wanted if source_index is None else labels[source_index])
        self._found_source |= source_index is not None
        self._found_target |= bool(target_indexes)
        shared = self.comments(unit.children("note"))
        slots = []
        for index in target_indexes or (None,):
            variant = None if index is None else variants[index]
            target = read_content(variant and variant.child("seg"))
            if index is not None:
                self._last_target = _code(labels[index])
            skip = self.skip_for(unit, source, target)
            if not skip and not self._last_target:
                raise MtqaError("a translation here names no language in xml:lang", self.path, unit.line)
            segment = Segment(
                source.text,
                target.text,
                source_language,
                self._last_target or _code(self.options.target_language or ""),
                unit.attributes.get("tuid") or str(self.number),
                source_tags=source.tags,
                target_tags=keyed_like(source.tags, target.tags),
                skip=skip,
                origin=_origin(unit, variant),
                comments=shared + self.comments(variant.children("note")) if variant else shared,
                line=unit.line,
            )
            slots.append(Slot(segment, source_variant, variant))
        return slots

    def narrow(self, unit: Node) -> None:
        """Take out the variants in languages that were not asked for, and name the source."""
        slots, variants = self.read(unit), unit.children("tuv")
        others = [v for v in variants if not any(v in (slot.source, slot.target) for slot in slots)]
        if len(others) == len(variants):
            self.splicer.remove(unit)
            return
        for variant in others:
            self.splicer.remove(variant)
        source, stated = (
            slots[0].segment.source_language,
            unit.attributes.get("srclang") or self._declared_source,
        )
        if source and _code(stated) != source:
            self.splicer.replace_attribute(unit, "srclang")
            self.splicer.add_attributes(unit, f" srclang={quoted(source)}")

    def finish(self) -> None:
        if self._languages and not self._found_source:
            wanted = self.options.source_language or self._declared_source
            self._refuse("source", f'no unit has the source language "{wanted}"')
        if self._languages and self.options.target_language and not self._found_target:
            self._refuse("target", f'no unit has a translation into "{self.options.target_language}"')

    def write(
        self, unit: Node, slots: Sequence[Slot], assessments: Sequence[Assessment], options: WriteOptions
    ) -> None:
        bilingual = len(unit.children("tuv")) <= 2
        for slot, assessment in zip(slots, assessments, strict=True):
            holder = unit if bilingual and len(slots) == 1 else slot.target or unit
            prefix, markup = holder.prefix, ""
            if assessment.note.strip():
                markup = f"<{prefix}note>{escape(seal(assessment.note))}</{prefix}note>"
            if scores := write_scores([assessment]):
                markup += f'<{prefix}prop type="{SCORES}">{scores}</{prefix}prop>'
            if markup:
                self.splicer.add(holder, _last_of_preamble(holder), markup)

    def strip(self, unit: Node) -> None:
        for holder in (unit, *unit.children("tuv")):
            scores = _scores_in(holder)
            self.removed += len(scores)
            ours = self.strip_notes(holder.children("note")) + scores
            self.splicer.take_out(holder, ours, lasting=True)

    def read_back(self, unit: Node, slots: Sequence[Slot]) -> list[Assessment]:
        assessments = []
        for slot in slots:
            holders = [slot.target] if slot.target else []
            holders += [unit] if len(slots) == 1 else []
            notes = [note for holder in holders for note in holder.children("note")]
            assessments += restore([slot], notes, [prop for holder in holders for prop in _scores_in(holder)])
        return assessments

    def _refuse(self, side: str, fault: str, line: int | None = None) -> NoReturn:
        offered = ", ".join(sorted({_code(label) for label in self._languages if label})[:40])
        raise MtqaError(f"{fault}; choose one of {offered} with --{side}-lang", self.path, line)


def _code(label: str) -> str:
    return language_code(label) or label


@lru_cache(maxsize=1024)
def _roles(
    labels: tuple[str, ...], source: str, target: str | None
) -> tuple[int | None, tuple[int, ...]] | None:
    """Which variant of a unit is the source and which are targets; None if nothing settles that."""
    if source.lower() in _ANY_SOURCE:
        others = (
            [label for label in labels if label not in best_matches(target, labels)] if target else labels
        )
        if len(others) > 1:
            return None
        sources = list(others)
    else:
        sources = best_matches(source, labels) or [
            label for label in labels if label.lower() == source.lower()
        ]
    source_index = labels.index(sources[0]) if sources else None
    rest = [index for index in range(len(labels)) if index != source_index]
    if target:
        chosen = best_matches(target, [labels[index] for index in rest])
        rest = [index for index in rest if labels[index] in chosen]
    return source_index, tuple(rest)


def _origin(unit: Node, variant: Node | None) -> Origin:
    """TMX has no field for the origin. Tools use a property, or the user name `MT!` as Trados once did."""
    for node in (variant, unit) if variant else ():
        if node.attributes.get("changeid", node.attributes.get("creationid")) == "MT!":
            return "machine"
        for prop in node.children("prop"):
            kind = prop.attributes.get("type", "").lower()
            if kind in ("origin", "x-origin") and prop.text().strip().lower() in ("mt", "nmt"):
                return "machine"
    return "unknown"


def _last_of_preamble(holder: Node) -> Node | None:
    last = None
    for child in holder.children():
        if child.name not in ("note", "prop"):
            break
        last = child
    return last


def _scores_in(holder: Node) -> list[Node]:
    return [prop for prop in holder.children("prop") if prop.attributes.get("type") == SCORES]
