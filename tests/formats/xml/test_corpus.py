"""The promise, on real files of many tools."""

import csv
import io
import re
from collections import Counter
from functools import cache

import pytest
from lxml import etree
from translate.storage import tmx, xliff, xliff2

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import open_document
from tests.conftest import SHARED
from tests.formats.xml.helpers import annotate, check_promise, clean, document, read

FORMATS = SHARED / "formats"
FOLDERS = ("xliff12", "xliff2", "sdlxliff", "mqxliff", "mxliff", "tmx")
FILES = sorted(f"{folder}/{path.name}" for folder in FOLDERS for path in FORMATS.glob(f"corpus/{folder}/*"))
SCHEMAS = {
    ("xliff", "1.0"): "xliff10/xliff.dtd",
    ("xliff", "1.1"): "xliff11/xliff-core-1.1.xsd",
    ("xliff", "1.2"): "xliff12/xliff-core-1.2-transitional.xsd",
    **{("xliff", f"2.{minor}"): f"xliff2{minor}/all.xsd" for minor in range(3)},
    ("tmx", "1.1"): "tmx/tmx11.dtd",
}
NEED_LANGUAGES = {
    "tmx/lokalize-v20.tmx": {"source_language": "en"},
    **{
        name: {"target_language": "uk"}
        for name in (
            "xliff12/angular-extracted.xlf",
            "xliff12/okapi-doctype.xlf",
            "xliff12/smartcat-cyrillic.xliff",
            "xliff12/symfony-iso-8859-1.xlf",
            "xliff12/symfony-resname.xlf",
            "xliff12/toolkit-states-v11.xlf",
            "xliff2/matecat-no-trglang.xliff",
        )
    },
}

pytestmark = pytest.mark.usefixtures("shared")


class LocalSchemas(etree.Resolver):
    def resolve(self, url, public_id, context):
        if url.endswith("/xml.xsd"):
            return self.resolve_filename(str(FORMATS / "schemas/w3c/xml.xsd"), context)
        return None


@cache
def validator(name):
    path = str(FORMATS / "schemas" / name)
    parser = etree.XMLParser(no_network=True)
    parser.resolvers.add(LocalSchemas())
    return etree.DTD(path) if name.endswith(".dtd") else etree.XMLSchema(etree.parse(path, parser))


def parse(data):
    return etree.fromstring(data, etree.XMLParser(huge_tree=True, no_network=True))


def schema_errors(data, name=None):
    root = parse(data)
    kind = etree.QName(root).localname
    default = "tmx/tmx14.dtd" if kind == "tmx" else SCHEMAS["xliff", "1.2"]
    schema = validator(name or SCHEMAS.get((kind, root.get("version")), default))
    schema.validate(root)
    # A DTD's message lists all the children that it found, which would include ours.
    return Counter(re.sub(r", got \(.*", "", error.message) for error in schema.error_log)


def toolkit_texts(name, data):
    store = {"tmx": tmx.tmxfile, "xliff2": xliff2.Xliff2File}.get(name.split("/")[0], xliff.xlifffile)
    return [(unit.source, unit.target) for unit in store.parsefile(io.BytesIO(data)).units]


def load(name):
    return (FORMATS / "corpus" / name).read_bytes()


def test_every_well_formed_file_is_tested():
    with (FORMATS / "MANIFEST.tsv").open(encoding="utf-8") as manifest:
        listed = [row["file"].removeprefix("corpus/") for row in csv.DictReader(manifest, delimiter="\t")]
    assert sorted(name for name in listed if name.split("/")[0] in FOLDERS) == FILES


@pytest.mark.parametrize("its", [False, True], ids=["plain", "its"])
@pytest.mark.parametrize("name", FILES)
def test_promise(name, its):
    data = load(name)
    output = check_promise(data, its=its, **NEED_LANGUAGES.get(name, {}))
    assert not schema_errors(output) - schema_errors(data)
    try:
        texts = toolkit_texts(name, data)
    except (ValueError, TypeError, AttributeError, AssertionError, etree.XMLSyntaxError):
        return  # It cannot read the input either.
    assert toolkit_texts(name, output) == texts


@pytest.mark.parametrize("name", FILES)
def test_notes_are_read_back_and_go_after_another_program_saves(name):
    data, languages = load(name), NEED_LANGUAGES.get(name, {})
    saved = etree.tostring(parse(annotate(data, its=True, **languages)), encoding="UTF-8")
    stored = list(document(saved, **languages).assessments())
    assert all("ventil" in each.note for each in stored if not each.segment.skip)
    assert etree.tostring(parse(clean(saved)[0]), method="c14n2") == etree.tostring(
        parse(data), method="c14n2"
    )


def test_no_new_errors_under_the_strict_schema():
    strict = "xliff12/xliff-core-1.2-strict.xsd"
    data = load("xliff12/xcode-focus-sk.xliff")
    assert schema_errors(annotate(data), strict) == schema_errors(data, strict)


@pytest.mark.parametrize("name", NEED_LANGUAGES)
def test_missing_languages_name_the_option(name):
    option = "--" + next(iter(NEED_LANGUAGES[name])).replace("_language", "-lang")
    with pytest.raises(MtqaError, match=option):
        read(load(name))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("malformed-html-entity.xlf", ":39: malformed XML"),
        ("malformed-control-character.xlf", ":7: malformed XML"),
        ("trados-tageditor.ttx", "unknown format"),
        ("wordfast.txml", "unknown format"),
    ],
)
def test_refusals(name, message):
    with pytest.raises(MtqaError, match=message):
        list(open_document(FORMATS / "corpus/other" / name).segments())


def test_undeclared_prefixes_are_tolerated():
    check_promise(load("other/malformed-undeclared-prefix.tmx"))


def test_trados_details():
    first, second, *_ = segments = read(load("sdlxliff/trados-comments-mt.sdlxliff"))
    assert (first.id, first.source, first.target) == (
        "1",
        "If you build it, he will come.",
        "Se si crea un prodotto che verrà.",
    )
    assert (first.state, first.origin, second.state) == ("draft", "machine", "translated")
    assert first.comments == (("Sample Range Level comment", "phartnett"),)
    assert [segment.skip for segment in segments].count("locked") == 2


def test_trados_locked_words_are_one_tag_on_both_sides():
    (segment,) = read(load("sdlxliff/trados-locked-content.sdlxliff"))
    assert [tag.key for tag in segment.source_tags] == [tag.key for tag in segment.target_tags] == ["locked"]


def test_memoq_details():
    first, second, _ = read(load("mqxliff/memoq-comments.mqxliff"))
    assert (first.state, first.origin, second.skip) == ("confirmed", "memory", "locked")
    assert [comment.text for comment in first.comments][2:] == ["und nochmal einer.", '"Hallo" „Marc“!']
    keys = [(tag.kind, tag.key) for tag in second.target_tags]
    assert keys == [("open", "1"), ("open", "2"), ("close", "1"), ("close", "2")]


def test_phrase_keeps_raw_mt_beside_the_edit():
    segment = read(load("mxliff/phrase-post-edited.mxliff"))[0]
    assert ("oso nativo" in segment.target, "oso originario" in segment.raw_mt) == (True, True)
    assert (segment.state, segment.origin) == ("confirmed", "machine")


def test_across_comment():
    assert read(load("xliff12/across-comment.xliff"))[0].comments == (("Imported Comment Text", "tester"),)


def test_stale_state_does_not_hide_a_translation():
    assert {(each.skip, each.origin) for each in read(load("xliff12/wordfast.txlf"))} == {(None, "unknown")}
