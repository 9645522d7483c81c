"""One bilingual file into another format."""

import shutil
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mtqa_plugin.engine.settings import StrPath
from mtqa_plugin.engine.store import Store
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import open_document
from mtqa_plugin.formats.document import Document, ReadOptions
from mtqa_plugin.formats.writers import WRITERS, Written, format_for, write_assessments
from mtqa_plugin.formats.xml.document import XmlDocument
from mtqa_plugin.guard import guarded, write_output

_SEGMENTS_IN_MEMORY = 65_536  # About 100 MB. Those in a temporary file take a fifth longer.


def convert_file(
    path: StrPath,
    output: StrPath,
    *,
    to: str | None = None,
    source_language: str | None = None,
    target_language: str | None = None,
    encoding: str | None = None,
    force: bool = False,
) -> Written:
    """Write the segments of `path`, with mtqa's notes and scores, in the format of `output`'s extension.

    PO to PO and TMX to TMX keep all bytes, but for the languages of a TMX not asked for.
    """
    path, output = Path(path), Path(output)
    chosen, options = (
        format_for(output, to),
        ReadOptions(source_language, target_language, encoding, properties=True),
    )
    document = open_document(path, options)
    with guarded([path, *document.inputs], force=force):
        if WRITERS.get(document.format_name) is chosen and (pairs := _pairs(document)):
            copied = Written((output,), chosen.title, pairs.total(), Counter())
            if _names_its_languages(path, options, pairs):
                with write_output(output) as out, path.open("rb") as original:
                    shutil.copyfileobj(original, out)
                return copied
            if isinstance(document, XmlDocument):
                with write_output(output) as out:
                    document.write_chosen_languages(out)
                return copied
        written = write_assessments(output, Store(_SEGMENTS_IN_MEMORY).keep(document.assessments()), to)
    return written._replace(remarks=tuple(remark.text for remark in document.remarks()))


def _pairs(document: Document) -> Counter[tuple[str, str]]:
    return Counter((segment.source_language, segment.target_language) for segment in document.segments())


def _names_its_languages(path: Path, options: ReadOptions, pairs: Counter[tuple[str, str]]) -> bool:
    """Whether the file reads the same without the languages that were given for it."""
    unaided = replace(options, source_language=None, target_language=None)
    with suppress(MtqaError):
        return unaided == options or _pairs(open_document(path, unaided)) == pairs
    return False
