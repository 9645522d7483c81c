"""A zipped job as one Document: the packages of Trados, memoQ and WorldServer, and plain zips."""

import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import PurePosixPath
from typing import BinaryIO, cast
from zipfile import ZipFile

from mtqa_plugin.archive import copy_archive, open_archive, reporting_damage
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import FORMATS, open_source
from mtqa_plugin.formats.cleaning import cleaned
from mtqa_plugin.formats.document import Document, NotBilingual, ReadOptions, Remark, Source, WriteOptions
from mtqa_plugin.formats.table import TableDocument
from mtqa_plugin.language.codes import best_matches, normalise
from mtqa_plugin.limits import listing
from mtqa_plugin.segment import Assessment, Segment

_PACKAGES = {suffix for suffix, opener in FORMATS.items() if opener.startswith("package:")} - {".zip"}
_JOBS = {suffix for suffix, opener in FORMATS.items() if opener.startswith(("xml.", "po:"))}
_TABLES = {".csv", ".tsv", ".xlsx", ".jsonl"}
# Files that often hold translations, in forms that are not read inside a zip.
_UNREADABLE = {".zip", ".7z", ".rar", ".xls", ".xlsm", ".ods", ".ttx", ".txml", ".xliff2", ".mo"}
_TRADOS = {".sdlppx", ".sdlrpx", ".sdlproj"}
_HIDDEN = re.compile(r"(?:^|[/\\])(?:__MACOSX[/\\]|\.[^/\\])")


class PackageDocument(Document):
    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._source, self._path, self._options = source, source.path, options
        self._counts: dict[str, int] = {}
        with self._opened() as archive:
            names = [name for name in archive.namelist() if not _HIDDEN.search(name)]
        if inner := next((name for name in names if _suffix(name) in _PACKAGES), None):
            raise MtqaError(f"the zip holds the package {inner!r}; unpack it and give the folder", self._path)
        self._is_trados = not _TRADOS.isdisjoint(map(_suffix, [self._path.name, *names]))
        self._names = [name for name in names if not name.endswith("/")]
        # In a CAT tool's package, a table is a document to translate or to consult.
        is_plain = _suffix(self._path.name) == ".zip" and not self._is_trados
        tables = [name for name in self._names if is_plain and _suffix(name) in _TABLES]
        self._headed = {name: self._has_header(name) for name in tables}
        self._bilingual = [name for name in self._names if _suffix(name) in _JOBS or self._headed.get(name)]
        if not self._bilingual:
            raise NotBilingual("the zip holds no XLIFF, TMX or PO file, and no bilingual table", self._path)

    def segments(self) -> Iterator[Segment]:
        with self._opened() as archive:
            for name in self._job_members(archive):
                count = 0
                for segment in self._document(archive, name, self._options).segments():
                    count += 1
                    yield replace(segment, part=name)
                self._counts[name] = count

    def assessments(self) -> Iterator[Assessment]:
        with self._opened() as archive:
            for name in self._job_members(archive):
                for assessment in self._document(archive, name, self._options).assessments():
                    yield replace(assessment, segment=replace(assessment.segment, part=name))

    def remarks(self) -> Iterator[Remark]:
        with self._opened() as archive:
            checked = self._job_members(archive)
            for name in checked:
                if _suffix(name) in (*_TABLES, ".po"):
                    for text, unread in self._document(archive, name, self._options).remarks():
                        yield Remark(f"{name}: {text}", unread)
        others = []
        for name in sorted(set(self._names).difference(checked)):
            if self._headed.get(name) is False:
                yield Remark(f"{name} has no header and was not checked; head its columns", unread=True)
            elif _suffix(name) in _UNREADABLE and _suffix(self._path.name) == ".zip" and not self._is_trados:
                yield Remark(f"{name} is in a form that is not read here and was not checked", unread=True)
            else:
                others.append(name)
        if others:
            yield Remark(f"passed over {listing(others)}")

    def annotate(self, out: BinaryIO, assessments: Iterable[Assessment], options: WriteOptions) -> None:
        pending = iter(assessments)

        def write(name: str, member: BinaryIO) -> None:
            document = self._document(archive, name, self._options)
            count = self._counts[name] if name in self._counts else sum(1 for _ in document.segments())
            document.annotate(member, islice(pending, count), options)

        with self._opened() as archive:
            copy_archive(archive, out, {name: partial(write, name) for name in self._job_members(archive)})

    def clean(self, out: BinaryIO) -> int:
        with cleaned(self._source, strict=True) as cleaning:
            shutil.copyfileobj(cleaning.stream, out)
        self.rewritten = [trace.line for trace in cleaning.remains if trace.kind == "note"]
        return cleaning.removed + len(self.rewritten)

    @contextmanager
    def _opened(self) -> Iterator[ZipFile]:
        path = self._path
        with self._source.open() as stream, open_archive(stream, path) as archive, reporting_damage(path):
            yield archive

    def _document(self, archive: ZipFile, name: str, options: ReadOptions) -> Document:
        return open_source(Source(self._path / name, lambda: cast(BinaryIO, archive.open(name))), options)

    def _has_header(self, name: str) -> bool | None:
        """None for a table that is no job at all. One that cannot be read is reported in its turn."""
        try:
            with self._opened() as archive:
                table = self._document(archive, name, self._options)
            is_bare = isinstance(table, TableDocument) and table.may_hold_translations
            return table.is_certain_job or (False if is_bare else None)
        except MtqaError as error:
            return None if isinstance(error, NotBilingual) else True

    def _job_members(self, archive: ZipFile) -> list[str]:
        """The members to check: no translation memory beside a job, and no copy in the source language."""
        names = [name for name in self._bilingual if _suffix(name) != ".tmx"] or self._bilingual
        if self._is_trados:
            names = [name for name in names if _suffix(name) == ".sdlxliff"] or names
        wanted = self._options.target_language
        if not (self._is_trados or wanted):
            return names
        languages = {name: self._declared_languages(archive, name) for name in names}
        if self._is_trados:
            names = [name for name in names if _top_folder(name) != languages[name][0]] or names
        # In a job for several languages the option chooses among them; it must not relabel them all.
        offered = sorted({languages[name][1] for name in names} - {""})
        if wanted and len(offered) > 1:
            if not (chosen := best_matches(wanted, offered)):
                message = f'no file is in "{wanted}"; choose one of {", ".join(offered)} with --target-lang'
                raise MtqaError(message, self._path)
            names = [name for name in names if languages[name][1] in (*chosen, "")]
        return names

    def _declared_languages(self, archive: ZipFile, name: str) -> tuple[str, str]:
        with suppress(MtqaError):
            options = ReadOptions(encoding=self._options.encoding)
            first = list(islice(self._document(archive, name, options).segments(), 2))
            if first:
                has_several = _suffix(name) == ".tmx" or first[0].target_language != first[-1].target_language
                return first[0].source_language, "" if has_several else first[0].target_language
        return "", ""


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _top_folder(name: str) -> str:
    return normalise(re.split(r"[/\\]", name)[0])
