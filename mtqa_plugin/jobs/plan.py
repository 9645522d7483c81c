"""Which files a call names and where each result goes. All is settled before anything is written."""

import os
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mtqa_plugin.engine.settings import StrPath
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import FORMATS
from mtqa_plugin.formats.traces import is_report
from mtqa_plugin.guard import identity, require_writable
from mtqa_plugin.jobs.scanning import all_files_in, files_in, holds_job

FORMAT_SUFFIXES = frozenset({".tmx", ".po", ".csv", ".tsv", ".xlsx", ".jsonl", ".json", ".html", ".zip"})


class Job(NamedTuple):
    path: Path
    output: Path | None
    name: Path  # Its path within the folder that was named, or just its name.
    is_named: bool = False  # The call named this file itself, not its folder.


@dataclass
class JobPlan:
    jobs: list[Job] = field(default_factory=list)
    companions: list[Job] = field(default_factory=list)  # A folder's other files, copied as they are.
    passed_over: list[Path] = field(default_factory=list)  # In a readable format, but without translations.
    failures: list[MtqaError] = field(default_factory=list)
    aliases: dict[Path, Path] = field(default_factory=dict)  # What to call files that stand in for pipes.


def plan(
    inputs: Sequence[StrPath],
    output: StrPath | None = None,
    in_place: bool = False,
    *,
    also_read: Collection[Path] = (),
    also_written: Collection[Path] = (),
    every_file: bool = False,
) -> JobPlan:
    """With no `output` and not `in_place`, the jobs have no output.

    With `every_file`, a folder's other files are jobs too, and so are its hidden ones unless it is copied.
    """
    if output is not None and in_place:
        raise MtqaError("give an output or --in-place, not both")
    if output == "":
        raise MtqaError("the output path is empty")
    paths = [Path(each) for each in inputs]
    single = output is not None and names_one_file(output, paths)
    folder = None if output is None or single else Path(output)
    if folder and folder.exists() and not folder.is_dir():
        raise MtqaError("this is a file, but several results need a folder", folder)
    not_jobs = {identity(path) for path in also_read}
    result, seen = JobPlan(), set()
    walk = all_files_in if every_file and not folder else partial(files_in, output=folder)
    for given in paths:
        found = list(walk(given, failures=result.failures)) if given.is_dir() else [given]
        keeps_shape = folder and not folder.resolve().is_relative_to(given.resolve())
        any_job, companions = False, []
        for path in found:
            name = Path(path.name) if path is given else path.relative_to(given)
            job = Job(path, path if in_place else folder / name if folder else None, name, path is given)
            # A link may lead to what is not part of the job.
            belongs = not path.is_symlink() and (keeps_shape or not folder)
            is_job = path is given or (every_file and belongs)
            is_job = is_job or (identity(path) not in not_jobs and holds_job(path))
            any_job |= is_job
            if path.resolve() in seen:
                continue
            if is_job:
                seen.add(path.resolve())
                result.jobs.append(job._replace(output=Path(output)) if single and output else job)
                continue
            if keeps_shape and belongs:
                companions.append(job)
            if path.suffix.lower() in FORMATS and identity(path) not in not_jobs and not is_report(path):
                result.passed_over.append(path)
        if any_job:
            result.companions += companions
        else:
            result.failures.append(MtqaError("this folder holds no bilingual file that mtqa reads", given))
    result.companions = [each for each in result.companions if each.path.resolve() not in seen]
    refuse_clashes(result, in_place, also_read, also_written)
    return result


def names_one_file(output: StrPath, inputs: Sequence[Path]) -> bool:
    path = Path(output)
    if os.fspath(output).endswith(("/", os.sep)) or path.is_dir() or any(each.is_dir() for each in inputs):
        return False
    suffix = path.suffix.lower()
    if len(inputs) > 1:
        if suffix and suffix in {each.suffix.lower() for each in inputs}:
            raise MtqaError("several inputs need an output folder, not a file", path)
        return False
    own = inputs[0].suffix.lower()
    if suffix != own and (
        suffix in FORMAT_SUFFIXES - {".zip"} or (own in FORMAT_SUFFIXES and "xl" in suffix)
    ):
        raise MtqaError(
            f"the output keeps the format of {inputs[0].name}; see --report and `mtqa convert`", path
        )
    return bool(suffix) or path.exists()


def refuse_clashes(
    planned: JobPlan, in_place: bool, also_read: Iterable[Path], also_written: Iterable[Path]
) -> None:
    copies = [*planned.jobs, *planned.companions]
    needed = {identity(path) for path in also_read}
    inputs = {identity(job.path) for job in planned.jobs}
    other_inputs = {identity(job.path) for job in planned.companions}
    writers: dict[Hashable, str] = {}
    results = [(job.output, job) for job in copies if job.output]
    for path, job in [*results, *((path, None) for path in also_written)]:
        key, writer = identity(path), str(job.path) if job else "a report"
        if key in needed:
            raise MtqaError("will not write over this file, which the check reads", path)
        if (key in inputs and not (job and in_place)) or (job and key in other_inputs):
            advice = "; --in-place does that" if job and key == identity(job.path) else ""
            raise MtqaError(f"will not write over an input{advice}", path)
        if key in writers and not (job and in_place):
            both = f"both {writers[key]} and {writer}" if writers[key] != writer else "two reports"
            raise MtqaError(f"{both} would be written here", path)
        writers[key] = writer
        if not job:
            require_writable(path)
