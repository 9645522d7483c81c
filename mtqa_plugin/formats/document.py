"""What every file format offers to the rest of mtqa."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Protocol

from mtqa_plugin import limits
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.segment import Assessment, Segment

NOTE_PREFIX = "mtqa: "


class NotBilingual(MtqaError):
    """A sound table or archive that holds no translation job."""


def file_changed(path: Path) -> MtqaError:
    """For assessments that are more or fewer than the file's segments."""
    return MtqaError("the file changed while it was being checked; run the check again", path)


def refuse_long_segment(texts: Iterable[str], path: Path, line: int | None) -> None:
    if max(map(len, texts)) > limits.MAX_SEGMENT_CHARACTERS:
        raise MtqaError(f"a segment is longer than {limits.MAX_SEGMENT_CHARACTERS:,} characters", path, line)


@dataclass(frozen=True)
class Source:
    """Bytes that can be opened many times: a file, or a member of an archive."""

    path: Path  # What messages call it. Its extension picks the format.
    open: Callable[[], BinaryIO]


@dataclass(frozen=True)
class ReadOptions:
    source_language: str | None = None
    target_language: str | None = None


@dataclass(frozen=True)
class WriteOptions:
    its: bool = False


class Document(Protocol):
    """A file that can be read many times, each time as a stream."""

    def segments(self) -> Iterator[Segment]:
        """Every segment in document order, skipped ones too."""

    def assessments(self) -> Iterator[Assessment]:
        """Each of `segments()`, with the note and the probabilities that mtqa wrote for it earlier."""

    def annotate(self, out: BinaryIO, assessments: Iterable[Assessment], options: WriteOptions) -> None:
        """Copy the file with one assessment for each of `segments()`, replacing what mtqa wrote before."""

    def clean(self, out: BinaryIO) -> int:
        """Copy the file without what mtqa wrote, and count the places that were taken out."""
