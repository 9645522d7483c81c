"""What a check is. To add one, subclass `Check` or `RunCheck` in a new file and name that in the registry."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol, TypeVar

from mtqa_plugin.segment import Finding, Link, Segment, Severity

if TYPE_CHECKING:
    from mtqa_plugin.terms import Termbase

T = TypeVar("T")
Place = tuple[int | None, int | None]
NOWHERE: Place = None, None


class Option(NamedTuple):
    """A repeatable setting: `--name` on the command line, `name` in a settings file and in the library."""

    name: str
    help: str
    is_file: bool = True


@dataclass
class Context:
    """What is known about one segment besides its text."""

    termbase: "Termbase | None" = None
    links: Sequence[Link] = ()  # Empty without the encoder.
    _done: dict[object, Any] = field(default_factory=dict)

    def once(self, work: Callable[..., T], *arguments: Any) -> T:
        """The result of work that several checks need for this segment."""
        if work not in self._done:
            self._done[work] = work(*arguments)
        return self._done[work]


class Check:
    """It looks at one segment at a time. Threads share it and workers get a pickled copy."""

    id: ClassVar[str]  # The kind of its findings.
    description: ClassVar[str]  # One sentence for the translator.
    severity: ClassVar[Severity] = "minor"  # Unless a finding names another.
    its_type: ClassVar[str] = "other"  # A locQualityIssueType of ITS 2.0.
    messages: ClassVar[Mapping[str, Mapping[str, str]]] = {}  # Templates by language, then by reason.
    options: ClassVar[Sequence[Option]] = ()  # Each one's values, maybe none, are a keyword of __init__.
    settings: ClassVar[Sequence[str]] = ()  # More keywords of __init__: "cache" or "encoding".
    group: ClassVar[str] = ""  # A name for it and its like together.
    needs_source: ClassVar[bool] = True
    per_form: ClassVar[bool] = False  # Whether it gets each plural form apart, without its placeholders.
    sees_skipped: ClassVar[bool] = False  # Whether it also gets skipped segments and empty targets.
    condemning: ClassVar[Sequence[str]] = ()  # The reasons for which the whole segment must be redone.
    spares_condemned: ClassVar[bool] = False  # Whether it keeps quiet about such a segment.
    # Where findings of one reason are one slip repeated: the details that they must share too.
    slip_details: ClassVar[Sequence[str] | None] = None

    def find(self, segment: Segment, context: Context) -> Iterable[Finding]:
        return ()

    def completed(self, segments: Iterable[Segment]) -> Iterable[Segment]:
        """The segments with what `find` needs of data that is too large to copy to the workers."""
        return segments

    def describe(self, languages: Sequence[str]) -> Iterable[str]:
        """Sentences for the summary of a run with these target languages."""
        return ()

    @classmethod
    def finding(
        cls,
        reason: str,
        in_target: Place = NOWHERE,
        in_source: Place = NOWHERE,
        /,
        *,
        severity: Severity | None = None,
        replacements: Iterable[str] = (),
        **details: str,
    ) -> Finding:
        """`details` fill the message that `reason` names."""
        kind, level = cls.id, severity or cls.severity
        return Finding(
            kind, level, "", *in_target, *in_source, reason, details, cls.its_type, tuple(replacements)
        )


class Comparison(Protocol):
    """The state of a `RunCheck` during one run. It is given every segment, then asked once."""

    def add(self, index: int, segment: Segment) -> None: ...

    def findings(self) -> Iterator[tuple[int, Finding]]:
        """By rising index."""

    def close(self) -> None: ...


class RunCheck(Check):
    """It compares the segments of a file, in the main process."""

    # Whether it compares those of all the files of a run. Its comparison then has `begin(name)` for each.
    spans_files: ClassVar[bool] = False

    def start(self) -> Comparison:
        raise NotImplementedError
