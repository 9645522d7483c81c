"""An assessment as an editor shows it: each finding and each doubt with a stretch of the target."""

from collections.abc import Iterator
from dataclasses import replace

from mtqa_plugin.checks.registry import condemns_segment
from mtqa_plugin.formats.xml.its import SUSPECT_TYPES
from mtqa_plugin.language.words import words
from mtqa_plugin.reports.labels import LIKELY_ERROR
from mtqa_plugin.segment import Assessment, Finding
from mtqa_plugin.wording import Wording
from mtqa_plugin.wording.note import Guess, guess_sentence, overlaps


def underlines(assessment: Assessment, wording: Wording) -> list[Finding]:
    """Findings, then doubts as findings of the kind `likely-error`. None is empty, if the target has text."""
    marks = [*assessment.findings, *_doubts(assessment, wording)]
    target = assessment.segment.target
    # What has no place takes the whole target, unless that would hide the places of the others.
    first = words(target)[:1] if any(mark.start is not None for mark in marks) else ()
    anywhere = (first[0].start, first[0].end) if first else (0, len(target))
    return [_visible(mark, target, anywhere) for mark in marks]


def _doubts(assessment: Assessment, wording: Wording) -> Iterator[Finding]:
    """What the segment's note says of the model's guess, one suspect at a time."""
    segment, findings = assessment.segment, assessment.findings
    if not assessment.doubted or any(map(condemns_segment, findings)):
        return
    risk = assessment.probabilities["any"].mean
    news = [each for each in assessment.suspects if not any(overlaps(each, found) for found in findings)]
    for suspect in news:
        message = guess_sentence(segment, findings, Guess(risk, (), [suspect]), wording)
        its_type = SUSPECT_TYPES.get(suspect.category, "other")
        yield Finding(LIKELY_ERROR, "minor", message, suspect.start, suspect.end, its_type=its_type)
    whole = Guess(risk, assessment.doubted, assessment.suspects)
    if not news and (message := guess_sentence(segment, findings, whole, wording)):
        yield Finding(
            LIKELY_ERROR, "minor", message, its_type=SUSPECT_TYPES.get(whole.categories[0], "other")
        )


def _visible(mark: Finding, target: str, anywhere: tuple[int, int]) -> Finding:
    if mark.start is None or mark.end is None:
        return replace(mark, start=anywhere[0], end=anywhere[1], replacements=())
    if mark.start < mark.end:
        return mark
    # A place between two characters takes one of them along, and so do its replacements.
    start = max(mark.start - 1, 0)
    end = min(start + 1, len(target))
    widened = tuple(target[start : mark.start] + each + target[mark.end : end] for each in mark.replacements)
    return replace(mark, start=start, end=end, replacements=widened)
