from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.lines import read_lines
from mtqa_plugin.tables import workbook
from mtqa_plugin.tables.columns import column_key
from mtqa_plugin.tables.sheets import read_sheets, read_tables, write_rows

TERMS = [["en", "sk"], ["valve", "ventil"], ["pump", "čerpadlo"], ["shaft, long", "hriadeľ, dlhý"]]


def read_rows(path):
    return [row for sheet in read_sheets(path) if not sheet.hidden for row in sheet.rows]


def cells(path):
    return [list(row.cells) for row in read_rows(path)]


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("separator", [";", "\t", "|"])
@pytest.mark.parametrize("line_end", ["\r\n", "\n", "\r"])
def test_regional_forms_read_alike(tmp_path, encoding, separator, line_end):
    path = tmp_path / "terms.csv"
    if (encoding, line_end) == ("cp1250", "\r"):
        encoding = "mac-latin2"  # The code page that comes with such line ends.
    path.write_bytes("".join(separator.join(row) + line_end for row in TERMS).encode(encoding))
    assert cells(path) == TERMS


def test_header_is_found_below_a_title_and_lines_are_the_files_own(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_bytes(b'sep=;\nSource\n\n SOURCE ;Comet-Score\n"a\nb";0,5\n;\nc;much\n')
    (table,) = read_tables(path, lambda cells: "source" in map(column_key, cells))
    column = table.column("comet_score")
    assert [row.line for row in table.rows] == [5, 8]
    assert table.number(table.rows[0], column) == 0.5
    with pytest.raises(MtqaError, match=r'scores.csv:8: "much"'):
        table.number(table.rows[1], column)


def test_quotation_marks_in_a_scripts_tsv_are_text(tmp_path):
    rows = [['"Stop," he said.', "„Stoj,“ povedal."], ['"It rains.', "Prší."], ['Go home."', "Choď."]]
    path = tmp_path / "corpus.tsv"
    path.write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")
    assert cells(path) == rows


def test_an_unclosed_quotation_mark_swallows_no_rows(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_text('en,sk\nvalve,ventil\npipe,"rura\nseal,tesnenie\n')
    with pytest.raises(MtqaError, match=r"terms.csv:3: a quotation mark"):
        read_rows(path)


def test_text_never_becomes_a_formula(tmp_path):
    row = ["=1+1", "@SUM(A1)", "+x", -2.5]
    write_rows(tmp_path / "out.csv", [row])
    write_rows(tmp_path / "out.xlsx", [row])
    assert (tmp_path / "out.csv").read_text("utf-8-sig") == "'=1+1,'@SUM(A1),'+x,-2.5\n"
    written = openpyxl.load_workbook(tmp_path / "out.xlsx").active[1]
    assert [(cell.value, cell.data_type) for cell in written] == list(zip(row, "sssn", strict=True))


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
@given(texts=st.lists(st.text("ač ,;\t\"'=-\n\r<&_|", max_size=8), min_size=1, max_size=4))
def test_what_is_written_reads_back(tmp_path_factory, suffix, texts):
    path = tmp_path_factory.mktemp("table") / f"table{suffix}"
    rows = [["source", "target"], *([text, "x"] for text in texts)]
    write_rows(path, rows)
    assert cells(path) == rows


def test_lines_break_only_at_line_ends(tmp_path):
    path = tmp_path / "text.txt"
    path.write_bytes("jeden\u2028riadok\r\n\r\nďalší riadok\n".encode("utf-8-sig"))
    assert read_lines(path) == ["jeden\u2028riadok", "", "ďalší riadok"]


def test_rows_past_excels_last_continue_on_a_further_sheet(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 3)
    with (tmp_path / "out.xlsx").open("wb") as out:
        workbook.write_workbook(out, {"Terms": TERMS, "Empty": [["en"]]})
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert {sheet.title: [list(row) for row in sheet.values] for sheet in book} == {
        "Terms": TERMS[:3],
        "Terms 2": [TERMS[0], TERMS[3]],
        "Empty": [["en"]],
    }


def test_cells_of_any_type_read_as_they_show(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([])
    book.active.append([None, 12.0, 0.1 + 0.2, True, date(2025, 1, 31), "a_x005F_x000D_"])
    book.create_sheet("Hidden").append(["secret"])
    book["Hidden"].sheet_state = "hidden"
    book.save(tmp_path / "book.xlsx")
    assert read_rows(tmp_path / "book.xlsx") == [(2, ["", "12", "0.3", "TRUE", "2025-01-31", "a_x000D_"])]


def test_stray_cells_far_away_cost_no_room_between(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["C2"], book.active["XFD1000000"] = "a", "b", "stray"
    book.save(tmp_path / "book.xlsx")
    first, second, last = read_rows(tmp_path / "book.xlsx")
    assert (first, second) == ((1, ["a"]), (2, ["", "", "b"]))
    assert (last.line, last.cell(16_383)) == (1_000_000, "stray")
