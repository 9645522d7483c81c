"""Reports of a run. The extension of the file chooses the format."""

from importlib import import_module
from pathlib import Path

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.reports.results import RunResult

# Each module has `write(path, run)`, and loads only when its format is asked for.
REPORT_FORMATS = {
    ".html": "review_page",
    ".json": "json_report",
    ".xlsx": "workbook",
    ".csv": "segment_table",
    ".xml": "junit",
    ".sarif": "sarif",
    ".md": "markdown",
}


def check_report_path(path: Path) -> None:
    """Refuse a report that could not be written, before any time is spent on the run."""
    if path.suffix.lower() not in REPORT_FORMATS:
        raise MtqaError(f"a report's name must end in one of {', '.join(REPORT_FORMATS)}", path)
    if path.is_dir():
        raise MtqaError("this is a folder, and a report is a file", path)


def write_report(path: Path, run: RunResult) -> None:
    check_report_path(path)
    import_module(f"{__name__}.{REPORT_FORMATS[path.suffix.lower()]}").write(path, run)
