"""The file beside a job that lists its dismissals, one a line: `7: ignore #3f9a number`.

Its first line is `mtqa dismissals, format 1`, and a remark starts with a hash and a space.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mtqa_plugin.engine.dismissals import COMMAND, Dismissals, dismissible, plain_id, words_after
from mtqa_plugin.engine.fingerprint import text_code
from mtqa_plugin.errors import MtqaError, unknown
from mtqa_plugin.files import read_text, write_atomically
from mtqa_plugin.formats import open_document
from mtqa_plugin.formats.document import ReadOptions
from mtqa_plugin.guard import mode_for
from mtqa_plugin.segment import Assessment

SUFFIX = ".mtqa-ignore"
FORMAT_VERSION = 1
HEADER = re.compile(r"mtqa dismissals, format (\d+)", re.IGNORECASE)


def file_beside(job: Path) -> Path:
    return job.with_name(job.name + SUFFIX)


def with_code(assessment: Assessment) -> Assessment:
    """The assessment with the code that dismisses it at the end of its note."""
    if not assessment.note:
        return assessment
    return replace(assessment, note=f"{assessment.note} [#{text_code(assessment.segment)}]")


def read_dismissals(job: Path) -> Dismissals:
    path, words = file_beside(job), dismissible()
    listed: dict[str, list[re.Match[str]]] = {}
    for number, written in enumerate(read_text(path).splitlines() if path.is_file() else (), 1):
        line = " ".join(written.split())
        if header := HEADER.match(line):
            if int(header[1]) > FORMAT_VERSION:
                raise MtqaError("these dismissals were written by a newer mtqa; please upgrade", path)
        elif line.startswith("# ") or not line:
            continue
        elif command := COMMAND.search(line):
            for word in set(words_after(command)) - words.keys():
                raise MtqaError(unknown("kind", word, words).message, path, number)
            name = line[: command.start()].strip().removesuffix(":").strip()
            if not name:
                raise MtqaError('start the line with the segment\'s id: "7: ignore #3f9a"', path, number)
            listed.setdefault(name, []).append(command)
        else:
            raise MtqaError('expected a line such as "7: ignore #3f9a number"', path, number)
    return Dismissals(listed)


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
    read_dismissals(job)  # Refuses a file that could not be read back.
    lines = read_text(path).splitlines() if path.is_file() else [f"mtqa dismissals, format {FORMAT_VERSION}"]
    if (new := " ".join([f"{plain_id(segments[0])}: ignore #{text_code(segments[0])}", *kinds])) not in lines:
        lines.append(new)
    with write_atomically(path, mode_for([job])) as out:
        out.write("".join(f"{line}\n" for line in lines).encode())
    return path
