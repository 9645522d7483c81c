"""Labelled segments from a table: a row an error, a column a category, or a column of post-edits."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.document import ReadOptions
from mtqa_plugin.formats.layout import FIELDS, Layout
from mtqa_plugin.segment import Segment
from mtqa_plugin.tables.columns import MISSING, column_key, yes_or_no
from mtqa_plugin.tables.header import Table
from mtqa_plugin.tables.rows import Row
from mtqa_plugin.training.rows import LabelledSegment, MarkedError, split_pair

# Besides the FIELDS that any bilingual table may have.
COLUMNS = {
    "label": ("category", "categories", "error category", "error type", "label", "labels", "errors"),
    "any": ("any", "any error", "has error", "error"),
    "severity": ("severity",),
    "doc": ("doc", "document", "doc id", "file"),
    "system": ("system", "engine"),
    "set": ("set",),
    "lp": ("lp", "language pair"),
}
CATEGORY_COLUMNS = {
    "predication": ("predication",),
    "modality": (
        "modality",
        "modal and communication sentence framework",
        "modal and communication framework",
    ),
    "correlativeness": ("correlativeness", "syntactic-semantic correlativeness"),
    "compound": ("compound", "compound/complex sentences"),
    "lexical": ("lexical", "lexical semantics"),
}
NAMES = {
    column_key(name)
    for names in (FIELDS, *FIELDS.values(), *COLUMNS.values(), *CATEGORY_COLUMNS.values())
    for name in names
}

_NOTHING = {"none", "-", "–", "[]"}
_SPAN_MARK = re.compile("</?v>")  # WMT's tables mark each error inside the text.


class TableReader:
    def __init__(self, table: Table, languages: ReadOptions, scores: Collection[str] = ()) -> None:
        """`scores` names the columns of outside scores to read."""
        self.table = table
        texts, self.languages, _ = Layout(table.header.cells, table.path, table.header.line).only_pair(
            languages
        )
        self.at = {field: texts.get(field) for field in FIELDS}
        self.at |= {field: table.column(*names) for field, names in COLUMNS.items()}
        found = {category: table.column(*names) for category, names in CATEGORY_COLUMNS.items()}
        self.categories = {category: column for category, column in found.items() if column is not None}
        self.scores = {name: column for name in scores if (column := table.column(name)) is not None}
        self.at["mt"] = texts.get("raw_mt", texts["target"])
        if "raw_mt" in texts and self.at["post_edit"] is None:
            self.at["post_edit"] = texts["target"]
        # Where "no" is spelled out, a blank cell was not judged; where only errors are ticked, it means "no".
        self.spells_out_no = {
            column
            for column in (*self.categories.values(), self.at["any"])
            if any(_answer(row.cell(column)) is False for row in table.rows)
        }

    @property
    def columns(self) -> set[int | None]:
        """All the columns that are read."""
        return {*self.at.values(), *self.categories.values(), *self.scores.values()}

    @property
    def is_annotated(self) -> bool:
        columns = [*self.categories.values(), *(self.at[field] for field in ("label", "any", "severity"))]
        return any(row.cell(column).strip() for row in self.table.rows for column in columns)

    @property
    def has_post_edits(self) -> bool:
        return self.at["post_edit"] is not None

    def rows(self) -> Iterator[tuple[LabelledSegment, str]]:
        """Each segment once, with all its marks, and its post-edit. Segments nobody judged are left out."""
        merged: dict[tuple[str, ...], tuple[LabelledSegment, str]] = {}
        key: tuple[str, ...] | None = None
        for line in self.table.rows:
            cells = {field: line.cell(column).strip() for field, column in self.at.items()}
            cells |= {field: _SPAN_MARK.sub("", cells[field]) for field in ("source", "mt")}
            # A further error of a segment may stand on a row without the texts, as under merged cells.
            if cells["source"] or cells["mt"]:
                fields = ("set", "lp", "target_language", "system", "doc", "id", "source", "mt", "post_edit")
                key = tuple(cells[field] for field in fields)
            marks, judged = self._marks(line, cells)
            if key is None or (self.spells_out_no and not (marks or judged or self._says_no(line))):
                continue
            row, post_edit = merged.get(key) or (self._row(line, cells), cells["post_edit"])
            expresses = (*(row.expresses or ()), *judged) if self.categories else None
            merged[key] = replace(row, marks=(*row.marks, *marks), expresses=expresses), post_edit
        return iter(merged.values())

    def _row(self, line: Row, cells: dict[str, str]) -> LabelledSegment:
        source_language, target_language = split_pair(cells["lp"])
        segment = Segment(
            cells["source"],
            cells["mt"],
            cells["source_language"] or source_language or self.languages["source_language"],
            cells["target_language"] or target_language or self.languages["target_language"],
            id=cells["id"],
            reference=cells["reference"] or None,
            line=line.line,
        )
        numbers = {name: self.table.number(line, column) for name, column in self.scores.items()}
        metrics = {name: number for name, number in numbers.items() if number is not None}
        return LabelledSegment(
            segment, cells["set"], cells["doc"] or cells["source"], system=cells["system"], metrics=metrics
        )

    def _says_no(self, line: Row) -> bool:
        return _answer(line.cell(self.at["any"])) is False

    def _marks(self, line: Row, cells: dict[str, str]) -> tuple[list[MarkedError], list[str]]:
        """The row's marks, and the categories that it gives a verdict on."""
        severity = cells["severity"] if _answer(cells["severity"]) is not False else ""
        marks = []
        for cell in (cells["label"], cells["any"]):
            if _answer(cell) is None and cell.casefold() not in MISSING:
                marks += [
                    MarkedError(label.strip(), severity)
                    for label in re.split(r"[;,|\n]", cell)
                    if label.strip()
                ]
            elif _answer(cell):
                marks.append(MarkedError(None, severity))
        if severity and not cells["label"] and not cells["any"]:
            marks.append(MarkedError(None, severity))
        judged = []
        for category, column in self.categories.items():
            cell = line.cell(column).strip()
            answer = _answer(cell)
            if answer is None and cell and cell.casefold() not in MISSING:
                message = f'"{cell}" in column "{self.table.header.cell(column)}" is not a count, yes or no'
                raise MtqaError(message, self.table.path, line.line)
            if answer is not None or not (cell or self.spells_out_no & set(self.categories.values())):
                judged.append(category)
            if answer:
                marks.append(MarkedError(category))
        return marks, judged


def _answer(cell: str) -> bool | None:
    """Whether a cell says that there is an error; None where it says something else."""
    text = cell.strip().casefold()
    if re.fullmatch(r"\d+([.,]\d+)?(e[-+]?\d+)?", text):
        return float(text.replace(",", ".")) > 0
    return False if text in _NOTHING else yes_or_no(text)
