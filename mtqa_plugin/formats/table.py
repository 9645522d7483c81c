"""A bilingual CSV, TSV or XLSX table as a Document. Our notes go in three columns after the last."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import notes
from mtqa_plugin.formats.document import Document, NotBilingual, ReadOptions, Source, WriteOptions
from mtqa_plugin.formats.flat import Layout, Text, edited, make_segment, paired, read_whole
from mtqa_plugin.formats.scores import VERSION, read_scores, write_scores
from mtqa_plugin.segment import Assessment, Comment, Segment
from mtqa_plugin.tables import delimited, sheets
from mtqa_plugin.tables.delimited import Cell
from mtqa_plugin.tables.sheets import Row

NOTE, RISK, SCORES = OUR_COLUMNS = ("mtqa_note", "mtqa_risk", "mtqa_scores")
KEPT_COLUMN = "comment"  # What our note column is called once it holds only a person's words.
_BARE_HEADER = ("source", "target")
_SCORES_TEXT = re.compile(r"v=\d+(?: [\w-]+=\S*)*")
_PADDING = re.compile(r" pad=(\d{1,5})$")

# For each sheet and line: the new value of a column, or None to take the cell out.
Changes = dict[str, dict[int, Mapping[int, Cell]]]


@dataclass(frozen=True)
class Sheet:
    header: Row | None
    rows: Sequence[Row]
    layout: Layout
    ours: Mapping[str, int]
    width: int


class TableDocument(Document):
    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._path, self._options = source.path, options
        self._data = read_whole(source)
        self._text = None if sheets.is_workbook(self._data) else Text(self._data, self._path)
        if self._text:
            self._dialect = delimited.find_dialect(self._text.text, self._path)
            self._records = list(delimited.records(self._text.text, self._dialect, self._path))
            tables = sheets.filled([list(map(sheets.row_of, self._records))])
        else:
            tables = sheets.parse_sheets(self._data, self._path)
        self._sheets = list(filter(None, map(self._below_header, tables)))
        self.is_certain_job = bool(self._sheets)
        if not self._sheets:
            self._sheets = [self._without_header(tables[0] if tables else [])]

    def segments(self) -> Iterator[Segment]:
        return (segment for _, _, segment in self._read())

    def assessments(self) -> Iterator[Assessment]:
        for sheet, row, segment in self._read():
            note = notes.split(row.cell(sheet.ours.get(NOTE))).ours
            noted = Assessment(segment, note=note, flagged=bool(note))
            yield from read_scores(row.cell(sheet.ours.get(SCORES)), [noted])

    def annotate(self, out: BinaryIO, assessments: Iterable[Assessment], options: WriteOptions) -> None:
        changes: Changes = {}
        places: dict[str, list[int]] = {}
        for (sheet, row, _), assessment in paired(self._read(), assessments, self._path):
            if row.sheet not in places:
                free = iter(range(sheet.width, sheet.width + len(OUR_COLUMNS)))
                places[row.sheet] = [sheet.ours[n] if n in sheet.ours else next(free) for n in OUR_COLUMNS]
                titles = dict(zip(places[row.sheet], OUR_COLUMNS, strict=True))
                changes[row.sheet] = {sheet.header.line: titles} if sheet.header else {}
            cells = self._our_cells(sheet, row, assessment, min(places[row.sheet]))
            if cells:
                changes[row.sheet][row.line] = dict(zip(places[row.sheet], cells, strict=True))
        self._write(out, changes)

    def clean(self, out: BinaryIO) -> int:
        changes: Changes = {}
        self.rewritten = []
        for sheet in self._sheets:
            if not sheet.ours:
                continue
            note = sheet.ours.get(NOTE)
            typed = {row.line: notes.split(row.cell(note)).theirs.strip() for row in sheet.rows}
            self.rewritten += [line for line, text in typed.items() if notes.is_rewritten(text)]
            keeps_note = note is not None and any(typed.values())
            if sheet.header:
                typed[sheet.header.line] = KEPT_COLUMN
            for row in [*filter(None, [sheet.header]), *sheet.rows]:
                change: dict[int, Cell] = dict.fromkeys(sheet.ours.values())
                if note is not None and keeps_note:
                    change[note] = typed[row.line]
                else:
                    first, padding = min(change), _padding(sheet, row)
                    change |= {c: None for c in range(max(first - padding, 0), first) if not row.cell(c)}
                changes.setdefault(row.sheet, {})[row.line] = change
        self._write(out, changes)
        return sum(map(len, changes.values()))

    def _our_cells(self, sheet: Sheet, row: Row, assessment: Assessment, first: int) -> list[Cell]:
        note = assessment.note.strip() and (self._text or notes).seal(assessment.note)
        note = f"{note} {notes.split(row.cell(sheet.ours.get(NOTE))).theirs}".strip()
        scores = write_scores([assessment])
        # How many cells a line of CSV lacked, so that `clean` can give the same line back.
        padding = _padding(sheet, row) or (max(first - len(row.cells), 0) if self._text else 0)
        if padding and not (note or scores or _padding(sheet, row)):
            return []
        if padding or not sheet.header:
            scores = (scores or f"v={VERSION}") + (f" pad={padding}" if padding else "")
        risk = assessment.probabilities.get("any")
        return [note, round(100 * risk.mean) if risk else "", scores]

    def _write(self, out: BinaryIO, changes: Changes) -> None:
        if not any(changes.values()):
            out.write(self._data)
        elif self._text:
            text, lines = self._text.text, changes[""]
            rewrite = partial(delimited.with_cells, text, dialect=self._dialect, width=self._sheets[0].width)
            changed = (record for record in self._records if record.line in lines)
            edits = (
                (record.start, record.end, rewrite(record, change=lines[record.line])) for record in changed
            )
            self._text.write(out, edited(text, edits))
        else:
            from mtqa_plugin.tables.workbook_splicer import splice_workbook

            splice_workbook(self._data, self._path, out, changes)

    def _read(self) -> Iterator[tuple[Sheet, Row, Segment]]:
        for sheet in self._sheets:
            columns, languages = sheet.layout.resolve(self._options)
            sides = columns["source"], columns["target"]
            titles = [sheet.header.cell(side) for side in sides] if sheet.header else None
            number = 0
            for row in sheet.rows:
                if [row.cell(side) for side in sides] == titles:
                    continue
                if self._text and "".join(row.cells[sheet.width :]).strip():
                    fault = "this row has more cells than the header"
                    advice = f'put a text with "{self._dialect.separator}" in it in quotation marks'
                    raise MtqaError(f"{fault}; {advice}", self._path, row.line)
                number += 1
                values = {"id": str(number), "part": row.sheet if len(self._sheets) > 1 else "", **languages}
                values |= {field: text for field, column in columns.items() if (text := row.cell(column))}
                typed = values.get("comments", ""), row.cell(sheet.ours.get(NOTE))
                comments = tuple(
                    Comment(text) for cell in typed if (text := notes.split(cell).theirs.strip())
                )
                yield sheet, row, make_segment(values, self._options, self._path, row.line, comments=comments)

    def _below_header(self, rows: Sequence[Row]) -> Sheet | None:
        for index, row in enumerate(rows[: sheets.HEADER_ROWS]):
            with suppress(NotBilingual):
                layout = Layout(row.cells, self._path, row.line)
                # Below the first of two bare columns, language names are a segment: "English, angličtina".
                if index and not layout.is_explicit and all(map(_has_two_texts, rows[:index])):
                    continue
                keys = [sheets.column_key(cell) for cell in row.cells]
                ours = {name: keys.index(name) for name in OUR_COLUMNS if name in keys}
                width = len(row.cells) if self._text else max(len(row.cells) for row in rows)
                return Sheet(row, rows[index + 1 :], layout, ours, width)
        return None

    def _without_header(self, rows: Sequence[Row]) -> Sheet:
        """Two columns need no header: they are the source and the target."""
        annotated = any(_SCORES_TEXT.fullmatch(row.cell(4)) for row in rows)
        ours = dict(zip(OUR_COLUMNS, (2, 3, 4), strict=True)) if annotated else {}
        width = len(_BARE_HEADER) + len(ours)
        if not any(map(_has_two_texts, rows)) or any("".join(row.cells[width:]).strip() for row in rows):
            message = (
                'found no header row with "source" and "target", or with two languages such as "en" and "sk"'
            )
            raise NotBilingual(message, self._path)
        return Sheet(None, rows, Layout(_BARE_HEADER, self._path, 1), ours, width)


def _has_two_texts(row: Row) -> bool:
    return bool(row.cell(0).strip() and row.cell(1).strip())


def _padding(sheet: Sheet, row: Row) -> int:
    stated = _PADDING.search(row.cell(sheet.ours.get(SCORES)))
    return int(stated[1]) if stated else 0
