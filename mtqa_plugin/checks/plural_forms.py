"""The forms of a gettext or Qt plural message, which the readers number as in `files[1]`."""

import re

from mtqa_plugin.segment import Segment

_FORM = re.compile(r"\[\d\]$")


def plural_form(segment: Segment) -> str:
    """Such as `[1]`; empty for other segments."""
    return segment.id[-3:] if _FORM.search(segment.id) else ""
