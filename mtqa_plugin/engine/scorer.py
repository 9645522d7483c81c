"""All that can be said of a segment by itself: its probabilities, and its term and rule findings."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from mtqa_plugin.checks.base import Context
from mtqa_plugin.checks.running import Checks
from mtqa_plugin.engine.settings import NO_MODEL, Settings
from mtqa_plugin.engine.spacing import spaced
from mtqa_plugin.engine.termbases import Termbases
from mtqa_plugin.language.words import count_words
from mtqa_plugin.segment import Finding, Link, Segment, Suspect

if TYPE_CHECKING:  # These load numpy, which a run without a model does not need.
    from mtqa_plugin.measures.measurer import Measurement, Measurer
    from mtqa_plugin.model import Model

DECIMALS = 4


class LoadedModel(NamedTuple):
    """A model, and what measures its predictors."""

    model: Model
    measurer: Measurer


class Score(NamedTuple):
    """A segment's own result, before dismissals, comparisons with other segments and flagging."""

    findings: tuple[Finding, ...] = ()
    words: int = 0
    probabilities: Sequence[Sequence[float]] = ()  # Mean, low and high for each of OUTCOMES.
    over_threshold: Sequence[bool] = ()  # By the model's own thresholds, for each of OUTCOMES.
    suspects: tuple[Suspect, ...] = ()


class Scorer:
    """The models, termbases and checks of a run. Each worker gets a copy, so it holds no open file."""

    def __init__(self, settings: Settings):
        self.checks = Checks(
            settings.disabled_rules, settings.check_options, cache=settings.cache, encoding=settings.encoding
        )
        self.termbases = Termbases(settings.termbase, settings.forbidden_statuses, settings.encoding)
        self._encoder = settings.encoder_folder
        self.has_model = settings.model != NO_MODEL
        self.chosen = self._route(settings.model) if settings.model and self.has_model else None

    def route_for(self, segment: Segment) -> LoadedModel:
        if self.chosen and (segment.reference or not self.chosen.measurer.needs_reference):
            return self.chosen
        return self._with_reference if segment.reference else self._without_reference

    def measurer_for(self, segment: Segment) -> Measurer | None:
        return self.route_for(segment).measurer if self._is_predicted(segment) else None

    def conclude(self, segments: Sequence[Segment], measurements: Sequence[Measurement]) -> list[Score]:
        scores: dict[int, Score] = {}
        places_by_model: dict[Model, list[int]] = {}
        for place, segment in enumerate(segments):
            if segment.skip:
                scores[place] = Score(tuple(self.checks.find(segment)))
            elif not self._is_predicted(segment):
                text = spaced(segment)
                scores[place] = Score(
                    text.restore(self._findings(text.segment)), count_words(text.segment.target)
                )
            else:
                places_by_model.setdefault(self.route_for(segment).model, []).append(place)
        for model, places in places_by_model.items():
            import numpy as np

            texts = [spaced(segments[place]) for place in places]
            words = [count_words(text.segment.target) for text in texts]
            predicted = model.predict(np.stack([measurements[p].values for p in places]))
            flags = model.flags(predicted, np.array(words)).tolist()
            rows = zip(places, texts, words, predicted.round(DECIMALS).tolist(), flags, strict=True)
            for place, text, count, probabilities, over in rows:
                findings = text.restore(self._findings(text.segment, measurements[place].links))
                suspects = text.restore(measurements[place].suspects)
                scores[place] = Score(findings, count, probabilities, over, suspects)
        return [scores[place] for place in range(len(segments))]

    def _is_predicted(self, segment: Segment) -> bool:
        return self.has_model and not segment.skip and bool(segment.source)

    def _findings(self, segment: Segment, links: Sequence[Link] = ()) -> tuple[Finding, ...]:
        termbase = self.termbases.for_language(segment.target_language)
        return tuple(self.checks.find(segment, Context(termbase, links)))

    @cached_property
    def _with_reference(self) -> LoadedModel:
        return self._route("reference")

    @cached_property
    def _without_reference(self) -> LoadedModel:
        return self._route("default")

    def _route(self, given: object) -> LoadedModel:
        from mtqa_plugin.measures.measurer import Measurer
        from mtqa_plugin.model import Model, load_model

        model = given if isinstance(given, Model) else load_model(given)  # type: ignore[arg-type]
        return LoadedModel(model, Measurer(model.predictors, self._encoder))
