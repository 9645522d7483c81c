"""Telling our own reports from the other files in a job's folder."""

from contextlib import suppress
from pathlib import Path

from mtqa_plugin.errors import MtqaError

# What stands near the top of each.
_MARKS = {
    ".html": b"<title>mtqa review</title>",
    ".json": b'"mtqa_version": ',
    ".xml": b'<testsuites name="mtqa"',
    ".sarif": b'{"driver": {"name": "mtqa"',
    ".md": b"## Translation check\n\n**",
}


def is_report(path: Path) -> bool:
    suffix = path.suffix.lower()
    with suppress(MtqaError, OSError):
        if suffix in _MARKS:
            with path.open("rb") as stream:
                return _MARKS[suffix] in stream.read(2048)
        if suffix in (".csv", ".xlsx"):
            from mtqa_plugin.reports.segment_table import COLUMNS
            from mtqa_plugin.tables.sheets import read_sheets

            return any(tuple(rows[0].cells) == COLUMNS for rows in read_sheets(path) if rows)
    return False
