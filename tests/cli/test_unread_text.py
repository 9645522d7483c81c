"""What a check says of text that it did not read, or read by a guess."""

import pytest

from mtqa_plugin.tables.sheets import read_sheets, write_rows
from tests.formats.test_table_layouts import workbook
from tests.job_files import WRONG_NUMBER, mtqa

SOUND = [["en", "sk"], ["Open the valve.", "Otvorte ventil."]]


def check(*arguments):
    return mtqa("check", "--model", "none", "--workers", "1", "--no-write", *arguments)


@pytest.mark.parametrize("suffix", ["json", "md", "sarif", "xml", "html"])
def test_an_unread_sheet_is_named_everywhere_and_fails_a_gate(tmp_path, suffix):
    path, report = workbook(tmp_path / "job.xlsx", One=SOUND, Two=SOUND[1:]), tmp_path / f"report.{suffix}"
    result = check(path, "--report", report)
    assert (result.exit_code, 'sheet "Two" has no header' in result.output) == (0, True)
    assert "has no header and was not checked" in report.read_text("utf-8")
    assert check(path, "--fail-on", "number").exit_code == 1


def test_a_sheet_without_translations_does_not_fail_a_gate(tmp_path):
    path = workbook(tmp_path / "job.xlsx", One=SOUND, Brief=[["Read this first."], ["Client:", "ACME"]])
    assert check(path, "--fail-on", "number").exit_code == 0


def test_a_folder_scan_names_the_tables_that_it_passes_over(tmp_path):
    workbook(tmp_path / "job.xlsx", One=SOUND)
    bare = workbook(tmp_path / "bare.xlsx", One=SOUND[1:])
    assert f"Passed over: {bare}." in check(tmp_path).output


def test_encoding_reaches_a_termbase_and_leaves_a_unicode_job_alone(tmp_path):
    job, terms = tmp_path / "job.csv", tmp_path / "terms.csv"
    job.write_text("en,cs\nTurn the key.,Otočte klíč.\n", "utf-8")
    terms.write_text("en,cs,forbidden\nkey,,klíč\n", "cp1250")
    assert "terms.csv: read as" in check(job, "-t", terms).output
    result = check(job, "-t", terms, "--encoding", "cp1250", "--fail-on", "term-forbidden")
    assert (result.exit_code, "is a guess" in result.output) == (1, False)


@pytest.mark.parametrize(
    ("more", "hidden", "gate", "status"),
    [
        ([["pump", "čerpadlo"]], (), "terms", 1),
        ([["pump", "čerpadlo"]], (), "major", 1),
        ([["pump", "čerpadlo"]], (), "number", 0),
        ([["pump", "čerpadlo"]], ("More",), "terms", 0),
        ([["en", "sk"], ["pump", "čerpadlo"]], ("More",), "term-missing", 1),
        ([["Read this first."], ["Client:", "ACME"]], (), "terms", 0),
    ],
)
def test_an_unread_sheet_of_terms_fails_a_gate_on_terms(tmp_path, more, hidden, gate, status):
    job = workbook(tmp_path / "job.xlsx", One=SOUND)
    terms = workbook(tmp_path / "terms.xlsx", hidden, Main=[["en", "sk"], ["valve", "ventil"]], More=more)
    result = check(job, "-t", terms, "--fail-on", gate)
    assert (result.exit_code, 'sheet "More"' in result.output) == (status, True)


def said(*arguments):
    result = mtqa(*arguments)
    assert result.exit_code == 0, result.output
    return " ".join(result.output.split())


def legacy_lines(path, text="Otočte klíč doleva a počkejte, až se zámek otevře."):
    path.write_text(f"{text}\n", "cp1250")
    return path


def test_score_names_a_guessed_encoding_and_an_unread_sheet(tmp_path):
    system = legacy_lines(tmp_path / "system.txt")
    rows = [["en", "cs"], ["Turn the key.", system.read_text("cp1250").strip()]]
    score = ["score", system, "-r", workbook(tmp_path / "ref.xlsx", One=rows, Two=rows[1:]), "--resamples", 0]
    assert "system.txt: read as" in said(*score)
    output = said(*score, "--encoding", "cp1250")
    assert ('sheet "Two" has no header' in output, "is a guess" in output) == (True, False)
    assert "system.txt 100.0" in output


def test_profile_and_align_name_a_guessed_encoding(tmp_path):
    source, target = legacy_lines(tmp_path / "a.en.txt", "Turn the key."), legacy_lines(tmp_path / "a.cs.txt")
    align = ["align", source, target, "--length-only", "-o", tmp_path / "a.tmx"]
    for command in (["profile", target, "--no-tagger"], align):
        assert "a.cs.txt: read as" in said(*command)
        assert "is a guess" not in said(*command, "--encoding", "cp1250")
    assert "Otočte klíč" in (tmp_path / "a.tmx").read_text("utf-8")


def test_labelled_data_names_what_was_guessed_or_passed_over(tmp_path):
    rows = [
        ["en", "cs", "category", "Owner"],
        ["Turn the key.", "Otočte klíč doleva, až se zámek otevře.", "Omission", "Eva"],
    ]
    book = workbook(tmp_path / "a.xlsx", ("Old",), One=rows, Two=rows[1:], Old=rows)
    table = tmp_path / "b.csv"
    table.write_text("".join(";".join(row) + "\n" for row in rows), "cp1250")
    evaluate = ["evaluate", book, table, "--model", "light", "--workers", 1, "--no-cache"]
    output = said(*evaluate)
    for remark in ('"Two" has no header', '"Old" is hidden', 'over the columns "Owner"', "which is a guess"):
        assert remark in output
    assert "is a guess" not in said(*evaluate, "--encoding", "cp1250")


def test_reliability_names_the_sheets_and_columns_that_it_passes_over(tmp_path):
    rows = [["Owner", "one", "two", "three"], *(["Eva", n, n + n % 3, n + n % 5] for n in range(20))]
    output = said("reliability", workbook(tmp_path / "a.xlsx", One=rows, Two=[["a", "b", "c"], [1, 2, 3]]))
    assert 'passed over the columns "Owner"' in output
    assert 'sheet "Two" has other columns' in output


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_clean_reports_notes_whose_column_was_retitled(tmp_path, suffix):
    path = tmp_path / f"job.{suffix}"
    write_rows(path, [["en", "sk"], WRONG_NUMBER])
    said("check", path, "--model", "none", "--workers", 1, "--in-place")
    rows = [row.cells for row in read_sheets(path)[0].rows]
    path.unlink()
    write_rows(path, [["en", "sk", "QA", "Risk", "Data"], *rows[1:]])
    assert mtqa("clean", path, "--check").exit_code == 1
    result = mtqa("clean", path, "--in-place")
    assert (result.exit_code, "put under another heading" in result.output) == (2, True)


def test_a_reference_has_its_guess_and_unread_sheets_named(tmp_path):
    lines = legacy_lines(tmp_path / "ref.txt")
    rows = [["en", "cs"], ["Turn the key.", lines.read_text("cp1250").strip()]]
    job = workbook(tmp_path / "job.xlsx", One=rows)
    book = workbook(tmp_path / "ref.xlsx", One=rows, Two=rows[1:])
    assert f"Reference {lines}: read as" in check(job, "--reference", lines).output
    assert f'Reference {book}: sheet "Two" has no header' in check(job, "--reference", book).output
