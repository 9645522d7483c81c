"""The steps that the tests of tables, PO, text and zips share. Each works on files, as a user does."""

import io

from mtqa_plugin.formats import open_document
from mtqa_plugin.formats.document import ReadOptions, WriteOptions
from tests.formats.xml.helpers import assess

EN_SK = {"source_language": "en", "target_language": "sk"}


def save(path, content, encoding="utf-8"):
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def read(path, **languages):
    return list(open_document(path, ReadOptions(**languages)).segments())


def pairs(path, **languages):
    return [(segment.source, segment.target) for segment in read(path, **languages)]


def annotate(path, assess=assess, **languages):
    document, out = open_document(path, ReadOptions(**languages)), io.BytesIO()
    document.annotate(out, map(assess, document.segments()), WriteOptions())
    return save(path, out.getvalue()).read_bytes()


def clean(path):
    out = io.BytesIO()
    places = open_document(path).clean(out)
    save(path, out.getvalue())
    return places


def check_promise(path, **languages):
    """Notes go in and read back, a second run changes nothing, and cleaning gives the first bytes."""
    original, before = path.read_bytes(), pairs(path, **languages)
    annotated = annotate(path, **languages)
    assert pairs(path, **languages) == before
    for stored in open_document(path, ReadOptions(**languages)).assessments():
        assert stored.note[:24] == assess(stored.segment).note[:24]
    assert annotate(path, **languages) == annotated
    assert bool(clean(path)) == (annotated != original)
    assert path.read_bytes() == original
    assert clean(path) == 0
    return annotated
