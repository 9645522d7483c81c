"""The calls that `mtqa_plugin` offers. Their options are the fields of `Settings`."""

from collections import deque
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from mtqa_plugin import terms
from mtqa_plugin.engine.checker import Checker
from mtqa_plugin.engine.settings import Settings, StrPath, as_paths
from mtqa_plugin.engine.termbases import by_language
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.guard import guarded
from mtqa_plugin.jobs.cleaning import clean_all
from mtqa_plugin.jobs.plan import plan
from mtqa_plugin.jobs.run import Run
from mtqa_plugin.model import load_model
from mtqa_plugin.reports.results import FileResult, RunResult
from mtqa_plugin.segment import Assessment, Segment

__all__ = ["check_file", "check_files", "check_segments", "clean_file", "load_model", "load_termbase"]

_recent: deque[Checker] = deque(maxlen=4)


def load_termbase(
    *paths: StrPath | Iterable[StrPath], forbidden_statuses: Sequence[str] = (), encoding: str | None = None
) -> terms.Termbase:
    """Read termbases and combine them, to use in many checks."""
    listed = [path for given in paths for path in as_paths(given)]
    return terms.load_termbase(*listed, forbidden_statuses=forbidden_statuses, encoding=encoding)


def check_segments(
    segments: Iterable[Segment | Sequence[str]], *, settings: Settings | None = None, **options: Any
) -> list[Assessment]:
    """Assess `Segment`s, (source, target) pairs or (source, target, reference) triples as one document.

    `source_language` and `target_language` serve the segments that name none.
    """
    settings = (settings or Settings()).changed(**options)
    # A closed Checker keeps its models and termbases, and leaves no worker or open file in the caller.
    with kept_checker(settings.changed(source_language=None, target_language=None)) as checker:
        return checker.check(segments, settings.source_language, settings.target_language)


def kept_checker(settings: Settings) -> Checker:
    """The Checker of a recent call with equal settings, or else a new one."""
    settings = settings.changed(termbase=by_language(settings.termbase), wording=dict(settings.wording))
    checker = next((each for each in _recent.copy() if each.settings == settings), None)
    if checker is None:
        _recent.append(checker := Checker(settings))
    return checker


def check_files(
    paths: StrPath | Iterable[StrPath],
    *,
    output: StrPath | None = None,
    in_place: bool = False,
    report: StrPath | Iterable[StrPath] = (),
    reference: StrPath | None = None,
    force: bool = False,
    settings: Settings | None = None,
    **options: Any,
) -> RunResult:
    """Check files and folders. A file that cannot be checked is listed in the result's `failures`.

    Nothing is written without `output`, `in_place` or `report`. With `force`, these replace files that
    were edited or are not mtqa's.
    """
    reports = as_paths(report)
    with guarded(force=force), Checker(settings, **options) as checker, checker.assessor() as assessor:
        run = Run(assessor)
        return run.check(run.plan(as_paths(paths), output, in_place, reference, reports), reference, reports)


def check_file(path: StrPath, **options: Any) -> FileResult:
    """Check one file, with the options of `check_files`. Any failure raises an `MtqaError`."""
    run = check_files([one_file(path)], **options)
    if run.failures:
        raise run.failures[0]
    return run.files[0]


def clean_file(
    path: StrPath, *, output: StrPath | None = None, in_place: bool = False, force: bool = False
) -> int:
    """Count the places that hold something of mtqa's; with `output` or `in_place`, also take them out."""
    cleaned, failures = clean_all(plan([one_file(path)], output, in_place), force)
    if failures:
        raise failures[0]
    for trace in cleaned[0].unread:
        if trace.kind == "archive":
            raise MtqaError(f"not inspected: {trace.why}", trace.path)
    if output is not None and not cleaned[0].output:
        raise MtqaError("mtqa's text cannot be taken out of this file, so no copy was written", path)
    return cleaned[0].places


def one_file(path: StrPath) -> StrPath:
    if Path(path).is_dir():
        raise MtqaError("this is a folder, and this call takes one file", path)
    return path
