import csv
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import is_supported, open_document
from mtqa_plugin.segment import Comment
from tests.formats.steps import EN_SK, annotate, check_promise, clean, pairs, read, save

VALVE = ("Open the valve.", "Otvorte šúpatko, ďakujem.")


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8-sig", "utf-16"])
def test_an_excel_csv_keeps_its_form(tmp_path, encoding):
    text = f"Zákazka 7\r\n\r\nČíslo;Angličtina;Slovenčina\r\n1;{';'.join(VALVE)}\r\n;;\r\n2;Later\r\n3;A;B;;"
    path = save(tmp_path / "job.csv", text, encoding)
    assert [(s.source_language, s.target_language, s.line, s.skip) for s in read(path)] == [
        ("en", "sk", 4, None),
        ("en", "sk", 6, "not-translated"),
        ("en", "sk", 7, None),
    ]
    rows = list(csv.reader(io.StringIO(check_promise(path).decode(encoding)), delimiter=";"))
    assert rows[2][3:] == ["mtqa_note", "mtqa_risk", "mtqa_scores"]
    assert [row[3][:9] for row in (rows[3], rows[5], rows[6])] == ["mtqa: use"] * 3
    assert rows[3][4] == "50"


@pytest.mark.parametrize(
    ("header", "languages"),
    [
        ("Source (en),Target (Slovak)", {}),
        ("source_en,MT_sk", {}),
        ("EN,SK", {}),
        ("SRC , Translation", EN_SK),
        ("en,sk,de", {"target_language": "sk-SK"}),
    ],
)
def test_headers_as_people_write_them(tmp_path, header, languages):
    (segment,) = read(save(tmp_path / "job.csv", f"{header}\nValve,Ventil\n"), **languages)
    assert (segment.source, segment.target, segment.target_language[:2]) == ("Valve", "Ventil", "sk")


def test_an_option_chooses_the_direction(tmp_path):
    path = save(tmp_path / "job.csv", "sk,en\nVentil,Valve\n")
    assert pairs(path, source_language="en") == pairs(path, target_language="sk") == [("Valve", "Ventil")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("source,target\na,b\n", r"job.csv:2: .* --source-lang"),
        ("en,sk\nYes, please,Ano\n", "job.csv:2: this row has more cells"),
        ("source,target,target\na,b,c\n", 'two columns are called "target"'),
        ("a,b,c\n1,2,3\n", "found no header row"),
    ],
)
def test_what_is_ambiguous_is_refused(tmp_path, text, message):
    with pytest.raises(MtqaError, match=message):
        read(save(tmp_path / "job.csv", text))


def test_two_bare_columns_lose_no_row(tmp_path):
    path = save(tmp_path / "job.tsv", '"Go," he said.\t„Choď.“\nEnglish\tangličtina\n')
    assert pairs(path, **EN_SK) == [('"Go," he said.', "„Choď.“"), ("English", "angličtina")]
    check_promise(path, **EN_SK)


def test_a_scan_passes_over_tables_that_are_no_job(tmp_path):
    assert is_supported(save(tmp_path / "job.csv", "source,target\na,b\n"))
    assert not is_supported(save(tmp_path / "prices.csv", "item,price\npump,12\n"))


def test_words_typed_into_our_cell_stay(tmp_path):
    path = save(tmp_path / "job.csv", "en,sk\nValve,Klapka\nPump,Pumpa\n")
    save(path, annotate(path).replace(b']",', b'] mtqa ignore",', 1))
    annotate(path)
    assert [segment.comments for segment in read(path)] == [(Comment("mtqa ignore"),), ()]
    clean(path)
    assert path.read_text() == "en,sk,comment\nValve,Klapka,mtqa ignore\nPump,Pumpa,\n"


def test_a_column_added_after_ours_stays(tmp_path):
    path = save(tmp_path / "job.csv", "en,sk\nValve,Klapka\n")
    header, row = annotate(path).decode().splitlines()
    save(path, f'{header},Checked\n{row},"yes, twice"\n')
    clean(path)
    assert path.read_text() == 'en,sk,Checked\nValve,Klapka,"yes, twice"\n'


@given(
    rows=st.lists(st.lists(st.text('ač ,;"=\n', max_size=6), min_size=1, max_size=3), max_size=5),
    separator=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_the_promise_on_generated_tables(tmp_path_factory, rows, separator, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(
        [["en", "sk", "owner"], *rows, ["", "b", "", ""]]
    )
    check_promise(save(tmp_path_factory.mktemp("table") / "job.csv", text.getvalue()))


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Rates", 0.08])
    for title in ("Manual", "Display"):
        sheet = book.create_sheet(title)
        for row in (["Job 7"], [], ["English", "Slovak", "Length"], [*VALVE, "=LEN(B4)"]):
            sheet.append(row)
        sheet["A4"].font = openpyxl.styles.Font(bold=True)
    book.save(tmp_path / "job.xlsx")
    return tmp_path / "job.xlsx"


def test_a_workbook_keeps_its_sheets_formulas_and_styles(workbook):
    assert [(segment.part, segment.line) for segment in read(workbook)] == [("Manual", 4), ("Display", 4)]
    annotated = io.BytesIO(check_promise(workbook))
    sheet = openpyxl.load_workbook(annotated, read_only=True)["Display"]
    assert [cell.value for cell in sheet[4]][:3] == [*VALVE, "=LEN(B4)"]
    assert (sheet["D3"].value, sheet["E4"].value, sheet["A4"].font.bold) == ("mtqa_note", 50, True)


def test_nothing_of_ours_lingers_in_a_workbook_that_was_saved_again(workbook):
    annotate(workbook)
    openpyxl.load_workbook(workbook).save(workbook)
    assert clean(workbook)
    with zipfile.ZipFile(workbook) as archive:
        assert not [name for name in archive.namelist() if b"mtqa" in archive.read(name)]
    assert pairs(workbook) == [VALVE, VALVE]


def test_a_table_annotated_by_the_first_release_opens(tmp_path):
    text = 'en,sk,mtqa_note,mtqa_risk,mtqa_scores\nValve,Klapka,,64,"v=1 flagged=yes any=0.640,0.600,0.680"\n'
    (stored,) = open_document(save(tmp_path / "job.csv", text)).assessments()
    assert (stored.flagged, stored.probabilities["any"]) == (True, (0.64, 0.6, 0.68))


def test_the_commas_of_our_scores_do_not_become_the_separator(tmp_path):
    check_promise(save(tmp_path / "job.tsv", 'Valve\tVentil\nPipe 1"\tRúra\t\n'), **EN_SK)
