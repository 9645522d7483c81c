"""One short comment for a segment: the facts, most urgent first, then the model's guess."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from mtqa_plugin.checks.registry import built_in, condemns_segment
from mtqa_plugin.segment import SEVERITIES, Finding, Probability, Segment, Suspect
from mtqa_plugin.wording.phrases import Wording

FINDINGS_SHOWN = 4
CATEGORIES_SHOWN = 2
PLACES_SHOWN = 2
QUOTE_LENGTH = 40
MESSAGE_LENGTH = 240
LIKELY_FROM = 0.5


class Guess(NamedTuple):
    """What the model has against a segment."""

    probabilities: Mapping[str, Probability]
    categories: Sequence[str]  # Those worth naming, likeliest first.
    suspects: Sequence[Suspect]
    calibrated: Collection[str]


def urgency(finding: Finding) -> tuple[int, bool, int]:
    """A sort key: by severity, then findings on the whole segment, then by kind, terms first."""
    kind = [*built_in(), finding.kind].index(finding.kind)
    return -SEVERITIES.index(finding.severity), not condemns_segment(finding), kind


def write_note(segment: Segment, findings: Sequence[Finding], guess: Guess | None, wording: Wording) -> str:
    """`findings` have their messages and are in order of urgency."""
    sentences = []
    if findings:
        messages = list(dict.fromkeys(shorten(finding.message, MESSAGE_LENGTH) for finding in findings))
        if len(messages) > FINDINGS_SHOWN + 1:
            messages[FINDINGS_SHOWN:] = [wording.say("note-more", count=len(messages) - FINDINGS_SHOWN)]
        sentences.append("; ".join(messages))
    if guess and not any(map(condemns_segment, findings)):
        sentences += guess_sentences(segment, findings, guess, wording)
    return " ".join(sentence if sentence.endswith((".", "?")) else f"{sentence}." for sentence in sentences)


def guess_sentences(
    segment: Segment, findings: Sequence[Finding], guess: Guess, wording: Wording
) -> Iterator[str]:
    """Only what the findings do not say already."""
    by_probability = sorted(guess.suspects, key=lambda suspect: -suspect.probability)
    news = [s for s in by_probability if not any(overlaps(s, finding) for finding in findings)]
    for rank, category in enumerate(guess.categories[:CATEGORIES_SHOWN]):
        mine = [s for s in news if category in (s.category, "any") or (s.category == "any" and not rank)]
        marked = [segment.target[s.start : s.end] for s in mine if s.start is not None]
        omitted = [segment.source[s.source_start : s.source_end] for s in mine if is_omission(s)]
        # A second guess, or one that a finding may explain, earns its room only by pointing at words.
        if not marked and not omitted and (rank or findings):
            continue
        sentence = name_guess(category, guess, wording)
        if marked:
            sentence = wording.say("note-near", guess=sentence, words=quote(marked, wording))
        if omitted:
            sentence += ("; " if marked else ": ") + wording.say(
                "note-omission", words=quote(omitted, wording)
            )
        yield sentence


def name_guess(category: str, guess: Guess, wording: Wording) -> str:
    probability = guess.probabilities[category].mean
    key = "note-likely" if probability >= LIKELY_FROM else "note-possible"
    text = wording.say(key, what=wording.category(category))
    if category not in guess.calibrated:
        return text
    return wording.say("note-percentage", guess=text, percent=min(99, max(1, round(probability * 100))))


def is_omission(suspect: Suspect) -> bool:
    return suspect.start is None and suspect.source_start is not None


def overlaps(suspect: Suspect, finding: Finding) -> bool:
    if is_omission(suspect):
        spans = suspect.source_start, suspect.source_end, finding.source_start, finding.source_end
    else:
        spans = suspect.start, suspect.end, finding.start, finding.end
    start, end, other_start, other_end = (place or 0 for place in spans)
    return start < other_end and other_start < end


def quote(texts: Sequence[str], wording: Wording) -> str:
    shown = list(dict.fromkeys(shorten(text, QUOTE_LENGTH) for text in texts))[:PLACES_SHOWN]
    return ", ".join(wording.say("note-quoted", words=text) for text in shown)


def shorten(text: str, length: int) -> str:
    """On one line, and cut between words where the script has any."""
    text = " ".join(text.split())
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + "…"
