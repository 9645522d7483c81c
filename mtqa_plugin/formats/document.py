"""What every file format offers to the rest of mtqa."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from mtqa_plugin import limits
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.segment import Assessment, Segment

NOTE_PREFIX = "mtqa: "


class NotBilingual(MtqaError):
    """A readable table or archive that holds no translation job."""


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

    @classmethod
    def of(cls, path: Path) -> "Source":
        return cls(path, lambda: path.open("rb"))


@dataclass(frozen=True)
class ReadOptions:
    source_language: str | None = None
    target_language: str | None = None
    encoding: str | None = None  # Of text files that are not in Unicode and do not declare one.
    properties: bool = False  # Whether `assessments` gives segments their properties.


@dataclass(frozen=True)
class WriteOptions:
    its: bool = False


class Remark(NamedTuple):
    """A sentence for the summary on how a file was read: the columns taken, a sheet passed over."""

    text: str
    unread: bool = False  # What was passed over may hold translations, so a gate must not pass.


class Document(ABC):
    """A file that can be read many times, each time as a stream."""

    format_name = ""  # As `convert --to` names it, if a copy of the file is a conversion to that.
    is_certain_job = True  # False for a table without a header, which a scan of a folder passes over.
    rewritten: Sequence[int] = ()  # After `clean`: the lines of notes that stayed, being rewritten or moved.

    @property
    def inputs(self) -> Sequence[Path]:
        """The other files that this one is read with."""
        return ()

    def remarks(self) -> Iterable[Remark]:
        """What was guessed or passed over in reading the file."""
        return ()

    def remarks_about(self, path: Path) -> list[str]:
        """The remarks, each after the file's path."""
        return [f"{path}: {remark.text}" for remark in self.remarks()]

    @abstractmethod
    def segments(self) -> Iterator[Segment]:
        """Every segment in document order, skipped ones too."""

    @abstractmethod
    def assessments(self) -> Iterator[Assessment]:
        """Each of `segments()`, with the note and the probabilities that mtqa wrote for it earlier."""

    @abstractmethod
    def annotate(self, out: BinaryIO, assessments: Iterable[Assessment], options: WriteOptions) -> None:
        """Copy the file with one assessment for each of `segments()`, replacing what mtqa wrote before."""

    @abstractmethod
    def clean(self, out: BinaryIO) -> int:
        """Copy the file without what mtqa wrote, and count the places that were taken out."""
