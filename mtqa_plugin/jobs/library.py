"""The calls that `mtqa_plugin` offers. Their options are the fields of `Settings`."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from mtqa_plugin import terms
from mtqa_plugin.engine.settings import Settings, StrPath, as_paths
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.xml.languages import language_code
from mtqa_plugin.jobs.cleaning import clean_all
from mtqa_plugin.jobs.dismissals import Dismissals
from mtqa_plugin.jobs.plan import plan
from mtqa_plugin.jobs.reading import narrowed, require_references
from mtqa_plugin.jobs.run import Checker
from mtqa_plugin.limits import MAX_SEGMENT_CHARACTERS
from mtqa_plugin.model import load_model
from mtqa_plugin.reports.results import FileResult, RunResult
from mtqa_plugin.segment import Assessment, Segment

__all__ = ["check_file", "check_files", "check_segments", "clean_file", "load_model", "load_termbase"]


def load_termbase(
    *paths: StrPath | Iterable[StrPath], forbidden_statuses: Sequence[str] = ()
) -> terms.Termbase:
    """Read termbases and combine them, to use in many checks."""
    listed = [path for given in paths for path in as_paths(given)]
    return terms.load_termbase(*listed, forbidden_statuses=forbidden_statuses)


def check_segments(
    segments: Iterable[Segment | Sequence[str]], *, settings: Settings | None = None, **options: Any
) -> list[Assessment]:
    """Assess `Segment`s, (source, target) pairs or (source, target, reference) triples as one document.

    `source_language` and `target_language` serve the segments that name none.
    """
    settings = (settings or Settings()).changed(**options)
    listed = [as_segment(item, number, settings) for number, item in enumerate(segments, 1)]
    with closing(Checker(settings)) as checker:
        if listed:
            require_references(checker.scorer, listed)
        checker.scorer.termbases.require_use({(s.source_language, s.target_language): 0 for s in listed})
        return list(checker.assess(narrowed(listed, settings), Dismissals())[0])


def check_files(
    paths: StrPath | Iterable[StrPath],
    *,
    output: StrPath | None = None,
    in_place: bool = False,
    report: StrPath | Iterable[StrPath] = (),
    reference: StrPath | None = None,
    settings: Settings | None = None,
    **options: Any,
) -> RunResult:
    """Check files and folders. A file that cannot be checked is listed in the result's `failures`.

    Nothing is written without `output`, `in_place` or `report`.
    """
    reports = as_paths(report)
    with closing(Checker((settings or Settings()).changed(**options))) as checker:
        planned = checker.plan(as_paths(paths), output, in_place, reference, reports)
        return checker.check(planned, reference, reports)


def check_file(path: StrPath, **options: Any) -> FileResult:
    """Check one file, with the options of `check_files`. Any failure raises an `MtqaError`."""
    run = check_files([one_file(path)], **options)
    if run.failures:
        raise run.failures[0]
    return run.files[0]


def clean_file(path: StrPath, *, output: StrPath | None = None, in_place: bool = False) -> int:
    """Count the places that hold something of mtqa's; with `output` or `in_place`, also take them out."""
    cleaned, failures = clean_all(plan([one_file(path)], output, in_place))
    if failures:
        raise failures[0]
    return cleaned[0].places


def one_file(path: StrPath) -> StrPath:
    if Path(path).is_dir():
        raise MtqaError("this is a folder, and this call takes one file", path)
    return path


def code_of(label: str | None) -> str:
    """As a file's languages are read, so that the same text gives the same result here."""
    code = language_code(label) if label else ""
    if code is None:
        raise MtqaError(f'"{label}" is not a language code')
    return code


def as_segment(item: Segment | Sequence[str], number: int, settings: Settings) -> Segment:
    if not isinstance(item, Segment):
        texts = list(item) if isinstance(item, tuple | list) else []
        if len(texts) not in (2, 3) or not all(
            isinstance(text, str) for text in [*texts[:2], texts[-1] or ""]
        ):
            raise MtqaError(
                f"item {number} is not a Segment, (source, target) or (source, target, reference)"
            )
        item = Segment(texts[0], texts[1], reference=texts[2] if len(texts) == 3 else None)
    segment = replace(
        item,
        id=item.id or str(number),
        source_language=code_of(item.source_language or settings.source_language),
        target_language=code_of(item.target_language or settings.target_language),
    )
    if not (segment.source_language and segment.target_language):
        raise MtqaError(f"segment {segment.id} has no languages; give source_language and target_language")
    if max(map(len, (segment.source, segment.target, segment.reference or ""))) > MAX_SEGMENT_CHARACTERS:
        raise MtqaError(
            f"segment {segment.id} is longer than {MAX_SEGMENT_CHARACTERS:,} characters; split it"
        )
    if segment.skip or (segment.target.strip() and segment.source.strip()):
        return segment
    return replace(segment, skip="not-translated" if segment.source.strip() else "no-source")
