import pytest

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.tables.sheets import write_rows
from mtqa_plugin.terms import load_termbase

TBX = """<martif type="TBX"><text><body><termEntry>
<langSet xml:lang="EN_us"><tig><term>valve</term></tig></langSet>
<langSet xml:lang="sk"><tig><term>ventil</term></tig><tig><term> klap<hi>ka</hi> </term>{}</tig></langSet>
</termEntry></body></text></martif>"""
VALVE = (["valve"], ["ventil"], ["klapka"])


def held(termbase):
    concepts = termbase.glossary("en", "sk").concepts
    return tuple(
        list(dict.fromkeys(t.text for concept in concepts for t in concept[side])) for side in range(3)
    )


@pytest.mark.parametrize(
    "field",
    [
        '<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>',
        '<termNote type="normativeAuthorization"> supersededTerm </termNote>',
        '<termNoteGrp><termNote type="usageStatus">DEPRECATED</termNote></termNoteGrp>',
        "<termStatus>notRecommended</termStatus>",
        '<administrativeStatus xmlns="http://www.tbxinfo.net/ns/min">obsolete</administrativeStatus>',
        '<termNote type="across_userdef_picklist_Verwendung">Unwort</termNote>',
        '<descripGrp><descrip type="xBool_Forbidden">True</descrip></descripGrp>',
        '<termNote type="forbidden">true</termNote><termNote type="status">Approved</termNote>',
    ],
)
def test_each_vendors_way_to_forbid(termbase_from, field):
    assert held(termbase_from(TBX.format(field), "terms.tbx")) == VALVE


@pytest.mark.parametrize(
    "text",
    [
        "en,sk,status\nvalve,ventil,preferred\nvalve,klapka,Forbidden\n",
        "Glossary 2026;;\n;;\nEnglish;Slovak;Zakázané\nvalve;ventil;NEPRAVDA\nvalve;klapka;PRAVDA\n",
        "No,Angličtina,Source,Slovenčina,Forbidden\n1,valve,a manual,ventil,klapka\n",
        "Term (en)\tTerm (sk)\tForbidden (sk)\nvalve\tventil\tklapka\n",
        "sk,Notes,en,Approved\nventil|klapka,,valve,Approved|Not approved\n",
        "Forbidden,en-GB,sk-SK\n,valve,ventil\nTRUE,valve,klapka\n",
        "source term,target term,status\nvalve,ventil,\nvalve,klapka,do not use\n",
        "Term,Translation,Do not use\nvalve,ventil,klapka\n",
        "id,sourceLang,targetLang,source,target,forbidden\n1,en,sk_SK,valve,ventil,klapka\n2,en,de,valve,Hahn,\n",
        "Concept ID,Language,Term,Status\n7,English,valve,\n7,sk,ventil,\n7,sk,klapka,deprecated\n",
        "Entry_ID,English_Def,English,Term_Info,Slovak_Def,Slovak,Term_Info,Slovak,Term_Info\n"
        "0,a device,valv|e,CasePermissive;HalfPrefix,,ventil,,klapka,CasePermissive;HalfPrefix;NonTerm\n",
        "valve,ventil,a comment\nvalve,klapka,forbidden\n",
    ],
)
def test_tables_as_people_make_them(termbase_from, text):
    assert held(termbase_from(text)) == VALVE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1250"])
def test_omegat_glossary(termbase_from, encoding):
    text = (
        '# Glossary in tab-separated format\r\npump\tčerpadlo\tobehové, nie "ponorné"\r\nhousing\tskriňa\r\n'
    )
    assert held(termbase_from(text, "glossary.txt", encoding)) == (
        ["pump", "housing"],
        ["čerpadlo", "skriňa"],
        [],
    )


def test_excels_unicode_text(termbase_from):
    text = '"en"\t"sk"\r\n"valve"\t"ventil"\r\n'
    assert held(termbase_from(text, "glossary.txt", "utf-16")) == (["valve"], ["ventil"], [])


def test_workbook(tmp_path):
    write_rows(tmp_path / "t.xlsx", [["en", "sk", "forbidden"], ["valve", "ventil", "klapka"]])
    assert held(load_termbase(tmp_path / "t.xlsx")) == VALVE


@pytest.mark.parametrize(
    ("text", "languages"), [("en,no\nvalve,ventil", ("en", "no")), ("ID,en,id\n1,valve,katup", ("en", "id"))]
)
def test_languages_that_look_like_row_numbers(termbase_from, text, languages):
    assert termbase_from(text).languages == languages


def test_kpopmt_list(termbase_from):
    (entry,) = termbase_from("아미    Army|ARMY|\n", "termbase-fner").entries
    assert [term.text for term in entry.terms] == ["아미", "Army", "ARMY"]
    assert entry.type == "group-ne"
    assert entry.terms[1].case_sensitive


