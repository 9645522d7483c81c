"""A target with no text that claims to be translated."""

from mtqa_plugin.checks.base import Check, Context
from mtqa_plugin.segment import Finding, Segment


class Empty(Check):
    id = "empty"
    description = "A segment marked as translated is empty"
    severity = "critical"
    its_type = "omission"
    sees_skipped = True
    condemning = ("empty",)
    messages = {
        "en": {"empty": "the target is empty but marked as translated"},
        "sk": {"empty": "preklad je prázdny, hoci je označený ako hotový"},
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        if segment.target.strip() or segment.skip not in (None, "not-translated"):
            return []
        # A reader skips an empty target; only the state tells whether someone meant it to be done.
        claimed = segment.skip is None or segment.state in ("translated", "confirmed")
        if claimed and any(character.isalnum() for character in segment.source):
            return [self.finding("empty")]
        return []
