"""What a check says of text that it did not read, or read by a guess."""

import pytest

from tests.formats.test_table_layouts import workbook
from tests.job_files import mtqa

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
