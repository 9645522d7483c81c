"""Listing the files of a folder, and telling which of them are jobs."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import is_supported
from mtqa_plugin.formats.traces import is_report

DEFAULT_OUTPUT = Path("mtqa-out")
_HISTORIES = (".git", ".hg", ".svn")


def holds_job(path: Path) -> bool:
    """Whether a scan checks this file. Our table reports have a source and a target too, but are no jobs."""
    return is_supported(path) and not (path.suffix.lower() in (".csv", ".tsv", ".xlsx") and is_report(path))


def files_in(folder: Path, output: Path | None, failures: list[MtqaError]) -> Iterator[Path]:
    """In sorted order, without hidden files, Office's lock files and earlier results."""
    results = output.resolve() if output else None
    for parent, folders, names in os.walk(folder, onerror=partial(_note_unreadable, failures)):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".")
            and name != DEFAULT_OUTPUT.name
            and Path(parent, name).resolve() != results
        )
        files = (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))
        yield from (path for path in files if path.is_file())


def all_files_in(folder: Path, failures: list[MtqaError]) -> Iterator[Path]:
    """Every file, hidden ones too, except those of version control and virtual environments."""
    for parent, folders, names in os.walk(folder, onerror=partial(_note_unreadable, failures)):
        folders[:] = sorted(
            name
            for name in folders
            if name not in _HISTORIES and not Path(parent, name, "pyvenv.cfg").exists()
        )
        yield from (path for name in sorted(names) if (path := Path(parent, name)).is_file())


def _note_unreadable(failures: list[MtqaError], error: OSError) -> None:
    failures.append(MtqaError(f"cannot read: {error.strerror}", error.filename))
