"""The sentences and small tables that all reports of a comparison share."""

import math
from collections.abc import Iterator, Sequence

from mtqa_plugin.reports.comparison.results import NO_RAW, Comparison, Totals
from mtqa_plugin.reports.labels import OUTCOME_LABELS, counted, percent
from mtqa_plugin.tables.delimited import Cell

KIND_LABELS = OUTCOME_LABELS | {
    "word form": "Word form",
    "words": "Words",
    "other": "Punctuation, capitals, spacing",
    "tags": "Tags",
}
BAND_COLUMNS = ("Similarity", "Segments", "Words", "Words %")
KIND_COLUMNS = ("Kind of edit", "Edits", "Segments", "Flagged")
METHOD = (
    "Similarity is 100% less the edit distance in characters over the length of the longer text.",
    "Words are those of the source, or of the raw translation where no source is given. Repetitions count.",
    "TER counts the words put in, taken out, replaced or moved, in any case, per 100 of the post-edit.",
    "Kinds of edit are guessed from the words' forms. An edit may be a matter of taste and no error.",
    "Locked segments are left out.",
)
_FEWEST_TO_JUDGE = 20  # Edited segments, and untouched ones too.
_CLEAR_LEAD = 1.64  # Standard errors.
_FAR_OFF = 0.15  # Between the share of segments expected to have an error and the share edited.


def headline(totals: Totals) -> Iterator[str]:
    counts = totals.all
    segments, words = counts.segments - counts.edited, counts.words - counts.edited_words
    yield (
        f"Untouched: {segments:,} of {counted(counts.segments, 'segment')} "
        f"({percent(segments, counts.segments)}), "
        f"with {words:,} of {counted(counts.words, 'word')} ({percent(words, counts.words)})."
    )
    yield (
        f"Edit distance: {counted(counts.distance, 'character')} "
        f"({share(counts.distance, counts.characters)}%); TER {share(counts.word_edits, counts.ter_words)}."
    )


def share(part: float, whole: float) -> float:
    return round(100 * part / whole, 1) if whole else 0.0


def on_flags(totals: Totals) -> Iterator[str]:
    """How far the flags led to the real edits, and what follows from that."""
    hit, rest = totals.flagged, totals.unflagged
    if not (edited := hit.edited + rest.edited):
        return
    yield (
        f"mtqa flagged {hit.edited:,} of the {counted(edited, 'edited segment')} "
        f"({percent(hit.edited, edited)}). "
        f"Its flags cover {percent(hit.words, hit.words + rest.words)} of the words "
        f"and {percent(hit.distance, hit.distance + rest.distance)} of the edit distance."
    )
    if hit.segments and rest.segments:
        yield (
            f"Edited: {percent(hit.edited, hit.segments)} of the flagged segments, "
            f"{percent(rest.edited, rest.segments)} of the others."
        )
    yield _advice(totals)


def _advice(totals: Totals) -> str:
    hit, rest, scored = totals.flagged, totals.unflagged, totals.scored
    segments, edited = hit.segments + rest.segments, hit.edited + rest.edited
    if min(edited, segments - edited) < _FEWEST_TO_JUDGE:
        return f"To judge the flags takes {_FEWEST_TO_JUDGE} edited segments and as many untouched ones."
    train = "`mtqa train` on these post-edits fits a model to your editors."
    # The two shares' difference against its standard error, multiplied out so that a group may be empty.
    lead = hit.edited * rest.segments - rest.edited * hit.segments
    if lead <= _CLEAR_LEAD * math.sqrt(
        edited * (segments - edited) * hit.segments * rest.segments / segments
    ):
        return f"Here the flags were not clearly better than chance, so skip nothing by them. {train}"
    if abs(totals.expected - scored.edited) > _FAR_OFF * scored.segments:
        return (
            f"The flags lead to the edits, but the model expected errors in "
            f"{percent(totals.expected, scored.segments)} of the segments, and "
            f"{percent(scored.edited, scored.segments)} were edited. {train}"
        )
    missed = counted(rest.edited, "edited segment")
    return f"The flags lead to the edits. Reading them alone would have missed {missed}."


def band_rows(totals: Totals) -> Iterator[Sequence[Cell]]:
    words = sum(counts.words for counts in totals.bands.values())
    for name, counts in totals.bands.items():
        if counts.segments or name != NO_RAW:
            yield name, counts.segments, counts.words, share(counts.words, words)


def kind_rows(totals: Totals) -> Iterator[Sequence[Cell]]:
    for kind, count in totals.edits.most_common():
        flagged = totals.flagged_with[kind] if totals.has_flags else None
        yield KIND_LABELS[kind], count, totals.segments_with[kind], flagged


def cautions(comparison: Comparison) -> list[str]:
    lines = list(comparison.notices)
    if comparison.totals.untouched_drafts and comparison.totals.finished:
        drafts = counted(comparison.totals.untouched_drafts, "untouched segment")
        lines.append(f"Still unconfirmed, and perhaps unread: {drafts}.")
    origins = {
        "stored": "are those that mtqa wrote into the raw file",
        "checked": "come from a check made now",
    }
    for flags, model in dict.fromkeys((file.flags, file.model) for file in comparison.files if file.flags):
        lines.append(f"The flags {origins[flags]}" + (f" (model: {model})." if model else "."))
    return lines


def all_cautions(comparison: Comparison) -> list[str]:
    return [*(f"Not compared: {error}" for error in comparison.failures), *cautions(comparison)]
