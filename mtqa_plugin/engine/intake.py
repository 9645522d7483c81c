"""Segments on their way in: completed, validated and narrowed to those asked for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mtqa_plugin.engine.scorer import Scorer
from mtqa_plugin.engine.settings import Settings
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.xml.languages import language_code
from mtqa_plugin.limits import MAX_SEGMENT_CHARACTERS
from mtqa_plugin.segment import Segment


def code_of(label: str | None) -> str:
    """The standard code of a language, by the same rule as for a file's languages."""
    code = language_code(label) if label else ""
    if code is None:
        raise MtqaError(f'"{label}" is not a language code')
    return code


def as_segment(
    item: Segment | Sequence[str],
    number: int,
    source_language: str | None,
    target_language: str | None,
    needs_source: bool = True,
) -> Segment:
    """A validated Segment with its id and languages. Without `needs_source`, a lone target is checked too."""
    if not isinstance(item, Segment):
        texts = list(item) if isinstance(item, tuple | list) else []
        if len(texts) not in (2, 3) or not all(
            isinstance(text, str) for text in [*texts[:2], texts[-1] or ""]
        ):
            raise MtqaError(
                f"item {number} is not a Segment, (source, target) or (source, target, reference)"
            )
        item = Segment(texts[0], texts[1], reference=texts[2] if len(texts) == 3 else None)
    segment = replace(
        item,
        id=item.id or str(number),
        source_language=code_of(item.source_language or source_language),
        target_language=code_of(item.target_language or target_language),
    )
    is_alone = not (needs_source or segment.source or segment.source_tags)
    if not ((segment.source_language or is_alone) and segment.target_language):
        raise MtqaError(f"segment {segment.id} has no languages; give source_language and target_language")
    if max(map(len, (segment.source, segment.target, segment.reference or ""))) > MAX_SEGMENT_CHARACTERS:
        raise MtqaError(
            f"segment {segment.id} is longer than {MAX_SEGMENT_CHARACTERS:,} characters; split it"
        )
    if segment.skip or (segment.target.strip() and (segment.source.strip() or is_alone)):
        return segment
    return replace(segment, skip="not-translated" if segment.source.strip() else "no-source")


def narrowed(segments: Iterable[Segment], settings: Settings) -> Iterator[Segment]:
    origins, states = settings.origins, settings.states
    for segment in segments:
        wanted = (not origins or segment.origin in origins) and (not states or segment.state in states)
        yield segment if wanted or segment.skip else replace(segment, skip="filtered")


def require_references(scorer: Scorer, segments: Iterable[Segment]) -> None:
    """Refuse a chosen model that needs references if no segment has one."""
    chosen = scorer.chosen
    if chosen and chosen.measurer.needs_reference and not any(segment.reference for segment in segments):
        raise MtqaError(f"the model {chosen.model.name} needs reference translations; give --reference")
