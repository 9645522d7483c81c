"""A CSV, TSV or XLSX table with a source and its translations, as a Document."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count
from typing import BinaryIO

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import notes
from mtqa_plugin.formats.document import Document, NotBilingual, ReadOptions, Remark, Source, WriteOptions
from mtqa_plugin.formats.flat import EncodedText, edited, make_segment, paired, read_whole
from mtqa_plugin.formats.layout import ColumnPair, LanguageAbsent, Layout, names_a_job
from mtqa_plugin.formats.properties import with_properties
from mtqa_plugin.formats.scores import VERSION, read_scores, write_scores
from mtqa_plugin.formats.table_notes import NOTE, OUR_COLUMNS, SCORES, NoteColumns, find_note_columns
from mtqa_plugin.segment import Assessment, Comment, Segment
from mtqa_plugin.tables import delimited, sheets
from mtqa_plugin.tables.columns import column_key
from mtqa_plugin.tables.delimited import Cell
from mtqa_plugin.tables.header import find_table
from mtqa_plugin.tables.rows import Row, Sheet
from mtqa_plugin.tables.workbook import MAX_COLUMNS, cell_name

KEPT_COLUMN = "comment"  # What our note column is called once it holds only a person's words.
_BARE_HEADER = ("source", "target")

# For each sheet and line: the new value of a column, or None to take the cell out.
Changes = dict[str, dict[int, dict[int, Cell]]]


@dataclass(frozen=True)
class JobSheet:
    """A sheet that is checked."""

    name: str
    header: Row | None
    rows: Sequence[Row]
    pairs: Sequence[ColumnPair]
    ours: dict[str, NoteColumns]
    width: int

    @cached_property
    def taken(self) -> set[int]:
        """The columns that hold a segment's fields, or our notes."""
        ours = (at for columns in self.ours.values() for at in columns.at.values())
        return {*ours, *(at for pair in self.pairs for at in pair.columns.values())}

    def is_overrun_by(self, row: Row) -> bool:
        return bool("".join(row.cells[self.width :]).strip())

    def other_cells(self, row: Row) -> Iterator[tuple[str, str]]:
        for at, text in enumerate(row.cells):
            if text and at not in self.taken:
                yield (self.header and self.header.cell(at).strip()) or f"column {at + 1}", text

    def stored(self, pair: ColumnPair) -> NoteColumns:
        """Version 0.1 did not say which of several languages its notes were for."""
        unnamed = self.ours.get("") if len(self.pairs) == 1 else None
        return self.ours.get(column_key(pair.suffix)) or unnamed or NoteColumns({})


