"""The table of figures that each step of training produces."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np


def plain_data(value: Any) -> Any:
    """`value` as JSON can hold it: six significant digits, and null for a figure that does not exist."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return float(f"{value:.6g}") if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: plain_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain_data(item) for item in value]
    return value


@dataclass
class FigureTable:
    name: str  # Also its file name when exported.
    title: str
    explanation: str = ""
    rows: list[dict[str, Any]] = field(default_factory=list)

    @property
    def columns(self) -> list[str]:
        return list({column: None for row in self.rows for column in row})

    def cells(self) -> list[list[Any]]:
        columns = self.columns
        return [[plain_data(row.get(column)) for column in columns] for row in self.rows]
