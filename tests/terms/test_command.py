import pytest
from click.testing import CliRunner
from lxml import etree

from mtqa_plugin.cli.main import main
from mtqa_plugin.terms import Requirement, find_variant, load_termbase, required_terms
from mtqa_plugin.terms.export import write_termbase
from mtqa_plugin.terms.tags import parse_tags

GLOSSARY = """en,sk,status,POS,case sensitive,DNT,type,note
valve,ventil|klapka|kohút,preferred|forbidden|RARE,noun,,,,a <device> & more
a\\|b,=1+1,,,yes,,slang,
AquaLink,,,,,yes,,
"""


def mtqa(*arguments):
    return CliRunner().invoke(main, ["terms", *map(str, arguments)])


def contents(termbase):
    return [entry._replace(terms=set(entry.terms), path=None, line=0) for entry in termbase.entries]


@pytest.mark.parametrize("suffix", [".tbx", ".csv", ".tsv", ".xlsx"])
def test_converting_loses_nothing(termbase_from, tmp_path, suffix):
    original = termbase_from(GLOSSARY)
    assert mtqa("convert", tmp_path / "terms.csv", tmp_path / f"out{suffix}").exit_code == 0
    assert contents(load_termbase(tmp_path / f"out{suffix}")) == contents(original)


def test_real_termbases_convert_to_valid_tbx_and_to_tables(shared, tmp_path):
    schema = etree.RelaxNG(
        file=str(shared / "formats/schemas/tbx3/TBXcoreStructV03_TBX-Basic_integrated.rng")
    )
    for path in sorted((shared / "formats/corpus/tbx").iterdir()):
        original = load_termbase(path)
        for name in ("out.tbx", "out.csv"):
            write_termbase(original.entries, tmp_path / name)
            if "C" not in original.languages or name == "out.tbx":  # Lokalize's "C" is no language.
                assert contents(load_termbase(tmp_path / name)) == contents(original), (path.name, name)
        schema.assertValid(etree.parse(tmp_path / "out.tbx"))


def test_convert_overwrites_only_when_told(termbase_from, tmp_path):
    termbase_from(GLOSSARY)
    termbase_from("en,sk\npump,čerpadlo\n", "second.csv")
    first, second = tmp_path / "terms.csv", tmp_path / "second.csv"
    assert mtqa("convert", first, second).exit_code == 2
    assert mtqa("convert", first, second, "-o", second).exit_code == 2
    assert len(load_termbase(second).entries) == 1


def test_a_bare_list_needs_its_languages_for_tbx(termbase_from, tmp_path):
    termbase_from("valve\tventil\n", "glossary.txt")
    paths = tmp_path / "glossary.txt", tmp_path / "out.tbx"
    assert "--source-lang" in mtqa("convert", *paths).output
    assert mtqa("convert", *paths, "--source-lang", "en", "--target-lang", "sk").exit_code == 0
    assert load_termbase(paths[1]).languages == ("en", "sk")


def test_list(termbase_from, tmp_path):
    termbase_from(GLOSSARY)
    output = mtqa("list", tmp_path / "terms.csv").output
    assert "en: valve\tsk: ventil [preferred] | klapka [forbidden] | kohút [RARE]" in output
    assert "Entries: 3. Terms: 6 allowed, 1 forbidden. Languages: en, sk." in output
    assert mtqa("list", tmp_path / "terms.csv", "--source-lang", "fr", "--target-lang", "de").exit_code == 2


def test_conflicts(termbase_from, tmp_path):
    termbase_from(
        "en,sk,forbidden\nvalve,ventil,klapka\nValve,klapka,\npump,čerpadlo,pumpa\npump,čerpadlo,\nstation,pumpa,\n"
    )
    lines = mtqa("conflicts", tmp_path / "terms.csv").output.replace(f"{tmp_path}/terms.csv", "").splitlines()
    assert lines[:5] == [
        ':3: "klapka" is both allowed and forbidden for "valve"; it counts as allowed (see :2)',
        ':2: entries for "valve" differ: "ventil", "klapka"; any will do (see :3)',
        ':6: "pumpa" is allowed for "station" but forbidden for "pump" (see :4)',
        ':4: "pump" has 2 entries that say the same (see :5)',
        "Conflicts, en to sk: 4.",
    ]


def test_tags_go_only_where_both_sides_have_the_term(termbase_from, tmp_path):
    termbase_from("포카    pcs|pc\n최애    bias\n", "termbase-flexi")
    sources, targets = ["포카를 샀다", "최애 포카 포카", ""], ["I bought pcs.", "my fave's PC", ""]
    for name, lines in (("a.ko", sources), ("a.en", targets)):
        (tmp_path / name).write_text("\n".join(lines) + "\n", "utf-8")
    options = (
        "-t",
        tmp_path / "termbase-flexi",
        "--source-lang",
        "ko",
        "--target-lang",
        "en",
        "-o",
        tmp_path / "out",
    )
    assert "Tags: 2 in 3 lines" in mtqa("tag", tmp_path / "a.ko", tmp_path / "a.en", *options).output
    tagged = (tmp_path / "out/a.en").read_text("utf-8").splitlines()
    assert tagged[0] == 'I bought <term id="1" type="group-lexicon" src="포카" tgt="pcs|pc"> pcs </term>.'
    assert [parse_tags(line)[0] for line in tagged] == targets
    (tmp_path / "a.en").write_text("one line\n")
    assert "has 1 lines" in mtqa("tag", tmp_path / "a.ko", tmp_path / "a.en", *options).output


def test_tags_as_the_paper_prints_them():
    line = 'my <term id="2" type="group-NE" source="용수" target="Yongsoo|YS"> Yongsoo </term> !'
    assert parse_tags(line) == (
        "my Yongsoo !",
        [Requirement("용수", 3, 10, ("Yongsoo", "YS"), "group-ne", True)],
    )


def test_requirements_and_variants(termbase_from):
    termbase = termbase_from("en,sk\nvalve,ventil\nsafety valve,poistný ventil|poistka\n")
    assert required_terms("Safety valves", termbase, "en", "sk") == [
        Requirement("safety valve", 0, 13, ("poistný ventil", "poistka"))
    ]
    text = "Ventil, ventily, ventilátor"
    assert find_variant(text, ["ventil"], "sk", lemmas=False) == [(0, 6)]
    assert find_variant(text, ["ventil"], "sk", lemmas=True) == [(0, 6), (8, 15)]
    assert find_variant("an ig, an IG", ["IG"], "en", lemmas=False, case_sensitive=True) == [(10, 12)]
