"""Findings that a translator has set aside, in a comment or in a file beside the job.

Both say `ignore #3f9a`, then perhaps which kinds. The code comes from the segment's text, so a dismissal
lapses when the text changes.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from mtqa_plugin.engine.fingerprint import CODE_DIGITS, text_code
from mtqa_plugin.engine.kinds import kinds_by_name
from mtqa_plugin.errors import MtqaError, unknown
from mtqa_plugin.files import read_text, write_atomically
from mtqa_plugin.formats import open_document
from mtqa_plugin.formats.document import ReadOptions
from mtqa_plugin.segment import Assessment, Segment

SUFFIX = ".mtqa-ignore"
FORMAT_VERSION = 1
HEADER = re.compile(r"mtqa dismissals, format (\d+)", re.IGNORECASE)
GUESS, EVERYTHING = "guess", "all"
FILLERS = ("the", "and", "a", "only", "for")
WORD = r"(?:ignore|ignoruj|ignorova[tť])"
# What follows the code up to a bracket, a colon or a spaced dash may name kinds; the rest is a reason.
COMMAND = re.compile(
    rf"(?<!\w)(?<!not )(?<!n['’]t )(?<!dont )(?<!never ){WORD}:?\s*"
    rf"\[?#?(?P<code>[0-9a-f]{{{CODE_DIGITS}}})(?:-[0-9a-f]+)?\b\]?"
    r"(?P<kinds>(?:[ ,\t\xa0]+\w[\w-]*)*)",
    re.IGNORECASE,
)
WITHOUT_CODE = re.compile(rf"\W*(?:mtqa\W+)?{WORD}\b[\w\s,-]{{0,30}}\W*", re.IGNORECASE)


def file_beside(job: Path) -> Path:
    return job.with_name(job.name + SUFFIX)


def with_code(assessment: Assessment) -> Assessment:
    """In the file, a note ends in the code that dismisses it."""
    if not assessment.note:
        return assessment
    return replace(assessment, note=f"{assessment.note} [#{text_code(assessment.segment)}]")


def dismissible() -> dict[str, frozenset[str]]:
    """What may follow the code, with the kinds that each word stands for."""
    return kinds_by_name() | {GUESS: frozenset([GUESS])}


def plain_id(segment: Segment) -> str:
    """The id on one line, as the file beside the job has it."""
    return " ".join(segment.id.split())


def words_after(command: re.Match[str]) -> list[str]:
    return command["kinds"].lower().replace(",", " ").split()


class Dismissals:
    def __init__(self, job: Path | None = None):
        self._words = dismissible()
        self._listed: dict[str, list[re.Match[str]]] = {}
        self.without_code: list[Segment] = []  # A few whose comment seems meant for us.
        if job and file_beside(job).is_file():
            self._read(file_beside(job))

    def kinds_for(self, segment: Segment) -> frozenset[str]:
        """The kinds that are dismissed for this text; `EVERYTHING` stands for all."""
        if not segment.comments and not self._listed:
            return frozenset()
        commands = [match for comment in segment.comments for match in COMMAND.finditer(comment.text)]
        if not commands and len(self.without_code) < 3 and any(map(_lacks_code, segment.comments)):
            self.without_code.append(segment)
        code = text_code(segment)
        current = (c for c in commands + self._listed.get(plain_id(segment), []) if c["code"].lower() == code)
        return frozenset(kind for command in current for kind in self._kinds(words_after(command)))

    def _kinds(self, words: Sequence[str]) -> Iterable[str]:
        """The kinds that the first words name. From the first other word on, all is the person's reason."""
        meant = (word for word in words if word not in FILLERS)
        named = (self._words.get(word) or self._words.get(word.removesuffix("s"), ()) for word in meant)
        return [kind for kinds in takewhile(bool, named) for kind in kinds] or [EVERYTHING]

    def _read(self, path: Path) -> None:
        for number, written in enumerate(read_text(path).splitlines(), 1):
            line = " ".join(written.split())
            if header := HEADER.match(line):
                if int(header[1]) > FORMAT_VERSION:
                    raise MtqaError("these dismissals were written by a newer mtqa; please upgrade", path)
            elif line.startswith("# ") or not line:
                continue
            elif command := COMMAND.search(line):
                for word in set(words_after(command)) - self._words.keys():
                    raise MtqaError(unknown("kind", word, self._words).message, path, number)
                name = line[: command.start()].strip().removesuffix(":").strip()
                if not name:
                    raise MtqaError('start the line with the segment\'s id: "7: ignore #3f9a"', path, number)
                self._listed.setdefault(name, []).append(command)
            else:
                raise MtqaError('expected a line such as "7: ignore #3f9a number"', path, number)


def _lacks_code(comment: tuple[str, str]) -> bool:
    return bool(WITHOUT_CODE.fullmatch(comment[0]))


def dismiss(job: Path, segment_id: str, kinds: Sequence[str], options: ReadOptions) -> Path:
    """Add a segment, as it reads now, to the file beside the job."""
    for kind in {kind.lower() for kind in kinds} - dismissible().keys():
        raise unknown("kind", kind, dismissible())
    segments = [segment for segment in open_document(job, options).segments() if segment.id == segment_id]
    codes = dict.fromkeys(map(text_code, segments))
    if not codes:
        raise MtqaError(f'no segment has the id "{segment_id}"', job)
    if len(codes) > 1:
        example = f"{segment_id}: ignore #{next(iter(codes))}"
        advice = f'give --target-lang, or put a line such as "{example}" into {file_beside(job).name}'
        raise MtqaError(f'{len(segments)} segments have the id "{segment_id}"; {advice}', job)
    path = file_beside(job)
    Dismissals(job)  # Refuses a file that could not be read back.
    lines = read_text(path).splitlines() if path.is_file() else [f"mtqa dismissals, format {FORMAT_VERSION}"]
    if (new := " ".join([f"{plain_id(segments[0])}: ignore #{text_code(segments[0])}", *kinds])) not in lines:
        lines.append(new)
    with write_atomically(path) as out:
        out.write("".join(f"{line}\n" for line in lines).encode())
    return path