class TableDocument(Document):
    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._path, self._options = source.path, options
        self._data = read_whole(source)
        self._text = (
            None if sheets.is_workbook(self._data) else EncodedText(self._data, self._path, options.encoding)
        )
        if self._text:
            self._dialect = delimited.find_dialect(self._text.text, self._path)
            self._records = list(delimited.records(self._text.text, self._dialect, self._path))
            self._sheets = [sheets.sheet_of(self._records)]
        else:
            self._sheets = sheets.workbook_sheets(self._data, self._path)
        self._notes = self._text or notes
        self._tables = {sheet.name: find_table(sheet, self._path, names_a_job) for sheet in self._sheets}
        self._ours = {sheet.name: find_note_columns(sheet) for sheet in self._sheets}
        self._visible = [sheet for sheet in self._sheets if not sheet.hidden]
        self.is_certain_job = any(self._tables[sheet.name] for sheet in self._visible)
        if not (self.is_certain_job or any(self._ours.values())):
            self._without_header()  # Refuses a table that is no job.

    @property
    def may_hold_translations(self) -> bool:
        return any(sheet.may_hold_translations for sheet in self._visible)

    def segments(self) -> Iterator[Segment]:
        return (segment for *_, segment in self._read())

    def assessments(self) -> Iterator[Assessment]:
        for sheet, row, pair, segment in self._read():
            if self._options.properties:
                segment = with_properties(segment, sheet.other_cells(row))
            ours = sheet.stored(pair)
            note = self._notes.split(ours.cell(row, NOTE)).ours
            noted = Assessment(segment, note=note, flagged=bool(note))
            yield from read_scores(ours.cell(row, SCORES), [noted])

    def remarks(self) -> Iterator[Remark]:
        yield from self._text.remarks if self._text else ()
        checked = {sheet.name: sheet for sheet in self._checked}
        for sheet in self._sheets:
            label, is_job = f'sheet "{sheet.name}"', bool(self._tables[sheet.name])
            if sheet.name in checked:
                prefix = f"{label}: " if len(self._sheets) > 1 else ""
                yield Remark(prefix + _describe_columns(checked[sheet.name], self._options.properties))
            elif sheet.hidden:
                yield Remark(f"{label} is hidden and was not checked", unread=is_job)
            elif is_job:
                yield Remark(f"{label} is in other languages and was not checked")
            else:
                has_pairs = sheet.may_hold_translations
                advice = "; head its columns with their languages, or hide it" if has_pairs else ""
                yield Remark(f"{label} has no header and was not checked{advice}", unread=has_pairs)

    def annotate(self, out: BinaryIO, assessments: Iterable[Assessment], options: WriteOptions) -> None:
        changes: Changes = defaultdict(lambda: defaultdict(dict))
        places: dict[str, dict[str, list[int]]] = {}
        for (sheet, row, pair, _), assessment in paired(self._read(), assessments, self._path):
            if sheet.name not in places:
                places[sheet.name] = self._place_columns(sheet, changes)
            columns, line = places[sheet.name][pair.suffix], changes[sheet.name][row.line]
            filled = max([len(row.cells), *(column + 1 for column in line)])
            cells = self._our_cells(sheet, row, pair, assessment, min(columns) - filled)
            line.update(zip(columns, cells, strict=False))
        self._write(out, changes)

    def clean(self, out: BinaryIO) -> int:
        """From every sheet, also one that was hidden or lost its header after the check."""
        changes: Changes = defaultdict(lambda: defaultdict(dict))
        self.rewritten = []
        for sheet in self._sheets:
            # From the right, since a line is padded only up to the last cell that stays.
            for suffix, ours in reversed(self._ours[sheet.name].items()):
                rows = [row for row in sheet.rows if row.line >= (ours.title_line or 0)]
                typed = {row.line: self._notes.split(ours.cell(row, NOTE)).theirs.strip() for row in rows}
                titles = {line for line, text in typed.items() if column_key(text) == NOTE + suffix}
                self.rewritten += [line for line, text in typed.items() if notes.is_rewritten(text)]
                keeps_note = any(text for line, text in typed.items() if line not in titles)
                for row in rows:
                    change = changes[sheet.name][row.line]
                    is_last = not any(change.values())
                    change.update(dict.fromkeys(ours.at.values()))
                    if keeps_note:
                        change[ours.at[NOTE]] = (
                            KEPT_COLUMN + suffix if row.line in titles else typed[row.line]
                        )
                    elif is_last:
                        first = min(ours.at.values())
                        padded = range(max(first - ours.padding(row), 0), first)
                        change.update({column: None for column in padded if not row.cell(column)})
        self._write(out, changes)
        return sum(map(len, changes.values()))

    def _place_columns(self, sheet: JobSheet, changes: Changes) -> dict[str, list[int]]:
        """Our columns for each target: those that the sheet has, and else new ones with their titles."""
        places, free = {}, count(sheet.width)
        for pair in sheet.pairs:
            present = sheet.ours.get(column_key(pair.suffix), NoteColumns({})).at
            places[pair.suffix] = [present[name] if name in present else next(free) for name in OUR_COLUMNS]
            if sheet.header:
                titles = (name + pair.suffix for name in OUR_COLUMNS)
                changes[sheet.name][sheet.header.line].update(zip(places[pair.suffix], titles, strict=True))
        if not self._text and next(free) > MAX_COLUMNS:
            advice = "delete the columns that are not in use"
            raise MtqaError(f'sheet "{sheet.name}" has no free column for the notes; {advice}', self._path)
        return places

    def _our_cells(
        self, sheet: JobSheet, row: Row, pair: ColumnPair, assessment: Assessment, lacking: int
    ) -> list[Cell]:
        ours = sheet.ours.get(column_key(pair.suffix), NoteColumns({}))
        note = assessment.note.strip() and self._notes.seal(assessment.note)
        note = f"{note} {self._notes.split(ours.cell(row, NOTE)).theirs}".strip()
        scores = write_scores([assessment])
        padding = ours.padding(row) or (max(lacking, 0) if self._text else 0)
        if padding and not (note or scores or ours.padding(row)):
            return []
        if note or padding or not sheet.header:
            scores = (scores or f"v={VERSION}") + (f" pad={padding}" if padding else "")
        risk = assessment.probabilities.get("any")
        return [note, round(100 * risk.mean) if risk else "", scores]

    def _write(self, out: BinaryIO, changes: Changes) -> None:
        changes = {name: {at: new for at, new in lines.items() if new} for name, lines in changes.items()}
        if not any(changes.values()):
            out.write(self._data)
        elif self._text:
            text, lines = self._text.text, changes[""]
            width = self._width(self._sheets[0])
            rewrite = partial(delimited.with_cells, text, dialect=self._dialect, width=width)
            changed = (record for record in self._records if record.line in lines)
            edits = (
                (record.start, record.end, rewrite(record, change=lines[record.line])) for record in changed
            )
            self._text.write(out, edited(text, edits))
        else:
            from mtqa_plugin.tables.workbook_splicer import splice_workbook

            splice_workbook(self._data, self._path, out, changes)

    def _read(self) -> Iterator[tuple[JobSheet, Row, ColumnPair, Segment]]:
        for sheet in self._checked:
            for number, row in enumerate(sheet.rows, 1):
                if self._text and sheet.is_overrun_by(row):
                    fault = "this row has more cells than the header"
                    advice = f'put a text with "{self._dialect.separator}" in it in quotation marks'
                    raise MtqaError(f"{fault}; {advice}", self._path, row.line)
                for pair in sheet.pairs:
                    yield sheet, row, pair, self.segment_of(sheet, row, pair, number)

    def segment_of(self, sheet: JobSheet, row: Row, pair: ColumnPair, number: int) -> Segment:
        values = {"id": str(number), "part": sheet.name if len(self._checked) > 1 else "", **pair.languages}
        values |= {field: text for field, at in pair.columns.items() if (text := row.cell(at))}
        typed = values.get("comments"), sheet.ours and sheet.stored(pair).cell(row, NOTE)
        said = (self._notes.split(cell).theirs.strip() for cell in typed if cell)
        comments = tuple(map(Comment, filter(None, said)))
        return make_segment(values, self._options, self._path, row.line, comments=comments)

    @property
    def first_sheet(self) -> JobSheet:
        return self._checked[0]

    @cached_property
    def _checked(self) -> list[JobSheet]:
        if not self.is_certain_job:
            return [self._without_header()]
        checked, absent = [], []
        for sheet in self._visible:
            if table := self._tables[sheet.name]:
                try:
                    pairs = Layout(table.header.cells, self._path, table.header.line).pairs(self._options)
                except LanguageAbsent as error:
                    absent.append(error)
                    continue
                ours, width = self._ours[sheet.name], self._width(sheet)
                checked.append(JobSheet(sheet.name, table.header, table.rows, pairs, ours, width))
        if not checked:
            raise absent[0]
        return checked

    def _without_header(self) -> JobSheet:
        """Two columns need no header: they are the source and the target."""
        sheet = self._visible[0] if self._visible else Sheet([])
        ours = self._ours.get(sheet.name, {})
        width = len(_BARE_HEADER) + (len(OUR_COLUMNS) if ours else 0)
        is_bare = not any(columns.title_line for columns in ours.values())
        is_bare = is_bare and not any("".join(row.cells[width:]).strip() for row in sheet.rows)
        if not is_bare or not any(row.is_pair for row in sheet.rows):
            message = (
                'found no header row with "source" and "target", or with two languages such as "en" and "sk"'
            )
            raise NotBilingual(message, self._path)
        pairs = Layout(_BARE_HEADER, self._path, 1).pairs(self._options)
        return JobSheet(sheet.name, None, sheet.rows, pairs, ours, width)

    def _width(self, sheet: Sheet) -> int:
        """The first column that is free. In CSV, cells beyond the header are spare."""
        table = self._tables[sheet.name]
        ours = (at + 1 for columns in self._ours[sheet.name].values() for at in columns.at.values())
        widths = [len(table.header.cells) if table else len(_BARE_HEADER), *ours]
        return max(widths if self._text else [*widths, sheet.width, *(len(row.cells) for row in sheet.rows)])


def _describe_columns(sheet: JobSheet, reads_all: bool) -> str:
    """Such as: checked "sk" against "en"; passed over "Owner"."""

    def name(column: int) -> str:
        title = " ".join(sheet.header.cell(column).split()) if sheet.header else ""
        return f'"{title}"' if title else f"column {cell_name(column, 1)[:-1]}"

    def target(columns: dict[str, int]) -> str:
        if "post_edit" in columns:
            return f"{name(columns['post_edit'])} (where empty, {name(columns['target'])})"
        return name(columns["target"])

    filled = {at for row in sheet.rows for at, cell in enumerate(row.cells) if cell and at not in sheet.taken}
    targets = ", ".join(target(pair.columns) for pair in sheet.pairs)
    left = f"; passed over {', '.join(map(name, sorted(filled)))}" if filled and not reads_all else ""
    return f"checked {targets} against {name(sheet.pairs[0].columns['source'])}{left}"
