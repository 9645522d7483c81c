"""Reports of what a post-editor changed. The extension of the file chooses the format."""

from pathlib import Path

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.reports.comparison import page, tables
from mtqa_plugin.reports.comparison.results import Comparison

FORMATS = {
    ".html": page.write,
    ".xlsx": tables.write_xlsx,
    ".csv": tables.write_csv,
    ".json": tables.write_json,
}


def check_report_path(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise MtqaError(f"a comparison's name must end in one of {', '.join(FORMATS)}", path)


def write_report(path: Path, comparison: Comparison) -> None:
    FORMATS[path.suffix.lower()](path, comparison)
