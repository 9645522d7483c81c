"""A memory or a corpus as a stream of units, any of which can be copied byte for byte."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from io import BytesIO
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import BinaryIO, NamedTuple

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import FORMATS, is_text_name, open_document
from mtqa_plugin.formats.aligned_text import find_source, parse_name, partners, without_note
from mtqa_plugin.formats.document import NotBilingual, ReadOptions, Remark, Source
from mtqa_plugin.formats.flat import make_segment
from mtqa_plugin.formats.jsonl import NO_OBJECT, JsonLinesDocument, JsonRecord, parse_object
from mtqa_plugin.formats.line_stream import Line, LineStream
from mtqa_plugin.formats.table import TableDocument
from mtqa_plugin.formats.xml.document import XmlDocument
from mtqa_plugin.segment import Segment
from mtqa_plugin.tables import delimited
from mtqa_plugin.tables.rows import Row

_NO_LINE = Line(b"", "")


class Unit(NamedTuple):
    segments: Sequence[Segment]  # One for each target language.
    fault: str = ""  # Why it cannot be read. Its one segment then holds its text, as the source.


class Corpus(ABC):
    paths: Sequence[Path]
    remarks: Sequence[Remark] = ()

    def paths_like(self, output: Path) -> list[Path]:
        """Where a part of the corpus goes that is to be called `output`: a file for each of `paths`."""
        own, asked = self.paths[0].suffix.lower(), output.suffix.lower()
        if asked != own and asked in FORMATS and {own, asked} != {".tsv", ".txt"}:
            raise MtqaError(
                f"units keep their bytes, so this must be a {own} file; see `mtqa convert`", output
            )
        return [output]

    @abstractmethod
    def units(self) -> Iterator[Unit]: ...

    @abstractmethod
    def write(self, outs: Sequence[BinaryIO], labels: Iterable[str | None]) -> None:
        """Copy all but the units whose label is None. A format with comments shows the other labels."""


def open_corpus(path: Path, options: ReadOptions) -> Corpus:
    suffix = path.suffix.lower()
    if suffix == ".jsonl":
        return _JsonLines(path, options)
    if suffix in (".csv", ".tsv"):
        return _Table(path, options)
    if is_text_name(path):
        lines = [line.text for line in islice(LineStream(path, options.encoding), delimited.SAMPLE_RECORDS)]
        has_columns = 2 * sum("\t" in line for line in lines) > sum(map(bool, lines))
        return (_Table if has_columns and not partners(path) else _AlignedText)(path, options)
    document = open_document(path, options)
    if not (isinstance(document, XmlDocument) and document.format_name == "tmx"):
        formats = "TMX, TSV, CSV, JSON Lines and line-aligned text"
        raise MtqaError(f"only {formats} can be split; `mtqa convert` makes one of them", path)
    return _Memory(path, document)


class _Memory(Corpus):
    def __init__(self, path: Path, document: XmlDocument) -> None:
        self.paths, self._document = [path], document

    def units(self) -> Iterator[Unit]:
        return map(Unit, self._document.units())

    def write(self, outs: Sequence[BinaryIO], labels: Iterable[str | None]) -> None:
        self._document.write_some_units(outs[0], labels)


class _Piece(NamedTuple):
    data: Sequence[bytes]  # In each of the files.
    read: Callable[[int], Unit] | None = None  # Takes the unit's number. None for a header or a blank line.


class _Lines(Corpus):
    """What the formats without XML share. Their Documents hold a file whole, so they get only its head."""

    def __init__(self, paths: Sequence[Path], options: ReadOptions) -> None:
        self.paths, self._path, self._options = paths, paths[0], options
        self._streams = [LineStream(path, options.encoding) for path in paths]
        self.remarks = [remark for stream in self._streams for remark in stream.remarks]

    @abstractmethod
    def _pieces(self) -> Iterator[_Piece]: ...

    def units(self) -> Iterator[Unit]:
        readers = (piece.read for piece in self._pieces() if piece.read)
        return (read(number) for number, read in enumerate(readers, 1))

    def write(self, outs: Sequence[BinaryIO], labels: Iterable[str | None]) -> None:
        pending = iter(labels)
        for out, stream in zip(outs, self._streams, strict=True):
            out.write(stream.mark)
        for piece in self._pieces():
            if not piece.read or next(pending, None) is not None:
                for out, data in zip(outs, piece.data, strict=True):
                    out.write(data)

    def _head(self, lines: Iterable[Line]) -> Source:
        data = "".join(f"{line.text}\n" for line in lines).encode("utf-8-sig")
        return Source(self._path, partial(BytesIO, data))


def _unreadable(text: str, fault: str, line: int, number: int) -> Unit:
    return Unit([Segment(text, "", id=str(number), skip="filtered", line=line)], fault)


class _JsonLines(_Lines):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        super().__init__([path], options)
        head = [line for line in islice(self._streams[0], delimited.SAMPLE_RECORDS) if line.text.strip()]
        objects = [line for line in head if parse_object(line.text)]
        self._document = JsonLinesDocument(self._head((objects or head)[:1]), options)

    def _pieces(self) -> Iterator[_Piece]:
        for at, line in enumerate(self._streams[0], 1):
            yield _Piece([line.data], partial(self._unit, line.text, at) if line.text.strip() else None)

    def _unit(self, text: str, line: int, number: int) -> Unit:
        if not (fields := parse_object(text)):
            return _unreadable(text, NO_OBJECT, line, number)
        record = JsonRecord(line, fields, 0, len(text))
        return Unit([each.segment for each in self._document.assessments_in(record, number)])


class _Table(_Lines):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        super().__init__([path], options)
        sample = "\n".join(line.text for line in islice(self._streams[0], delimited.SAMPLE_RECORDS))
        self._dialect = delimited.find_dialect(sample, path)
        if self._dialect == delimited.CsvDialect("\t"):
            texts = ("\n".join(line.text for line in lines) for _, lines in self._rows(strict=False))
            is_quoted = all('"' not in text or delimited.SPREADSHEET_TSV.fullmatch(text) for text in texts)
            self._dialect = delimited.CsvDialect("\t", is_quoted)
        first = list(islice(self._rows(), delimited.SAMPLE_RECORDS))
        try:
            self._document = TableDocument(self._head(line for _, lines in first for line in lines), options)
        except NotBilingual:
            # A stray separator must not hide that the file is two columns without a header.
            pairs = [lines for row, lines in first if len(row.cells) == 2]
            if 2 * len(pairs) <= len(first):
                raise
            self._document = TableDocument(self._head(chain.from_iterable(pairs)), options)
        self._start = 2 if delimited.SEPARATOR_LINE.match(sample) else 1
        self._sheet = self._document.first_sheet
        self.remarks = [*self.remarks, *self._document.remarks()]

    def _rows(self, strict: bool = True) -> Iterator[tuple[Row, list[Line]]]:
        taken: list[Line] = []

        def texts() -> Iterator[str]:
            for line in self._streams[0]:
                taken.append(line)
                yield f"{line.text}\n"

        for line, cells in delimited.read_cells(texts(), self._dialect, self._path, strict):
            yield Row(line, list(map(delimited.unprotect, cells))), taken.copy()
            taken.clear()

    def _pieces(self) -> Iterator[_Piece]:
        header = self._sheet.header
        start = header.line + 1 if header else self._start
        for row, lines in self._rows():
            is_unit = row.line >= start and row.texts and not (header and row.texts == header.texts)
            yield _Piece(
                [b"".join(line.data for line in lines)], partial(self._unit, row) if is_unit else None
            )

    def _unit(self, row: Row, number: int) -> Unit:
        sheet = self._sheet
        if sheet.is_overrun_by(row):
            text = self._dialect.separator.join(row.cells)
            return _unreadable(text, "this row has more cells than the others", row.line, number)
        return Unit([self._document.segment_of(sheet, row, pair, number) for pair in sheet.pairs])


class _AlignedText(_Lines):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        source, self._languages = find_source(path, options)
        super().__init__([path, source], options)
        targets, sources = (_count(stream) for stream in self._streams)
        if max(targets[1], sources[1]) > min(targets[0], sources[0]):
            message = f"has {targets[0]:,} lines, but {source.name} has {sources[0]:,}"
            raise MtqaError(f"{message}; `mtqa align` pairs texts that are not in step", path)

    def paths_like(self, output: Path) -> list[Path]:
        """Each of kept, kept.txt and kept.sk.txt gives a file for either side."""
        names = [name for name in map(parse_name, self.paths) if name]
        given = parse_name(output)
        if given and given.side in (name.side for name in names) and given.before[-1:] in "._-":
            return [output.with_name(given.before + name.side + given.after) for name in names]
        stem = output.stem if output.suffix.lower() == ".txt" else output.name
        if output.suffix.lower() in FORMATS.keys() - {".txt"}:
            super().paths_like(output)
        return [
            output.with_name(f"{stem}.{name.side}{output.name[len(stem) :] or name.after}") for name in names
        ]

    def _pieces(self) -> Iterator[_Piece]:
        for target, source in zip_longest(*self._streams, fillvalue=_NO_LINE):
            is_unit = target.data and source.data
            yield _Piece([target.data, source.data], partial(self._unit, source, target) if is_unit else None)

    def _unit(self, source: Line, target: Line, number: int) -> Unit:
        values = {"id": str(number), "source": source.text, "target": without_note(target.text)}
        return Unit([make_segment(values | self._languages, self._options, self._path, number)])


def _count(stream: LineStream) -> tuple[int, int]:
    """The number of lines, and that of the last one with text."""
    count = last = 0
    for count, line in enumerate(stream, 1):
        last = count if line.text.strip() else last
    return count, last
