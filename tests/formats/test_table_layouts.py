"""Which columns, sheets and members of a table job are read, and what is said of the rest."""

import io
import json
import zipfile

import openpyxl
import pytest

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import is_supported, open_document
from mtqa_plugin.formats.document import ReadOptions
from mtqa_plugin.segment import Assessment
from tests.formats.steps import annotate, check_promise, clean, pairs, read, save

THREE = "en,sk,de\nValve,Ventil,Klappe\nPump,Čerpadlo\n"


def workbook(path, hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def remarks(path, **options):
    return [tuple(remark) for remark in open_document(path, ReadOptions(**options)).remarks()]


def naming_language(segment):
    return Assessment(segment, note="" if segment.skip else f"about {segment.target_language}")


@pytest.fixture(params=["csv", "xlsx", "jsonl"])
def three_languages(request, tmp_path):
    path, (header, *rows) = tmp_path / f"job.{request.param}", [line.split(",") for line in THREE.split()]
    if request.param == "xlsx":
        return workbook(path, Job=[header, *rows])
    lines = "".join(json.dumps(dict(zip(header, [*row, ""], strict=False))) + "\n" for row in rows)
    return save(path, THREE if request.param == "csv" else lines)


def test_all_target_languages_are_checked_in_one_run(three_languages):
    found = [(s.id, s.target_language, s.target) for s in read(three_languages)]
    assert found == [("1", "sk", "Ventil"), ("1", "de", "Klappe"), ("2", "sk", "Čerpadlo"), ("2", "de", "")]
    if three_languages.suffix != ".xlsx":
        check_promise(three_languages)


@pytest.mark.parametrize("order", [("sk", "de"), ("de", "sk", "de")])
def test_one_languages_notes_never_erase_anothers(three_languages, order):
    original = three_languages.read_bytes()
    for language in order:
        annotate(three_languages, naming_language, target_language=language)
    stored = [each.note for each in open_document(three_languages).assessments()]
    assert stored == ["about sk", "about de", "about sk", ""]
    clean(three_languages)
    if three_languages.suffix == ".xlsx":
        assert openpyxl.load_workbook(three_languages).active.max_column == 3
    else:
        assert three_languages.read_bytes() == original


def test_notes_of_the_first_release_stay_when_another_language_is_checked(tmp_path):
    text = "en,sk,de,mtqa_note,mtqa_risk,mtqa_scores\nValve,Klapka,Ventil,,64,v=1 flagged=yes\n"
    path = save(tmp_path / "job.csv", text)
    annotate(path, naming_language, target_language="de")
    (stored,) = open_document(path, ReadOptions(target_language="sk")).assessments()
    assert stored.flagged
    clean(path)
    assert path.read_text() == "en,sk,de\nValve,Klapka,Ventil\n"


def test_a_post_edit_is_checked_where_it_is_filled(tmp_path):
    text = "Source (en),MT (sk),Post-edit,MT (de),Post-edit,Owner\nA,a,b,c,,Eva\n"
    path = save(tmp_path / "job.csv", text)
    assert [(s.target_language, s.target, s.raw_mt) for s in read(path)] == [
        ("sk", "b", "a"),
        ("de", "c", None),
    ]
    checked = '"Post-edit" (where empty, "MT (sk)"), "Post-edit" (where empty, "MT (de)")'
    assert remarks(path) == [(f'checked {checked} against "Source (en)"; passed over "Owner"', False)]


@pytest.mark.parametrize(
    "head",
    [
        "Job 7\nSource,,Target,\nID,en,ID,sk",
        "English,,Slovak,\nID,Text,ID,Text",
        "Source ID,Source （en）,Target ID,Target （sk）",
        "Client:,ACME\nNo,English text,,Slovak text",
    ],
)
def test_headers_of_two_rows_or_with_numbering_columns(tmp_path, head):
    path = save(tmp_path / "job.csv", f"{head}\n1,Valve,1,Ventil\n{head.splitlines()[-1]}\n2,Pump,2,Pumpa\n")
    found = [(s.source, s.target, s.source_language, s.target_language) for s in read(path)]
    assert found == [("Valve", "Ventil", "en", "sk"), ("Pump", "Pumpa", "en", "sk")]
    check_promise(path)


def test_columns_of_language_codes_are_no_header(tmp_path):
    rows = "en,sk,Valve,Ventil\nen,sk,Pump,Pumpa\n"
    assert len(read(save(tmp_path / "job.csv", f"src_lang,tgt_lang,source,target\n{rows}"))) == 2
    assert not is_supported(save(tmp_path / "other.csv", f"from,into,before,after\n{rows}"))


def test_each_sheet_that_is_not_checked_is_named(tmp_path):
    job, bare = [["en", "sk"], ["Valve", "Ventil"]], [["Pump", "Pumpa"]]
    german, rates = [["en", "de"], ["Valve", "Ventil"]], [["Item", "Price"], ["Word", 0.08]]
    path = workbook(tmp_path / "job.xlsx", ["Old"], Job=job, Bare=bare, Old=job, German=german, Rates=rates)
    assert pairs(path, target_language="sk") == [("Valve", "Ventil")]
    said = [(text.split('"')[1], unread) for text, unread in remarks(path, target_language="sk")]
    assert said == [("Job", False), ("Bare", True), ("Old", True), ("German", False), ("Rates", False)]


def test_clean_reaches_sheets_that_were_hidden_or_renamed_after_the_check(tmp_path):
    job = [["en", "sk"], ["Valve", "Ventil"]]
    path = workbook(tmp_path / "job.xlsx", One=job, Two=job)
    annotate(path)
    book = openpyxl.load_workbook(path)
    book["One"]["B1"], book["Two"].sheet_state = "Final", "hidden"
    book.save(path)
    assert clean(path)
    assert [sheet.max_column for sheet in openpyxl.load_workbook(path)] == [2, 2]


def test_a_persons_column_is_not_taken_for_ours_by_its_place(tmp_path):
    path = save(tmp_path / "job.csv", "id,en,sk,QA,Scores\n1,Valve,Ventil,,v=1 flagged=no\n")
    check_promise(path)


def test_tables_in_a_zip_are_checked_and_other_members_named(tmp_path):
    members = {
        "a.csv": THREE,
        "bare.tsv": "Pump\tPumpa\n",
        "logo.png": "",
        "prices.csv": "item,price\npump,12\n",
    }
    with zipfile.ZipFile(path := tmp_path / "job.zip", "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    assert [segment.target for segment in read(path, target_language="de")] == ["Klappe", ""]
    assert remarks(path)[1:] == [
        ("bare.tsv has no header and was not checked; head its columns", True),
        ("passed over logo.png, prices.csv", False),
    ]
    with zipfile.ZipFile(io.BytesIO(annotate(path))) as archive:
        assert b"mtqa_note_de" in archive.read("a.csv")


@pytest.mark.parametrize(
    ("encoding", "language", "target"),
    [
        ("cp1252", "es", "El niño llega mañana."),
        ("cp932", "ja", "弁を開けてください。"),
        ("gbk", "zh", "请慢慢打开阀门。"),
    ],
)
def test_legacy_encodings_read_as_utf8_does_and_are_named(tmp_path, encoding, language, target):
    path = save(tmp_path / "job.csv", f"en;{language}\nOpen it.;{target}\n", encoding)
    assert pairs(path) == [("Open it.", target)]
    assert "is a guess" in remarks(path)[0][0]


def test_a_named_encoding_serves_only_files_that_are_not_unicode(tmp_path):
    for encoding in ("cp852", "utf-8", "utf-16"):
        path = save(tmp_path / "job.csv", "en,cs\nkey,klíč\n", encoding)
        assert pairs(path, encoding="cp852") == [("key", "klíč")]
        assert len(remarks(path, encoding="cp852")) == 1
    with pytest.raises(MtqaError, match=r"job.csv:2: this is not text in utf-8"):
        read(save(path, "en,cs\nkey,klíč\n", "cp1250"), encoding="utf-8")


def test_notes_written_under_another_code_page_still_come_out(tmp_path):
    path = save(
        tmp_path / "job.csv", "en;es\nThe boy comes tomorrow.;El niño llega mañana, señor.\n", "cp1252"
    )
    original = path.read_bytes()
    annotate(path, lambda s: Assessment(s, note=f'see "{s.target}"'), encoding="cp1250")
    clean(path)
    assert path.read_bytes() == original