def test_multiterm_with_statuses_of_its_own(termbase_from):
    text = """<?xml version="1.0" encoding="UTF-16"?><mtf><conceptGrp><concept>1</concept>
    <languageGrp><language lang="EN-GB" type="English"/><termGrp><term>valve</term></termGrp></languageGrp>
    <languageGrp><language lang="SK" type="Slovak"/><termGrp><term>ventil</term></termGrp>
    <termGrp><term>klapka</term><descripGrp><descrip type="Status">Red</descrip></descripGrp></termGrp>
    </languageGrp></conceptGrp></mtf>"""
    termbase = termbase_from(text, "export.xml", "utf-16")
    assert held(termbase) == (["valve"], ["ventil", "klapka"], [])
    assert '"Red" (1)' in termbase.describe([("en", "sk")])[-1]
    assert held(termbase_from(text, "export.xml", "utf-16", forbidden_statuses=["red"])) == VALVE


def test_summary_names_what_is_lacking(termbase_from, tmp_path):
    termbase_from("en,sk,forbidden\nvalve,ventil,klapka\n")
    termbase_from("en,fr\nvalve,vanne\n", "french.csv")
    termbase = load_termbase(tmp_path / "terms.csv", tmp_path / "french.csv")
    assert termbase.describe([("en", "sk"), ("en", "cs")]) == [
        "Termbase, English to Slovak: 1 term, 1 forbidden.",
        "Terms were not checked for English to Czech: the termbase has no Czech (cs).",
        f"{tmp_path / 'french.csv'} has no terms for English to Slovak or English to Czech.",
    ]
    with pytest.raises(MtqaError, match="no terms for English to Czech; its languages are en, fr, sk"):
        termbase.describe([("en", "cs")])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.sdltb", "x", "export it"),
        ("t.tbx", "<martif>\n<text></martif>", r"t\.tbx:2: not well-formed"),
        ("t.tbx", "", "not well-formed|no terms"),
        ("t.xml", "<xliff/>", "this is <xliff>, not a termbase"),
        ("t.tbx", TBX.replace(' xml:lang="sk"', ""), r"t\.tbx:3: .*no language"),
        ("t.csv", "en,sk\n", "no terms"),
        ("t.csv", "Poradie,A,B\n1,valve,ventil\n2,pump,čerpadlo\n", "which columns"),
        ("t.csv", "valve\npump\n", "which columns"),
        ("t.csv", "Term,Definition\nvalve,a device\n", "which columns"),
        ("t.csv", "id,language,term\n1,Elvish,x\n", r't\.csv:2: "Elvish" is not a language'),
    ],
)
def test_bad_input_is_named(termbase_from, name, text, message):
    with pytest.raises(MtqaError, match=message):
        termbase_from(text, name)


def test_an_external_entity_is_never_read(termbase_from, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    doctype = f'<!DOCTYPE martif [<!ENTITY x SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    with pytest.raises(MtqaError, match="entity"):
        termbase_from(doctype + TBX.replace("ventil", "&x;"), "t.tbx")


@pytest.mark.parametrize(
    ("name", "terms", "forbidden"),
    [
        ("tbx/ltac-basic-dca.tbx", 109, 4),
        ("tbx/ltac-basic-dct.tbx", 109, 4),
        ("tbx/ltac-min-usage-status.tbx", 109, 4),
        ("tbx/multiterm-converted.tbx", 108, 3),
        ("other/multiterm-utf8.xml", 108, 3),
        ("tbx/tbx-min-2013.tbx", 6, 1),
        ("tbx/weblate-flags.tbx", 8, 1),
        ("other/termexcelerator-glossary.xlsx", 69, 19),
        ("other/termexcelerator-switched-columns.xlsx", 69, 19),
        ("other/matecat-glossary-forbidden.csv", 0, 3),
    ],
)
def test_real_termbases(shared, name, terms, forbidden):
    assert load_termbase(shared / "formats/corpus" / name).counts() == (terms, forbidden)


def test_weblate_bans_the_translation_and_keeps_names(shared):
    concepts = load_termbase(shared / "formats/corpus/tbx/weblate-flags.tbx").glossary("en", "cs").concepts
    assert [term.text for term in concepts[-1].forbidden] == ["příklad zakázaného výrazu"]
    assert [term.text for term in concepts[-2].allowed] == ["Weblate"]


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".txt"])
@pytest.mark.parametrize("place", [0, 2, 5])
def test_one_column_with_a_comma_in_it_is_not_taken_for_two(tmp_path, suffix, place):
    names = ["Widget", "Gizmo Pro", "Bolt", "Rotor X", "Flange"]
    path = tmp_path / f"names{suffix}"
    path.write_text("\n".join([*names[:place], "Acme, Inc.", *names[place:]]), "utf-8")
    with pytest.raises(MtqaError, match="cannot tell which columns"):
        load_termbase(path)
