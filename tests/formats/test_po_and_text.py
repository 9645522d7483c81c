import json

import pytest
from babel.messages import pofile
from translate.storage import pypo

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import open_document
from mtqa_plugin.segment import Assessment, Comment
from tests.formats.steps import EN_SK, annotate, check_promise, clean, pairs, read, save

PO = r"""# Slovak messages.
msgid ""
msgstr ""
"Language: sk_SK\n"
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=3; plural=n==1 ? 0 : n<5 ? 1 : 2;\n"

# Ask the client.
#. A button.
#: pump.c:7
#, fuzzy, c-format
#| msgid "Open"
msgctxt "menu"
msgid ""
"Open the "
"\"valve\"\n"
msgstr "Otvorte šúpatko\n"
msgid "%d pump"
msgid_plural "%d pumps"
msgstr[0] "%d čerpadlo"
msgstr[1] "%d čerpadlá"
msgstr[2] ""

# Old.
#~ msgid "Gone"
#~ msgstr "Preč"

msgid "Last"
msgstr "Posledný"
"""


@pytest.mark.parametrize(("charset", "line_end"), [("UTF-8", "\n"), ("ISO-8859-2", "\r\n")])
def test_po_entries_plurals_and_comments(tmp_path, charset, line_end):
    path = save(tmp_path / "sk.po", PO.replace("CHARSET", charset).replace("\n", line_end), charset)
    segments = read(path)
    assert [(s.id, s.source, s.target, s.state) for s in segments] == [
        ("menu", 'Open the "valve"\n', "Otvorte šúpatko\n", "draft"),
        ("2[0]", "%d pump", "%d čerpadlo", "translated"),
        ("2[1]", "%d pumps", "%d čerpadlá", "translated"),
        ("2[2]", "%d pumps", "", "translated"),
        ("3", "Last", "Posledný", "translated"),
    ]
    assert segments[0].comments == (Comment("Ask the client."), Comment("A button.", "developer"))
    assert (segments[0].target_language, segments[-1].comments) == ("sk-SK", ())
    unit = pypo.pofile(check_promise(path).decode(charset).replace(charset, "UTF-8").encode()).units[1]
    assert unit.isfuzzy()
    assert unit.getnotes("translator").startswith(f"Ask the client.{line_end}mtqa: use")


def test_po_is_cleaned_after_another_program_wrapped_its_comments(tmp_path):
    path = save(tmp_path / "sk.po", PO.replace("CHARSET", "UTF-8"))
    annotate(path)
    with path.open("rb") as stream:
        catalog = pofile.read_po(stream)
    with path.open("wb") as out:
        pofile.write_po(out, catalog, width=40)
    assert clean(path)
    text = path.read_text("utf-8")
    assert "\n# Ask the client.\n" in text
    assert "\n#. A button.\n#:" in text
    assert not [word for word in ("mtqa", "ventil", "0.500") if word in text]


@pytest.mark.parametrize(
    ("text", "message"),
    [('msgid "a"\nmsgstr "b\n', "sk.po:2: this line"), ('msgid "a"\n\nmsgid "b"\n', "sk.po:3: an entry")],
)
def test_a_broken_po_file_is_refused(tmp_path, text, message):
    with pytest.raises(MtqaError, match=message):
        read(save(tmp_path / "sk.po", text), **EN_SK)


def test_json_lines_keep_their_other_keys_and_spacing(tmp_path):
    text = '{"src":"Valve","mt":"\\u0160úpatko","lp":"en-sk","cost":1.10 }\r\n\r\n{"en": "A", "sk": null}'
    path = save(tmp_path / "job.jsonl", text)
    assert pairs(path) == [("Valve", "Šúpatko"), ("A", "")]
    first = json.loads(check_promise(path).splitlines()[0])
    assert first["mtqa"]["probabilities"]["any"] == {"mean": 0.5, "low": 0.25, "high": 0.75}


def test_json_lines_are_cleaned_after_their_keys_were_sorted(tmp_path):
    fields = {"source": "Valve", "target": "Klapka", **EN_SK}
    path = save(tmp_path / "job.jsonl", json.dumps(fields))
    save(path, json.dumps(json.loads(annotate(path)), sort_keys=True))
    assert clean(path) == 1
    assert json.loads(path.read_text()) == fields


def test_json_lines_annotated_by_the_first_release_open(tmp_path):
    ours = '{"version": 1, "note": "n", "probabilities": {"any": {"mean": 0.6, "low": 0.5, "high": 0.7}}}'
    path = save(tmp_path / "job.jsonl", f'{{"en": "A", "sk": "B", "mtqa": {ours}}}')
    (stored,) = open_document(path).assessments()
    assert (stored.note, stored.probabilities["any"]) == ("n", (0.6, 0.5, 0.7))


@pytest.mark.parametrize(
    ("source", "target", "languages"),
    [("a.en.txt", "a.sk.txt", {}), ("corpus.en", "corpus.sk", {}), ("source.txt", "target.txt", EN_SK)],
)
def test_line_aligned_files_find_each_other(tmp_path, source, target, languages):
    save(tmp_path / source, "Valve\n\nA\tpump\n\n")
    path = save(tmp_path / target, "Šúpatko\r\n\r\nJedno\tčerpadlo")
    assert pairs(path, **languages) == [("Valve", "Šúpatko"), ("", ""), ("A\tpump", "Jedno\tčerpadlo")]
    assert len(check_promise(path, **languages).splitlines()) == 3


def test_lines_out_of_step_and_a_source_given_by_mistake_are_refused(tmp_path):
    source, target = save(tmp_path / "a.en.txt", "One\nTwo\n"), save(tmp_path / "a.sk.txt", "Jeden\n")
    with pytest.raises(MtqaError, match=r"has 1 lines, but a.en.txt has 2"):
        read(target)
    with pytest.raises(MtqaError, match="give the file of the translation"):
        read(source)


def test_a_charset_in_mid_line_counts_and_a_note_is_spelled_in_it(tmp_path):
    header = 'msgid ""\nmsgstr "Language: sk\\nContent-Type: text/plain; charset=ISO-8859-2\\n"\n\n'
    path = save(tmp_path / "a.po", header + 'msgid "Luck"\nmsgstr "Šťastie"\n', "iso-8859-2")
    assert pairs(path) == [("Luck", "Šťastie")]
    written = annotate(path, lambda segment: Assessment(segment, note="„šťastie“… à"))
    assert '# mtqa: "šťastie"... a [#' in written.decode("iso-8859-2")


def test_the_names_of_translators_are_no_translation(tmp_path):
    path = save(tmp_path / "a.po", 'msgid "translator-credits"\nmsgstr "Tím prekladateľov, 2019"\n')
    assert read(path, **EN_SK)[0].skip == "do-not-translate"


def test_a_note_is_found_among_very_many_comment_lines(tmp_path):
    check_promise(save(tmp_path / "a.po", "# A remark.\n" * 30_000 + 'msgid "a"\nmsgstr "b"\n'), **EN_SK)
