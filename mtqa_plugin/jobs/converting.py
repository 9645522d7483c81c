"""One bilingual file into another format."""

from pathlib import Path

from mtqa_plugin.engine.settings import StrPath
from mtqa_plugin.engine.store import Store
from mtqa_plugin.formats import open_document
from mtqa_plugin.formats.document import ReadOptions
from mtqa_plugin.formats.writers import Written, format_for, write_assessments


def convert_file(
    path: StrPath,
    output: StrPath,
    *,
    to: str | None = None,
    source_language: str | None = None,
    target_language: str | None = None,
) -> Written:
    """Write the segments of `path`, with mtqa's notes and scores, in the format of `output`'s extension."""
    path, output = Path(path), Path(output)
    format_for(output, to)
    document = open_document(path, ReadOptions(source_language, target_language))
    inputs = [path, *document.inputs]
    return write_assessments(output, Store().keep(document.assessments()), to, inputs)
