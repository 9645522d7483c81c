"""Recognising the unedited reports of mtqa 0.1, which have no stamp, by their layout."""

import re
from contextlib import suppress
from pathlib import Path

from mtqa_plugin.archive import ZIP_START, open_archive, reporting_damage
from mtqa_plugin.errors import MtqaError

_SAVED_PARTS = re.compile("docProps/|sharedStrings")
_REPORT_SHEETS = b'<sheet name="Risk bands" sheetId="2" r:id="rId2"/>'
_RELEASED_REPORTS = (
    (b'{"format_version": 1, "mtqa_version": "0.1.0", ', b"\n]}\n"),
    (b'{"driver": {"name": "mtqa", "version": "0.1.0"', b"\n]}\n"),
    (b'<testsuites name="mtqa"', b"</testsuites>\n"),
    (b"<title>mtqa review</title>", b"</html>\n"),
)


def is_untouched_report(path: Path) -> bool:
    """Always false for CSV and Markdown, whose layout does not show whether they were edited."""
    with path.open("rb") as stream:
        head = stream.read(2048)
        stream.seek(max(0, path.stat().st_size - 200))
        tail = stream.read()
        if head.startswith(ZIP_START) and tail.endswith(b"\0\0"):  # No comment, and so no broken stamp.
            # A spreadsheet that saves a workbook adds parts of its own, and keeps the text in one of them.
            with suppress(MtqaError, KeyError), open_archive(stream, path) as archive, reporting_damage(path):
                is_bare = not any(_SAVED_PARTS.search(name) for name in archive.namelist())
                return is_bare and _REPORT_SHEETS in archive.read("xl/workbook.xml")
    return any(start in head and tail.endswith(end) for start, end in _RELEASED_REPORTS)
