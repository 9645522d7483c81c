"""Where the recipes find their data and keep their intermediate files."""

import os
from pathlib import Path
from typing import Any

from bench.harness import SHARED, read_rows
from mtqa_plugin.files import cache_folder

Row = dict[str, Any]
WORK = Path(os.environ.get("MTQA_RECIPE_FOLDER") or cache_folder() / "recipes")


def labelled_rows() -> list[Row]:
    """Every row that a shipped model may learn from."""
    files = sorted((SHARED / "data/labelled/train").glob("*.jsonl.gz"))
    return [row for file in files for row in read_rows(f"labelled/train/{file.name.split('.jsonl')[0]}")]
