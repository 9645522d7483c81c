"""Termbases as clients send them: several at once, with merged cells, and with a vendor's own codes."""

import openpyxl
import pytest

from mtqa_plugin import Segment, check_segments, load_termbase


def kinds(termbase, source, target):
    (assessment,) = check_segments([Segment(source, target, "en", "de")], termbase=termbase, model="none")
    return {finding.kind for finding in assessment.findings}


def saved(path, text):
    path.write_text(text, "utf-8")
    return path


@pytest.mark.parametrize("order", [1, -1])
def test_a_ban_wins_over_another_files_allowance_for_that_term_only(tmp_path, order):
    allows = saved(tmp_path / "general.csv", "en,de\nphone|device,Telefon|Apparat\n")
    bans = saved(tmp_path / "client.csv", "en,de,forbidden\nphone,,Apparat\n")
    termbase = load_termbase(*[allows, bans][::order])
    assert "term-forbidden" in kinds(termbase, "Clean the phone.", "Reinigen Sie den Apparat.")
    assert not kinds(termbase, "Clean the phone.", "Reinigen Sie das Telefon.")
    assert not kinds(termbase, "Clean the device.", "Reinigen Sie den Apparat.")


def test_a_merged_term_keeps_its_synonyms_and_unread_sheets_are_named(tmp_path):
    book = openpyxl.Workbook()
    rows = [
        ("en", "de", "status"),
        ("valve", "Ventil", ""),
        ("", "Klappe", "forbidden"),
        ("pump", "Pumpe", ""),
    ]
    for row in rows:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.create_sheet("More").append(["screw", "Schraube"])
    book.save(tmp_path / "terms.xlsx")
    termbase = load_termbase(tmp_path / "terms.xlsx")
    texts = [[term.text for term in entry.terms] for entry in termbase.entries]
    assert texts == [["valve", "Ventil", "Klappe"], ["pump", "Pumpe"]]
    assert 'sheet "More" has no header and was not read' in termbase.describe([("en", "de")])[-1]


def test_a_rejected_term_is_forbidden(tmp_path):
    text = """<martif><text><body><termEntry><langSet xml:lang="de"><tig><term>Klappe</term>
    <termNote type="processStatus">rejected</termNote></tig></langSet></termEntry></body></text></martif>"""
    assert load_termbase(saved(tmp_path / "terms.tbx", text)).entries[0].terms[0].status == "forbidden"


@pytest.mark.parametrize(
    ("code", "name", "language"),
    [
        ("SH-HR", "Croatian", "hr"),
        ("SH-HR", "Column 2", "hr"),
        ("SH-B2", "Bosnian", "bs"),
        ("NO-NY", "", "nn"),
    ],
)
def test_multiterms_old_language_codes(tmp_path, code, name, language):
    text = f"""<mtf><conceptGrp><languageGrp><language lang="{code}" type="{name}"/>
    <termGrp><term>ventil</term></termGrp></languageGrp></conceptGrp></mtf>"""
    assert load_termbase(saved(tmp_path / "terms.xml", text)).languages == (language,)


def test_a_row_that_only_forbids_wins_within_its_file(tmp_path):
    rows = "en,de,status\nphone,Telefon,preferred\nphone,Apparat,preferred\nphone,Apparat,forbidden\n"
    termbase = load_termbase(saved(tmp_path / "merged.csv", rows))
    assert "term-forbidden" in kinds(termbase, "Clean the phone.", "Reinigen Sie den Apparat.")
    assert not kinds(termbase, "Clean the phone.", "Reinigen Sie das Telefon.")
