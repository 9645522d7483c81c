"""Where the recipes find their data and keep their intermediate files."""

import os
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from bench.harness import SHARED, read_rows
from mtqa_plugin.files import cache_folder, write_atomically

Kept = TypeVar("Kept")
Row = dict[str, Any]
WORK = Path(os.environ.get("MTQA_RECIPE_FOLDER") or cache_folder() / "recipes")


def kept(name: str, make: Callable[[], Kept]) -> Kept:
    """What `make` gave last time, if that is still in the work folder. Delete the folder to start afresh."""
    path = WORK / f"{name}.pickle"
    if not path.exists():
        made = make()
        with write_atomically(path) as file:
            pickle.dump(made, file)
    return pickle.loads(path.read_bytes())


def labelled_rows() -> list[Row]:
    """Every row that a shipped model may learn from."""
    files = sorted((SHARED / "data/labelled/train").glob("*.jsonl.gz"))
    return [row for file in files for row in read_rows(f"labelled/train/{file.name.split('.jsonl')[0]}")]
