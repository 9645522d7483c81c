import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from translate.storage import factory

from mtqa_plugin.cli.main import main
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import open_document
from mtqa_plugin.formats.writers import write_segments
from mtqa_plugin.jobs.converting import convert_file
from mtqa_plugin.segment import Segment, Tag
from tests.formats.steps import EN_SK, annotate, pairs, read, save
from tests.formats.xml.helpers import tmx
from tests.formats.xml.test_corpus import FILES, FORMATS, NEED_LANGUAGES, schema_errors

WITH_TAGS = [".xlf", ".xlf2", ".tmx", ".jsonl"]
WITH_NOTES = [*WITH_TAGS, ".po", ".csv", ".tsv", ".xlsx"]


def convert(*arguments):
    return CliRunner().invoke(main, ["convert", *map(str, arguments)])


def essence(path):
    return [
        (s.id, s.source, s.target, s.target_language, [c.text for c in s.comments], a.note, a.probabilities)
        for a in open_document(path).assessments()
        for s in [a.segment]
    ]


def tag_places(path, **languages):
    return [[tag.position for tag in s.source_tags + s.target_tags] for s in read(path, **languages)]


@pytest.fixture
def checked(samples, tmp_path):
    path = tmp_path / "checked.xlf"
    shutil.copy(samples / "job.xlf", path)
    annotate(path)
    return path


@pytest.mark.parametrize("suffix", WITH_NOTES)
def test_there_and_back_with_notes_and_scores(checked, tmp_path, suffix):
    there, again, back = tmp_path / f"there{suffix}", tmp_path / f"again{suffix}", tmp_path / "back.xlf"
    for origin, output in ((checked, there), (checked, again), (there, back)):
        assert convert(origin, output).exit_code == 0
    assert essence(back) == essence(checked)
    assert there.read_bytes() == again.read_bytes()
    assert (tag_places(back) == tag_places(checked)) == (suffix in WITH_TAGS)


@pytest.mark.parametrize("suffix", [".xlf", ".tmx", ".po"])
def test_another_reader_finds_the_same_text(checked, tmp_path, suffix):
    convert_file(checked, tmp_path / f"out{suffix}")
    units = [unit for unit in factory.getobject(str(tmp_path / f"out{suffix}")).units if not unit.isheader()]
    assert len(units) == 40
    assert (str(units[12].source), str(units[12].target)) == pairs(checked)[12]


def test_it_says_what_is_lost(checked, tmp_path):
    assert "inline tags (4 segments)" in convert(checked, tmp_path / "out.csv").output
    assert "mtqa's notes (39 segments)" in convert(checked, tmp_path / "out.txt").output
    assert "cannot hold" not in convert(checked, tmp_path / "out.jsonl").output


@pytest.mark.parametrize(("name", "count"), [("out.txt", 1), ("out.sk.txt", 2), ("out.sk", 2)])
def test_plain_text_in_one_file_or_two(checked, tmp_path, name, count):
    assert len(convert_file(checked, tmp_path / name).paths) == count
    assert pairs(tmp_path / name, **EN_SK) == pairs(checked)


