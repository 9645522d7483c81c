"""The plain data that all packages share. Offsets count code points of text without inline tags."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

CATEGORIES = ("predication", "modality", "correlativeness", "compound", "lexical")
OUTCOMES = ("any", "major", *CATEGORIES)

Severity = Literal["minor", "major", "critical"]
SEVERITIES: tuple[Severity, ...] = ("minor", "major", "critical")
Skip = Literal["locked", "do-not-translate", "not-translated", "no-source", "filtered"]
# "translated" only claims that a translation exists; "confirmed" says that a person approved it.
State = Literal["unknown", "new", "draft", "translated", "confirmed"]
Origin = Literal["unknown", "machine", "memory", "human", "source"]
REPEATED_FROM = 10  # The segments that one slip must be in to be noted only once.
GETTEXT = "gettext"
SUBFLOW = "-sub"  # Ends the key of the tags around a text within the text, such as a footnote.


class Tag(NamedTuple):
    """An inline tag, kept apart from the text."""

    position: int
    kind: Literal["open", "close", "empty"]
    key: str  # Equal for the same tag in source and target, and for the two ends of a pair.
    code: str = ""  # What the tag stands for in the original document, where the file says.


class Comment(NamedTuple):
    """A comment that someone other than mtqa wrote."""

    text: str
    author: str = ""


class Plural(NamedTuple):
    """A segment's place in a message with several plural forms."""

    form: str  # gettext's number, a CLDR category such as "few", or one count as in "=0".
    message: str = ""  # What the segments of one message share, where each form is named by its category.
    sources: tuple[str, ...] = ()  # The singular and the plural source, where the file has both.
    formula: str = ""  # The C expression that picks a numbered form.
    declared: int = 0  # On the last form of a message with too few or too many: how many there should be.


class TagHints(NamedTuple):
    """What a file says about the tags of a segment, by their keys."""

    may_go: frozenset[str] = frozenset()
    may_come: frozenset[str] = frozenset()
    sequences: tuple[tuple[str, ...], ...] = ()  # Tags that must stay together, in this order.


class Limit(NamedTuple):
    """How long the file lets a target be."""

    most: int | None
    unit: str = "characters"  # Or "lines", or the encoding whose bytes count, such as "utf-8".
    least: int = 0
    size: int | None = None  # What the reader measured, since a limit may span more than this target.


class Match(NamedTuple):
    """What the translation memories have for a source."""

    percent: int  # 100 for the same text and tags; 95 to 99 where only the letters are the same.
    translations: tuple[str, ...] = ()  # Of the same text, the best first.


@dataclass(frozen=True, slots=True)
class Segment:
    source: str
    target: str
    source_language: str = ""
    target_language: str = ""
    id: str = ""  # As a person would look it up; real files repeat ids.
    reference: str | None = None
    source_tags: tuple[Tag, ...] = ()
    target_tags: tuple[Tag, ...] = ()
    protected: tuple[tuple[int, int], ...] = ()  # Spans of the source that must stay untranslated.
    skip: Skip | None = None
    state: State = "unknown"
    origin: Origin = "unknown"
    raw_mt: str | None = None
    comments: tuple[Comment, ...] = ()
    part: str = ""  # The original file or archive member that holds the segment.
    line: int | None = None
    flags: tuple[str, ...] = ()  # Such as "c-format" and "fuzzy". Those of a PO entry start with GETTEXT.
    variant: str = ""  # A context or gender that permits another translation of the same source.
    plural: Plural | None = None
    tag_hints: TagHints | None = None
    limits: tuple[Limit, ...] = ()
    match: Match | None = None


class Link(NamedTuple):
    """A source word and the target word that translates it."""

    source_start: int
    source_end: int
    target_start: int
    target_end: int
    strength: float  # How surely the two choose each other among the words at hand, from 0 to 1.
    likeness: float = 0.0  # The cosine of their states, whatever other words there are.


@dataclass(frozen=True, slots=True)
class Finding:
    """A fact about a segment. `reason` names the sentence that `details` fill to make `message`."""

    kind: str
    severity: Severity
    message: str = ""
    start: int | None = None
    end: int | None = None
    source_start: int | None = None
    source_end: int | None = None
    reason: str = ""
    details: Mapping[str, str] = field(default_factory=dict)
    its_type: str = "other"
    replacements: tuple[str, ...] = ()  # What could stand from `start` to `end` instead, the best first.
    repeats: int = 0  # On the first finding of a slip that runs through the document: in how many segments.
    folded: bool = False  # A later finding of such a slip, which flags nothing by itself.


class Suspect(NamedTuple):
    """Words that the model doubts."""

    start: int | None
    end: int | None
    category: str
    probability: float
    source_start: int | None = None
    source_end: int | None = None


class Probability(NamedTuple):
    """The mean over the bootstrap fits, and its 95% interval."""

    mean: float
    low: float
    high: float


def per_word(probability: float, words: int) -> float:
    """Risk per word, by which segments are ranked. Rounded, so that a document has few distinct values."""
    return round(probability / max(words, 1), 5)


@dataclass(frozen=True, slots=True)
class Assessment:
    """All that mtqa has to say about one segment."""

    segment: Segment
    probabilities: Mapping[str, Probability] = field(default_factory=dict)  # Empty when not scored.
    suspects: tuple[Suspect, ...] = ()
    findings: tuple[Finding, ...] = ()
    flagged: bool = False
    note: str = ""  # Without the leading "mtqa: "; empty when no note is to be written.
    words: int = 0  # Target words, the unit of reading effort.
    model: str = ""
    doubted: tuple[str, ...] = ()  # If the model flags the segment: the categories named, or `any`.

    @property
    def match(self) -> int:
        """The percentage of the best match in a translation memory; 0 for none."""
        return self.segment.match.percent if self.segment.match else 0
