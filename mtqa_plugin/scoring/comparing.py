"""What a post-editor changed in a job, and how much of it mtqa had flagged."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from rapidfuzz.distance import Levenshtein

from mtqa_plugin.engine.checker import Assessor, Checker
from mtqa_plugin.engine.progress import Progress, no_progress
from mtqa_plugin.engine.settings import Settings, StrPath, as_paths
from mtqa_plugin.engine.spacing import spaced
from mtqa_plugin.engine.store import Store, Stored
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import is_text_name, member_of
from mtqa_plugin.formats.aligned_text import partners
from mtqa_plugin.guard import guarded, identity
from mtqa_plugin.jobs.dismissals import read_dismissals
from mtqa_plugin.jobs.notices import passed_over
from mtqa_plugin.jobs.outputs import do_each
from mtqa_plugin.jobs.plan import Job, plan
from mtqa_plugin.jobs.run import Run
from mtqa_plugin.language.words import count_words
from mtqa_plugin.limits import listing
from mtqa_plugin.measures.reference.ter import count_edits
from mtqa_plugin.measures.reference.text import SplitText
from mtqa_plugin.reports.comparison import check_report_path, write_report
from mtqa_plugin.reports.comparison.results import ComparedFile, Comparison, Edit
from mtqa_plugin.scoring.edit_kinds import categories_told, kinds_of_edits
from mtqa_plugin.scoring.post_edits import EditPair, Pairing
from mtqa_plugin.scoring.word_diff import changes_between
from mtqa_plugin.segment import Assessment, Segment


def compare_files(
    raw: StrPath,
    edited: StrPath | None = None,
    *,
    source: StrPath | None = None,
    report: StrPath | Iterable[StrPath] = (),
    check: bool = True,
    force: bool = False,
    progress: Progress = no_progress,
    settings: Settings | None = None,
    **options: Any,
) -> Comparison:
    """Compare two files or two folders. Without `edited`, `raw` is edited and keeps its raw translation.

    The flags are those that mtqa wrote into `raw`. Where it has none, or `model` is given, it is checked now,
    unless `check` is false. The options are the fields of `Settings`. A file of a folder that cannot be
    compared is listed in the result's `failures`; any other failure raises an `MtqaError`.
    """
    raw, reports = Path(raw), as_paths(report)
    edited, source = (None if each is None else Path(each) for each in (edited, source))
    for path in filter(None, (raw, edited, source)):
        if not path.exists():
            raise MtqaError("cannot read: No such file or directory", path)
    if edited and (identity(edited) == identity(raw) or edited.is_dir() != raw.is_dir()):
        raise MtqaError("give two different files or two folders: the raw translation, then its post-edit")
    if source and (raw.is_dir() or not edited):
        raise MtqaError("--source goes with two files of plain text")
    for path in reports:
        check_report_path(path)
    planned = plan([raw])
    counterparts = {job: edited / job.name if edited and raw.is_dir() else edited for job in planned.jobs}
    notices = [passed_over(planned.passed_over)]
    if edited and edited.is_dir():
        alone = sorted({job.name for job in plan([edited]).jobs} - {job.name for job in planned.jobs})
        notices += [f"Only in {edited}: {listing(list(map(str, alone)))}."] if alone else []
    inputs = [path for job, other in counterparts.items() for path in (job.path, other, source) if path]
    inputs += [other for path in inputs if is_text_name(path) for other in partners(path).values()]
    with (
        Checker(settings, **options) as checker,
        checker.assessor() as assessor,
        guarded([*inputs, *Run(assessor).files_read(None)], reports, force=force),
    ):
        # A settings file's model must not displace the flags that the post-editor saw.
        comparing = _Comparing(assessor, check, bool(options.get("model")), progress)
        failures = list(planned.failures)
        files = do_each(planned.jobs, lambda job: comparing.file(job, counterparts[job], source), failures)
        if failures and not files:
            raise failures[0]
        result = Comparison(files, failures, [*filter(None, notices), *comparing.notices], reports)
        for path in reports:
            write_report(path, result)
    return result


class _Comparing:
    def __init__(self, assessor: Assessor, check: bool, afresh: bool, progress: Progress) -> None:
        self._assessor, self._check, self._afresh, self._progress = assessor, check, afresh, progress
        self._store = Store()
        self.notices: list[str] = []

    def file(self, job: Job, edited: Path | None, source: Path | None) -> ComparedFile:
        pairing = Pairing(self._assessor.settings.read_options)
        pairs = Store().keep(
            pairing.of_two_files(job.path, edited, source)
            if edited
            else pairing.of_one_file(job.path, "give the file as it was before post-editing, then this one")
        )
        if not pairs:
            raise MtqaError("no segment has a post-edit to compare with", edited or job.path)
        assessments, flags = self._flags(job, pairs)
        with self._progress(str(job.name), len(pairs)) as advance:

            def measured() -> Iterator[Edit]:
                for raw, pair in zip(assessments, pairs, strict=True):
                    edit = measure_edit(raw, pair.edited, bool(flags))
                    yield edit._replace(member=member_of(job.path, raw.segment.part))
                    advance(1)

            edits = self._store.keep(measured())
        self.notices += [f"{note}." for note in pairing.notes(job.path)]
        model = next((each.model for each in assessments if each.model), "")
        return ComparedFile(job.path, edited, edits, flags, model)

    def _flags(self, job: Job, pairs: Stored[EditPair]) -> tuple[Stored[Assessment], str]:
        """An assessment of each raw segment, and where its flag comes from."""
        stored = Store().keep(pair.raw for pair in pairs)
        if not self._afresh and any(raw.note or raw.probabilities for raw in stored):
            return stored, "stored"
        if not self._check or all(raw.segment.skip for raw in stored):
            return stored, ""
        # A reference in the file may be the post-edit itself.
        segments = (replace(raw.segment, reference=None) for raw in stored)
        with self._progress(str(job.name), len(pairs)) as advance:
            return self._assessor.assess(segments, read_dismissals(job.path), Store(), advance)[0], "checked"


def measure_edit(raw: Assessment, edited: Segment, has_flags: bool) -> Edit:
    before, after = _text(raw.segment), _text(edited)
    language, risk = raw.segment.target_language, raw.probabilities.get("any")
    kinds: list[str] = []
    word_edits = 0
    new_text = SplitText(after, language)
    if before and before != after:
        kinds = kinds_of_edits(before, after, language) or ["other"]
        if not categories_told(language):
            kinds = [kind if kind == "other" else "words" for kind in kinds]
        word_edits = count_edits(SplitText(before, language), new_text)
    if before and _tags(raw.segment, before == after) != _tags(edited, before == after):
        kinds.append("tags")
    source = _text(raw.segment, of_source=True)
    return Edit(
        raw.segment.id,
        raw.segment.source_language,
        language,
        source,
        before,
        after,
        () if before == after else changes_between(before, after),
        tuple(kinds),
        count_words(source or before),
        Levenshtein.distance(before, after),
        word_edits,
        len(new_text.pieces),
        raw.flagged or bool(raw.note) if has_flags and not raw.segment.skip else None,
        risk.mean if risk else None,
        raw.note,
        edited.state in ("new", "draft"),
    )


def _text(segment: Segment, of_source: bool = False) -> str:
    widened = spaced(segment).segment
    return unicodedata.normalize("NFC", (widened.source if of_source else widened.target).strip())


def _tags(segment: Segment, with_places: bool) -> list[object]:
    """Their places count only where the text is the same, since any edit moves them."""
    lead = len(segment.target) - len(segment.target.lstrip())
    return [(tag.kind, with_places and max(tag.position - lead, 0)) for tag in segment.target_tags]
