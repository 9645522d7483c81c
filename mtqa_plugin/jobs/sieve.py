"""Why a pair of texts does not belong in a memory or a corpus, as far as the pair itself shows it."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from mtqa_plugin.checks.base import Context
from mtqa_plugin.checks.registry import condemns_segment, kinds_by_name
from mtqa_plugin.checks.running import Checks
from mtqa_plugin.checks.unrelated import Unrelated, evidence_of, log_odds
from mtqa_plugin.checks.wrong_language import WrongLanguage
from mtqa_plugin.engine.settings import NO_MODEL, Settings
from mtqa_plugin.engine.spacing import spaced
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.measures.measurer import Measurement, Measurer
from mtqa_plugin.model import Model, load_model
from mtqa_plugin.segment import OUTCOMES, Finding, Segment
from mtqa_plugin.wording import Wording

UNRELATED = Unrelated.id
# A unit with several faults is rejected for the first.
REASONS = ("malformed", "empty", "untranslated", "wrong-language", UNRELATED, "tags", "risk", "duplicate")
# Short texts must look more clearly unrelated, or one in ten sound ones would go.
_FULL_SENTENCE_WORDS, _ODDS_BY_MISSING_WORD = 10, 0.4
_KINDS = {
    "untranslated": "untranslated",
    "wrong-language": "wrong-language",
    "tags": "tags",
    "placeholder": "tags",
}
_MODEL = "fast"
_ALIGNING = ["similarity_mean"]  # The cheapest predictor that has the small encoder align the words.


class Fault(NamedTuple):
    reason: str
    message: str


class Sieve:
    """Finds the reason, if any, to reject each segment. As a task for `Measuring`, it goes to each worker."""

    def __init__(self, settings: Settings, max_risk: float | None = None, allowed: Collection[str] = ()):
        self._max_risk, self._allowed = max_risk, allowed
        self._checks = Checks(kinds_by_name().keys() - _KINDS.keys() - _groups_of(_KINDS))
        self._wording = Wording(settings.note_language, settings.wording)
        self._model: Model | None = None
        predictors: Sequence[str] = () if UNRELATED in allowed else _ALIGNING
        if settings.model == NO_MODEL:
            predictors = ()
            if max_risk is not None:
                raise MtqaError(f"a risk needs a model, and the model is {NO_MODEL}")
        elif settings.model or max_risk is not None:
            given = settings.model or _MODEL
            self._model = given if isinstance(given, Model) else load_model(given)
            predictors = self._model.predictors
        self.measurer = Measurer(predictors, settings.encoder_folder) if predictors else None
        if self.measurer and self.measurer.needs_reference:
            raise MtqaError("this model needs reference translations, which a corpus does not have")

    def measurer_for(self, segment: Segment) -> Measurer | None:
        return None if segment.skip else self.measurer

    def conclude(
        self, segments: Sequence[Segment], measurements: Sequence[Measurement | None]
    ) -> list[Fault | None]:
        faults = (self._faults(*each) for each in zip(segments, measurements, strict=True))
        return [first_of([each for each in found if each.reason not in self._allowed]) for found in faults]

    def _faults(self, segment: Segment, measured: Measurement | None) -> list[Fault]:
        if segment.skip in ("not-translated", "no-source"):
            return _emptiness(segment)
        if segment.skip:
            return []
        segment = spaced(segment).segment
        findings = [
            each
            for each in self._checks.find(segment)
            if _is_grave(each) and not _is_formatting(each, segment)
        ]
        faults = [Fault(_KINDS[each.kind], self._wording.message(each)) for each in findings]
        turned = Segment(segment.target, segment.source, segment.target_language, segment.source_language)
        if any(map(_is_grave, WrongLanguage().find(turned, Context()))):
            faults.append(Fault(WrongLanguage.id, "the source seems to be in another language"))
        if "\ufffd" in segment.source + segment.target:
            faults.append(Fault("malformed", "some characters were lost to a wrong encoding"))
        evidence = measured and evidence_of(segment, measured.links)
        if evidence and log_odds(evidence) > _ODDS_BY_MISSING_WORD * max(
            _FULL_SENTENCE_WORDS - evidence.words, 0
        ):
            faults.append(Fault(UNRELATED, "the words of the target do not match those of the source"))
        if measured and self._model and self._max_risk is not None:
            risk = self._model.predict(measured.values[np.newaxis])[0, OUTCOMES.index("any"), 0]
            if risk > self._max_risk:
                faults.append(Fault("risk", f"the risk of an error is {risk:.0%}"))
        return faults


def first_of(faults: Sequence[Fault]) -> Fault | None:
    return min(faults, key=lambda fault: REASONS.index(fault.reason), default=None)


def _emptiness(segment: Segment) -> list[Fault]:
    return [Fault("empty", f"the {'target' if segment.source.strip() else 'source'} has no text")]


def _is_grave(finding: Finding) -> bool:
    """Whether a finding is enough to reject a unit. One foreign word, or a possible loan word, is not."""
    if _KINDS[finding.kind] == "tags":
        return finding.severity == "critical"
    return condemns_segment(finding) and finding.severity != "minor"


def _is_formatting(finding: Finding, segment: Segment) -> bool:
    """Whole pairs of tags that only the target has. Memories are full of them, as for a Chinese font."""
    if finding.reason != "tags-added":
        return False
    source, target = (
        Counter(tag.kind for tag in tags) for tags in (segment.source_tags, segment.target_tags)
    )
    added = target - source
    return not added["empty"] and added["open"] == added["close"] > 0


def _groups_of(kinds: Collection[str]) -> set[str]:
    return {name for name, members in kinds_by_name().items() if not members.isdisjoint(kinds)}
