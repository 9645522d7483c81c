"""One short comment for a segment: the facts, most urgent first, then the model's guess."""

from collections.abc import Sequence
from typing import NamedTuple

from mtqa_plugin.checks.registry import built_in, condemns_segment
from mtqa_plugin.limits import shorten
from mtqa_plugin.segment import SEVERITIES, Finding, Segment, Suspect
from mtqa_plugin.wording.phrases import Wording

FINDINGS_SHOWN = 4
CATEGORIES_SHOWN = 2
PLACES_SHOWN = 2
QUOTE_LENGTH = 40
MESSAGE_LENGTH = 240
LIKELY_FROM = 0.5


class Guess(NamedTuple):
    """The model's estimate for a segment that it flags."""

    risk: float  # The probability of any error, which is what flags it.
    categories: Sequence[str]  # Those worth naming, likeliest first, or else "any".
    suspects: Sequence[Suspect]


def urgency(finding: Finding) -> tuple[int, bool, bool, int]:
    """A sort key: by severity, then findings on the whole segment, then by kind, terms first."""
    kind = [*built_in(), finding.kind].index(finding.kind)
    return -SEVERITIES.index(finding.severity), not condemns_segment(finding), finding.folded, kind


def write_note(segment: Segment, findings: Sequence[Finding], guess: Guess | None, wording: Wording) -> str:
    """`findings` have their messages and are in order of urgency."""
    sentences = []
    if findings:
        messages = list(dict.fromkeys(finding_sentence(finding, wording) for finding in findings))
        if len(messages) > FINDINGS_SHOWN + 1:
            messages[FINDINGS_SHOWN:] = [wording.say("note-more", count=len(messages) - FINDINGS_SHOWN)]
        sentences.append("; ".join(messages))
    if guess and not any(map(condemns_segment, findings)):
        sentences += filter(None, [guess_sentence(segment, findings, guess, wording)])
    return " ".join(sentence if sentence.endswith((".", "?")) else f"{sentence}." for sentence in sentences)


def finding_sentence(finding: Finding, wording: Wording) -> str:
    message = shorten(finding.message, MESSAGE_LENGTH)
    return (
        wording.say("note-repeated", message=message, count=finding.repeats) if finding.repeats else message
    )


def guess_sentence(segment: Segment, findings: Sequence[Finding], guess: Guess, wording: Wording) -> str:
    """The risk, then the kinds of error with their words. Empty where the findings already explain it."""
    by_probability = sorted(guess.suspects, key=lambda suspect: -suspect.probability)
    news = [s for s in by_probability if not any(overlaps(s, finding) for finding in findings)]
    if not news and any(finding.severity != "minor" for finding in findings):
        return ""
    words_by_category: dict[str, list[str]] = {}
    for suspect in news:
        words_by_category.setdefault(suspect.category, []).append(segment.target[suspect.start : suspect.end])
    details = [
        wording.say("note-near", guess=wording.category(category), words=quote(words, wording))
        for category, words in words_by_category.items()
    ]
    if not guess.suspects:
        details = [wording.category(category) for category in guess.categories if category != "any"]
    verdict = wording.say(
        "note-likely" if guess.risk >= LIKELY_FROM else "note-possible", what=wording.category("any")
    )
    verdict = wording.say("note-percentage", guess=verdict, percent=min(99, max(1, round(guess.risk * 100))))
    return ": ".join(filter(None, [verdict, "; ".join(details[:CATEGORIES_SHOWN])]))


def overlaps(suspect: Suspect, finding: Finding) -> bool:
    return (suspect.start or 0) < (finding.end or 0) and (finding.start or 0) < (suspect.end or 0)


def quote(texts: Sequence[str], wording: Wording) -> str:
    shown = list(dict.fromkeys(shorten(text, QUOTE_LENGTH) for text in texts))[:PLACES_SHOWN]
    return ", ".join(wording.say("note-quoted", words=text) for text in shown)