def test_what_cannot_be_done_writes_nothing(checked, tmp_path):
    many = save(tmp_path / "many.tmx", tmx({"en": "Valve", "sk": "Ventil", "pl": "Zawór"}))
    source, target = save(tmp_path / "a.en.txt", "One\n"), save(tmp_path / "a.sk.txt", "Jeden\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for arguments, message in [
        ((checked, checked), "will not write over an input"),
        ((target, source.with_name("a.en.txt")), "will not write over an input"),
        ((checked, tmp_path / "out.docx"), "cannot write this format"),
        ((checked, tmp_path / "out.csv", "--to", "tmx"), "stands for CSV"),
        ((many, tmp_path / "out.po"), "--target-lang"),
    ]:
        result = convert(*arguments)
        assert (result.exit_code, message in result.output) == (2, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_po_takes_a_repeated_source(tmp_path):
    write_segments(
        tmp_path / "out.po", [Segment("Open", text, "en", "sk") for text in ("Otvoriť", "Otvorené")]
    )
    assert [unit.getcontext() for unit in factory.getobject(str(tmp_path / "out.po")).units[1:]] == ["", "2"]


TAGS = st.builds(
    Tag,
    st.integers(0, 4),
    st.sampled_from(["open", "close", "empty"]),
    st.sampled_from("12"),
    st.sampled_from(["", "<b>"]),
)


@pytest.mark.parametrize("suffix", WITH_TAGS)
@given(text=st.text(' <&"č\r\n\t]>', min_size=3, max_size=6), tags=st.lists(TAGS, max_size=6))
def test_any_text_and_tags_read_back(tmp_path_factory, suffix, text, tags):
    path, tags = tmp_path_factory.mktemp("out") / f"out{suffix}", tuple(sorted(tags))
    write_segments(path, [Segment(f"a{text}", f"b{text}", "en", "sk", source_tags=tags, target_tags=tags)])
    (segment,) = read(path)
    assert (segment.source, segment.target) == (f"a{text}", f"b{text}")
    assert [(tag.position, tag.code) for tag in segment.source_tags] == [(t.position, t.code) for t in tags]
    assert segment.source_tags == segment.target_tags


@pytest.mark.parametrize(
    "name", [name for name in FILES if not name.endswith(("-empty.tmx", "-only.tmx"))][::4]
)
def test_real_files_become_valid_xliff_and_tmx(shared, tmp_path, name):
    path, languages = FORMATS / "corpus" / name, NEED_LANGUAGES.get(name, {})
    segments = read(path, **languages)
    languages = {
        side: next((getattr(s, side) for s in segments if getattr(s, side)), code)
        for side, code in EN_SK.items()
    }
    has_controls = any("\x01" in segment.source + segment.target for segment in segments)
    for suffix in (".xlf", ".xlf2", ".tmx"):
        output = tmp_path / f"out{suffix}"
        written = convert_file(path, output, **languages)
        assert not schema_errors(output.read_bytes())
        if has_controls and suffix != ".xlf2":
            assert written.lost["control characters"]
            continue
        assert pairs(output) == pairs(path, **languages)
        assert tag_places(output) == tag_places(path, **languages)


def test_the_unnamed_file_of_a_text_pair_is_not_written_over(tmp_path, samples):
    for _ in range(2):
        convert_file(samples / "job.xlf", tmp_path / "job.sk.txt")
    (tmp_path / "job.en.txt").write_text("The client's original.")
    with pytest.raises(MtqaError, match="will not replace"):
        convert_file(samples / "job.xlf", tmp_path / "job.sk.txt")
    assert (tmp_path / "job.en.txt").read_text() == "The client's original."


CATALOGUE = r"""# Copyright the authors of Pump.
msgid ""
msgstr ""
"Project-Id-Version: pump 2\n"
"Language: sk\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=3; plural=n==1 ? 0 : n<5 ? 1 : 2;\n"

#: pump.c:4
#, c-format
msgid "%d valve"
msgid_plural "%d valves"
msgstr[0] "%d ventil"
msgstr[1] "%d ventily"
msgstr[2] "%d ventilov"

msgctxt "2"
msgid "Start"
msgstr "Spustiť"

msgid "Start"
msgstr "Štart"

#, fuzzy
#| msgid "Stop"
msgid "Stop now"
msgstr "Zastaviť"

msgid "Slots[1]"
msgstr "Sloty[1]"
"""
ONE_FORM = CATALOGUE.replace("nplurals=3; plural=n==1 ? 0 : n<5 ? 1 : 2", "nplurals=1; plural=0").replace(
    'msgstr[1] "%d ventily"\nmsgstr[2] "%d ventilov"\n', ""
)
needs_gettext = pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs GNU gettext")


def gettext_output(program, path):
    return subprocess.run([program, "-o", "-", path], capture_output=True, check=True).stdout


@needs_gettext
@pytest.mark.parametrize("text", [CATALOGUE, ONE_FORM], ids=["three forms", "one form"])
@pytest.mark.parametrize("suffix", WITH_NOTES)
def test_a_catalogue_comes_back_from_any_format(tmp_path, suffix, text):
    original = save(tmp_path / "pump.po", text)
    convert_file(original, tmp_path / f"there{suffix}")
    assert not convert_file(tmp_path / f"there{suffix}", tmp_path / "back.po").lost
    for program in ("msgfmt", "msgcat"):
        assert gettext_output(program, tmp_path / "back.po") == gettext_output(program, original)


@needs_gettext
def test_a_real_catalogue_compiles_the_same_after_xliff(tmp_path):
    compiled = Path("/usr/share/locale/sk/LC_MESSAGES/wget.mo")
    if not compiled.exists():
        pytest.skip("needs wget's Slovak catalogue")
    (tmp_path / "wget.po").write_bytes(gettext_output("msgunfmt", compiled))
    convert_file(tmp_path / "wget.po", tmp_path / "wget.xlf")
    convert_file(tmp_path / "wget.xlf", tmp_path / "back.po")
    assert gettext_output("msgfmt", tmp_path / "back.po") == gettext_output("msgfmt", tmp_path / "wget.po")


def test_obsolete_entries_stay_in_po_and_are_listed_elsewhere(tmp_path):
    original = save(tmp_path / "pump.po", CATALOGUE + '\n#~ msgid "Drain"\n#~ msgstr "Vypustiť"\n')
    assert not convert_file(original, tmp_path / "out.po", **EN_SK).lost
    assert (tmp_path / "out.po").read_bytes().rstrip() == original.read_bytes().rstrip()
    assert "obsolete entries" in convert(original, tmp_path / "out.xlf").output


def test_ids_are_no_contexts_and_a_tag_leaves_its_space_or_placeholder(tmp_path):
    tags = (Tag(4, "empty", "1"), Tag(10, "empty", "2", "%s"))
    segment = Segment("Stopvalve ", "Stopkohút ", "en", "sk", "pump.stop", source_tags=tags, target_tags=tags)
    assert write_segments(tmp_path / "out.po", [segment]).lost.keys() == {"inline tags", "segment ids"}
    assert '#: pump.stop\nmsgid "Stop valve %s"\n' in (tmp_path / "out.po").read_text("utf-8")


MEMORY = """<tmx version="1.4"><header srclang="en"><prop type="x-Name">Pumps</prop></header><body>
<tu creationid="eva"><prop type="x-Client">Acme</prop>
<tuv xml:lang="en"><seg>Valve</seg></tuv>
<tuv xml:lang="pl"><seg>Zawór</seg></tuv>
<tuv xml:lang="sk" changeid="ján"><seg>Ventil</seg></tuv>
</tu></body></tmx>"""


def test_tmx_to_tmx_loses_only_the_languages_not_asked_for(tmp_path):
    memory, output = save(tmp_path / "memory.tmx", MEMORY), tmp_path / "out.tmx"
    convert_file(memory, output)
    assert output.read_text("utf-8").rstrip() == MEMORY
    convert_file(memory, output, target_language="sk")
    polish = '<tuv xml:lang="pl"><seg>Zawór</seg></tuv>\n'
    assert output.read_text("utf-8").rstrip() == MEMORY.replace(polish, "")
    convert_file(memory, output, source_language="sk", target_language="pl")
    assert pairs(output) == [("Ventil", "Zawór")]


@pytest.mark.parametrize("suffix", [".xlf", ".xlf2", ".csv", ".jsonl", ".tmx", ".po"])
@pytest.mark.parametrize(
    ("name", "text", "values"),
    [
        ("in.tmx", MEMORY, {"x-Client": "Acme", "creationid": "eva", "target-changeid": "ján"}),
        (
            "in.csv",
            "en,sk,screen,max length\nOK,Dobre,dialog,837\n",
            {"screen": "dialog", "max length": "837"},
        ),
    ],
    ids=["tmx", "csv"],
)
def test_properties_and_columns_are_kept_or_listed(tmp_path, name, text, values, suffix):
    output = tmp_path / f"out{suffix}"
    lost = convert_file(save(tmp_path / name, text), output, target_language="sk").lost
    for key, value in values.items():
        assert (value in output.read_text("utf-8"), key in lost) == (suffix != ".po", suffix == ".po")


def test_what_a_catalogue_loses_is_named_in_plain_words(tmp_path):
    catalogue = save(tmp_path / "sk.po", '#: main.c:7\nmsgid "Open"\nmsgstr "Otvoriť"\n')
    said = convert(catalogue, tmp_path / "out.txt", "--target-lang", "sk").output
    assert "places in the program's code (1 segment)" in said
