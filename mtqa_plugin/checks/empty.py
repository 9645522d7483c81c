"""A target with no text that claims to be translated."""

from mtqa_plugin.segment import Finding, Segment


def check(segment: Segment) -> list[Finding]:
    if segment.target.strip() or segment.skip not in (None, "not-translated"):
        return []
    # A reader skips an empty target; only the state tells whether someone meant it to be done.
    claimed = segment.skip is None or segment.state in ("translated", "confirmed")
    if claimed and any(character.isalnum() for character in segment.source):
        return [Finding("empty", "critical", reason="empty")]
    return []
