"""The words that all reports share."""

from collections import Counter

from mtqa_plugin.reports.results import LanguagePair, Tally
from mtqa_plugin.segment import Assessment

OUTCOME_LABELS = {
    "any": "Any error",
    "predication": "Agreement, tense",
    "modality": "Negation, modality",
    "correlativeness": "Case, word order",
    "compound": "Clause links",
    "lexical": "Meaning, wording",
}
# Besides the kinds of finding, a segment can be reported because the model doubts it.
LIKELY_ERROR = "likely-error"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def percent(part: float, whole: float = 1.0) -> str:
    return f"{part / whole if whole else 0:.0%}"


def pair_label(pair: LanguagePair) -> str:
    return " to ".join(language or "?" for language in pair)


def breakdown(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.most_common())


def headline(tally: Tally) -> str:
    return (
        f"{counted(tally.scored, 'segment')} scored, {tally.flagged:,} flagged "
        f"({tally.flagged_words:,} of {counted(tally.words, 'word')}, "
        f"{percent(tally.flagged_words, tally.words)})"
    )


def remark(assessment: Assessment) -> str:
    """The segment's note or, where it has none, the messages of its findings."""
    return assessment.note or "; ".join(finding.message for finding in assessment.findings)


def shorten(text: str, limit: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 3].rstrip() + "..."
