"""The words that all reports share."""

from collections import Counter, defaultdict

from mtqa_plugin.checks.registry import built_in, slip_of
from mtqa_plugin.errors import Caution
from mtqa_plugin.language.codes import LanguagePair
from mtqa_plugin.reports.results import RunResult, Tally
from mtqa_plugin.segment import Assessment, Finding

OUTCOME_LABELS = {
    "any": "Any error",
    "major": "Major error",
    "predication": "Agreement, tense",
    "modality": "Negation, modality",
    "correlativeness": "Case, word order",
    "compound": "Clause links",
    "lexical": "Meaning, wording",
}
# Besides the kinds of finding, a segment can be reported because the model doubts it.
LIKELY_ERROR = "likely-error"
READING_COLUMNS = ("Scored", "Flagged", "Words to read", "Findings")


def describe_kind(kind: str) -> str:
    if kind == LIKELY_ERROR:
        return "The model expects an error in this segment"
    return built_in()[kind].description if kind in built_in() else f"A finding of the rule {kind}"


def reading_counts(tally: Tally) -> list[str]:
    """The cells under READING_COLUMNS."""
    counts = tally.scored, tally.flagged, tally.flagged_words, tally.findings.total()
    return [f"{count:,}" for count in counts]


def caveats(run: RunResult) -> list[str]:
    """What a reader who sees only the report must know before trusting it."""
    lines = [*(Caution(f"Not checked: {error}") for error in run.failures), *remark_lines(run), *run.notices]
    lines += slip_lines(run)
    lines += filter(None, [left_unflagged(run.tally)])
    if run.uncalibrated:
        labels = "; ".join(OUTCOME_LABELS[outcome].lower() for outcome in run.uncalibrated)
        lines.append(f"These figures rank segments, but were not tested as percentages: {labels}.")
    return lines


def remark_lines(run: RunResult) -> list[str]:
    """How the files were read, with text left unread first. What holds for several files is said once."""
    paths = defaultdict(list)
    for file in run.files:
        for each in file.remarks:
            paths[each].append(str(file.path))
    return [
        (Caution if each.unread else str)(f"{', '.join(paths[each])}: {each.text}.")
        for each in sorted(paths, key=lambda remark: not remark.unread)
    ]


def slip_lines(run: RunResult) -> list[str]:
    """One line for each slip that is repeated through a file, or through many."""
    slips: dict[object, list[tuple[str, Finding]]] = defaultdict(list)
    for file in run.files:
        for segment_id, finding in file.tally.slips:
            place = f"segment {segment_id}" if len(run.files) == 1 else f"{file.path.name}, {segment_id}"
            slips[slip_of(finding)].append((place, finding))
    lines = []
    for found in sorted(slips.values(), key=lambda found: -sum(each.repeats for _, each in found)):
        (place, first), count = found[0], sum(each.repeats for _, each in found)
        lines.append(f"Repeated in {count:,} segments and noted once a file, as in {place}: {first.message}.")
    return lines


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def percent(part: float, whole: float = 1.0) -> str:
    return f"{part / whole if whole else 0:.0%}"


def chance(probability: float) -> str:
    """No guess is certain, so none is shown as 100%."""
    return percent(min(probability, 0.99))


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


def left_unflagged(tally: Tally) -> str:
    """A sentence on how many unflagged segments the model expects to have an error."""
    if not tally.unflagged:
        return ""
    major = f", {tally.unflagged['major']:,.0f} with a major one" if "major" in tally.unflagged else ""
    segments = counted(round(tally.unflagged["any"]), "segment")
    return f"Outside the flags, expect about {segments} with an error{major}."


def note_or_messages(assessment: Assessment) -> str:
    """The segment's note or, where it has none, the messages of its findings."""
    return assessment.note or "; ".join(finding.message for finding in assessment.findings)
