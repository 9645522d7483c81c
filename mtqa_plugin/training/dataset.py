"""Reading the data that users train and evaluate on, in whichever form they have it."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.document import ReadOptions, refuse_long_segment
from mtqa_plugin.formats.layout import names_a_job
from mtqa_plugin.jobs.scanning import files_in, holds_job
from mtqa_plugin.language.codes import normalise, same_language
from mtqa_plugin.limits import listing
from mtqa_plugin.tables import sheets
from mtqa_plugin.tables.header import Table
from mtqa_plugin.tables.rows import Row
from mtqa_plugin.training import post_edits
from mtqa_plugin.training.json_rows import read_records, rows_of_records
from mtqa_plugin.training.labels import LabelMapping, set_key
from mtqa_plugin.training.post_edits import labelled_by_edit
from mtqa_plugin.training.rows import LabelledSegment
from mtqa_plugin.training.table_rows import TableReader

JSON_SUFFIXES = (".jsonl", ".ndjson", ".jsonl.gz", ".ndjson.gz")
LABELS_NAMED = 5


@dataclass(frozen=True)
class DataOptions:
    source_language: str | None = None
    target_language: str | None = None
    post_edit: Path | None = None  # The post-edited counterpart of the data, which is then raw translation.
    source: Path | None = None  # The source lines, where the data is plain text.
    reference_is_post_edit: bool = False
    keep_human: bool = False
    scores: tuple[str, ...] = ()  # Columns of outside scores.
    needs_labels: bool = True
    encoding: str | None = None

    @property
    def read_options(self) -> ReadOptions:
        return ReadOptions(self.source_language, self.target_language, self.encoding)


@dataclass
class Dataset:
    rows: list[LabelledSegment] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def keep(self, rows: list[LabelledSegment], others_are: str) -> None:
        """Keep only `rows`, and say how many were left out."""
        if len(rows) < len(self.rows):
            self.notes.append(f"left out {len(self.rows) - len(rows):,} segments that {others_are}")
        if not rows:
            raise MtqaError(f"no segment is left: all {len(self.rows):,} {others_are}")
        self.rows = rows

    def note_unlisted(self, mapping: LabelMapping) -> None:
        marks = ((row.set, mark.label) for row in self.rows for mark in row.marks)
        unlisted = Counter(label for name, label in marks if mapping.meaning(name, label).kind == "unlisted")
        if unlisted:
            named = listing(
                [f'"{label}" ({count:,})' for label, count in unlisted.most_common()], LABELS_NAMED
            )
            self.notes.append(f"unknown labels count as errors of no category: {named}; see --labels")


def read_dataset(paths: Sequence[Path], options: DataOptions) -> Dataset:
    if options.post_edit and (len(paths) > 1 or paths[0].is_dir() != options.post_edit.is_dir()):
        raise MtqaError("--post-edit takes the counterpart of one file, or of one folder with the same names")
    if options.source and not options.post_edit:
        raise MtqaError("--source goes with --post-edit")
    dataset = Dataset()
    for given in {path.resolve(): path for path in paths}.values():
        for path in _files(given):
            counterpart = options.post_edit and options.post_edit / path.relative_to(given)
            rows = list(_read(path, replace(options, post_edit=counterpart), dataset.notes))
            if not rows:
                raise MtqaError("holds no segment that was judged", path)
            dataset.rows += rows
    if language := options.target_language:
        wanted = [row for row in dataset.rows if same_language(row.segment.target_language, language)]
        dataset.keep(wanted, f"are not in {language}")
    filled = [row for row in dataset.rows if row.segment.source.strip() and row.segment.target.strip()]
    dataset.keep(filled, "lack a source or a translation")
    if not options.keep_human:
        dataset.keep([row for row in dataset.rows if not row.human], "people translated (see --keep-human)")
    return dataset


def is_json(path: Path) -> bool:
    return path.name.lower().endswith(JSON_SUFFIXES)


def table_of(path: Path, records: Sequence[tuple[int, dict]]) -> Table:
    """Flat JSON objects as a table, with a column for each key."""
    keys = list({key: None for _, record in records for key in record})
    rows = [Row(line, [_cell(record.get(key)) for key in keys]) for line, record in records]
    return Table(path, Row(records[0][0] if records else 1, keys), rows)


def _cell(value: object) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ";".join(value)
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


def _files(given: Path) -> list[Path]:
    if not given.is_dir():
        return [given]
    failures: list[MtqaError] = []
    found = [p for p in files_in(given, None, failures) if is_json(p) or holds_job(p)]
    if failures or not found:
        raise failures[0] if failures else MtqaError("this folder holds no file that mtqa learns from", given)
    return found


def _read(path: Path, options: DataOptions, notes: list[str]) -> Iterator[LabelledSegment]:
    if options.post_edit:
        return iter(
            post_edits.rows_of_two_files(path, options.post_edit, options.source, options.read_options, notes)
        )
    if is_json(path):
        records = list(read_records(path, options.encoding, notes))
        if any(isinstance(record.get("errors"), list) for _, record in records):
            return _finished(
                ((row, "") for row in rows_of_records(records, path, options.scores)), path, options
            )
        return _read_table(table_of(path, records), options, notes) if records else iter(())
    if path.suffix.lower() in (*sheets.SUFFIXES, ".txt"):
        if not (tables := sheets.read_tables(path, names_a_job, options.encoding, notes)):
            raise MtqaError('found no header row with the columns "source" and "target"', path)
        return (row for table in tables for row in _read_table(table, options, notes))
    return iter(post_edits.rows_of_one_file(path, options.read_options, notes))


def _read_table(table: Table, options: DataOptions, notes: list[str]) -> Iterator[LabelledSegment]:
    reader = TableReader(table, options.read_options, options.scores)
    notes += [remark for remark in table.passed_over(reader.columns) if remark not in notes]
    if reader.is_annotated or options.reference_is_post_edit or not options.needs_labels:
        return _finished(((row, "") for row, _ in reader.rows()), table.path, options)
    if not reader.has_post_edits:
        message = (
            'has no labels: it needs a column "category", a column for each category, or one "post_edit"'
        )
        raise MtqaError(message, table.path, table.header.line)
    return _finished(((row, edited) for row, edited in reader.rows() if edited), table.path, options)


def _finished(
    rows: Iterator[tuple[LabelledSegment, str]], path: Path, options: DataOptions
) -> Iterator[LabelledSegment]:
    """Each row with its languages and, where it comes with a post-edit, with the labels from that."""
    for row, post_edit in rows:
        segment = row.segment
        texts = segment.source, segment.target, segment.reference or "", post_edit
        refuse_long_segment(texts, path, segment.line)
        source = normalise(segment.source_language or options.source_language or "")
        target = normalise(segment.target_language or options.target_language or "")
        if not source or not target:
            raise MtqaError("names no languages; give --source-lang and --target-lang", path, segment.line)
        segment = replace(segment, source_language=source, target_language=target)
        if options.reference_is_post_edit:
            post_edit, segment = segment.reference or "", replace(segment, reference=None)
            if not post_edit.strip():
                continue
        row = replace(row, segment=segment, set=set_key(row.set))
        yield labelled_by_edit(row, post_edit) if post_edit else row
