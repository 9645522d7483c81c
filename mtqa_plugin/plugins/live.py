"""A warm Checker for callers that each bring a segment or a few."""

import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mtqa_plugin.engine.checker import Checker
from mtqa_plugin.engine.dismissals import Dismissals
from mtqa_plugin.engine.intake import as_segment, code_of, narrowed
from mtqa_plugin.engine.measuring import work_on
from mtqa_plugin.engine.scorer import Scorer
from mtqa_plugin.engine.settings import Settings
from mtqa_plugin.engine.store import Store
from mtqa_plugin.engine.workers import usable_cores
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.jobs.notices import untested_pairs
from mtqa_plugin.language.codes import same_language
from mtqa_plugin.plugins.batches import Batches
from mtqa_plugin.segment import Assessment, Segment
from mtqa_plugin.wording import Wording

LONGEST_LANGUAGE_CODE = 35
PAIRS_REMEMBERED = 256


class Refusal(Exception):
    """A request that is turned down, with its HTTP status. The text goes to the caller and to no log."""

    def __init__(self, message: str, status: int = 400):
        super().__init__(message)
        self.status = status


def failure_of(error: Exception) -> str:
    """A line for a log. The exception's own words are left out, since they may quote the text."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"unexpected {type(error).__name__} in {Path(frame.filename).name}, line {frame.lineno}"


class Answer(NamedTuple):
    assessments: list[Assessment]
    notices: list[str]  # What was and was not checked for these languages.


class LiveChecker:
    """Each call is a document of its own, whatever it is measured together with. Threads may share one.

    `tell` hears the notices of each pair of languages when it is first checked.
    """

    def __init__(self, settings: Settings, tell: Callable[[str], None] = lambda notice: None):
        self.settings = settings.changed(
            # An editor says neither where a translation came from nor what its state is.
            origins=settings.origins and (*settings.origins, "unknown"),
            states=settings.states and (*settings.states, "unknown"),
        )
        self.wording = Wording(settings.note_language, settings.wording)
        self._languages = code_of(settings.source_language), code_of(settings.target_language)
        self._checker, self._tell = Checker(self.settings), tell
        self._batches = Batches(settings.workers or usable_cores())
        self._notices: dict[tuple[Scorer, str, str], list[str]] = {}

    def close(self) -> None:
        self._batches.close()
        self._checker.close()

    def warm_up(self) -> None:
        """Load the model and the likeliest languages now, so that the first caller does not wait."""
        source, target = self._languages
        texts = "Open the 2 valves.", "Otvorte 3 ventyly."  # Only faults make the checks load all they have.
        trial = Segment(*texts, source or "en", target or "sk")
        with self._checker.assessor() as assessor:
            if source and target:
                assessor.scorer.termbases.require_use([(source, target)])
            work_on(assessor.scorer, [(trial, None)])

    def check(self, segments: Sequence[Segment]) -> Answer:
        """One assessment for each segment. A target without a source gets the checks that need none."""
        try:
            listed = [self._taken_in(segment, number) for number, segment in enumerate(segments, 1)]
        except MtqaError as error:
            raise Refusal(error.message) from error
        with self._checker.assessor() as lent:
            # No share of one segment's words would ever hold that segment, so thresholds decide there.
            is_single = len(listed) == 1 and self.settings.budget is not None
            assessor = replace(lent, settings=self.settings.changed(budget=None)) if is_single else lent
            assessments, _ = assessor.assess(
                narrowed(listed, self.settings),
                Dismissals(),
                Store(),
                scoring=lambda segments, _: self._batches.stream(lent.measuring, segments),
            )
        firsts = {(each.source_language, each.target_language): each for each in listed if each.source}
        notices = (notice for each in firsts.values() for notice in self._notices_on(lent.scorer, each))
        return Answer(list(assessments), list(dict.fromkeys(notices)))

    def _taken_in(self, segment: Segment, number: int) -> Segment:
        given = segment.source_language, segment.target_language
        if max(map(len, given)) > LONGEST_LANGUAGE_CODE:
            raise MtqaError(f"a language code has at most {LONGEST_LANGUAGE_CODE} characters")
        # Okapi leaves out the region, which the settings may know.
        source, target = (
            own if not code or (code.isalpha() and same_language(code, own)) else code
            for code, own in zip(given, self._languages, strict=True)
        )
        unnamed = replace(segment, source_language="", target_language="")
        return as_segment(unnamed, number, source, target, needs_source=False)

    def _notices_on(self, scorer: Scorer, segment: Segment) -> list[str]:
        pair = segment.source_language, segment.target_language
        if (notices := self._notices.get((scorer, *pair))) is None:
            notices = scorer.termbases.describe([pair])
            model = scorer.route_for(segment).model if scorer.has_model else None
            notices += [*scorer.checks.describe([pair[1]]), *untested_pairs([(model, pair)])]
            recent = list(self._notices.items())[-PAIRS_REMEMBERED:]
            kept = {key: value for key, value in recent if key[0] is scorer}
            self._notices = kept | {(scorer, *pair): notices}
            for notice in notices:
                self._tell(notice)
        return notices
