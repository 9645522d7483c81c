"""Properties: what a file says of a segment that mtqa only carries along, in a conversion.

A property without a value stands for something that was seen and that no writer can carry.
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from operator import attrgetter

from mtqa_plugin.segment import Segment

# Properties of a gettext catalogue, named so that XLIFF and TMX take them as they are.
PO_CONTEXT = "x-po-msgctxt"
PO_FORM = "x-po-plural-form"  # The index of a plural form.
PO_SINGULAR = "x-po-singular"  # The msgid, in a language whose only form translates the plural.
PO_HEADER = "x-po-header"  # This and the next come with the first segment.
PO_HEADER_COMMENTS = "x-po-header-comments"
PO_REFERENCES = "x-po-references"
PO_FLAGS = "x-po-flags"
PO_PREVIOUS = "x-po-previous"
PO_MARKS = {PO_REFERENCES: "#:", PO_FLAGS: "#,", PO_PREVIOUS: "#|"}
PO_NAMES = {  # With what a person calls each.
    PO_CONTEXT: "message contexts",
    PO_FORM: "the numbers of plural forms",
    PO_SINGULAR: "singular sources",
    PO_HEADER: "the catalogue's header",
    PO_HEADER_COMMENTS: "the comments on its header",
    PO_REFERENCES: "places in the program's code",
    PO_FLAGS: "flags such as c-format",
    PO_PREVIOUS: "earlier sources",
}

RESOURCE_NAME = "resname"

# These belong to a whole file, so a count of segments says nothing of them.
OBSOLETE = "obsolete entries"
HEADER = "the file's header"
GROUPS = "groups"
OF_THE_FILE = {OBSOLETE, HEADER, GROUPS, PO_HEADER, PO_HEADER_COMMENTS}

Property = tuple[str, str | None]


@dataclass(frozen=True, slots=True)
class _SegmentWithProperties(Segment):
    properties: tuple[Property, ...] = ()


_FIELDS = attrgetter(*(field.name for field in fields(Segment)))


def with_properties(segment: Segment, properties: Iterable[Property]) -> Segment:
    distinct = tuple(dict.fromkeys(properties))
    return _SegmentWithProperties(*_FIELDS(segment), distinct) if distinct else segment  # type: ignore[call-arg]


def properties_of(segment: Segment) -> tuple[Property, ...]:
    return segment.properties if isinstance(segment, _SegmentWithProperties) else ()
