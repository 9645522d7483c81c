import re

import pytest

from mtqa_plugin import MtqaError, Segment, check_file, check_files
from mtqa_plugin.engine.fingerprint import text_code, text_hash
from tests.job_files import SOUND, WRONG_NUMBER, mtqa, write_job

CODE = text_code(Segment(*WRONG_NUMBER))
EDITED = (WRONG_NUMBER[0], "Najvyšší tlak je 17 barov.")


def kinds(job, **options):
    return [
        finding.kind
        for each in check_file(job, model="light", **options).assessments
        for finding in each.findings
    ]


def test_the_hash_that_users_store_stays_the_same():
    assert text_hash(Segment(*WRONG_NUMBER)) == "d87dc3535bf8506e"


def test_a_translator_copies_the_code_from_the_note_into_a_comment(tmp_path):
    job = write_job(tmp_path / "job.xlf", [WRONG_NUMBER])
    check_file(job, in_place=True, model="light")
    code = re.search(r"\[(#[^]]+)\]", job.read_text("utf-8"))[1]
    job.write_text(job.read_text("utf-8").replace("</note>", f"</note><note>ignore {code}</note>"), "utf-8")
    result = check_file(job, in_place=True, model="light", threshold=0)
    assert (result.dismissed, result.assessments[0].flagged) == (1, False)
    assert "mtqa: " not in job.read_text("utf-8")
    job.write_text(job.read_text("utf-8").replace("16 barov", "17 barov"), "utf-8")
    assert kinds(job) == ["number"]


@pytest.mark.parametrize(
    ("comment", "left"),
    [
        (f"Ignore {CODE.upper()}", []),
        (f"ignoruj #{CODE}, klient to tak chce", []),
        (f"ignore #{CODE} numbers", []),
        (f"ignore [#{CODE}-0a1b2c] tags", ["number"]),
        (f"ignore\xa0#{CODE}\xa0tags", ["number"]),
        (f"ignore #{CODE} guess", ["number"]),
        (f"what does #{CODE} mean?", ["number"]),
        ("ignore #0000", ["number"]),
        (f"please don't ignore #{CODE}", ["number"]),
        (f"Do not ignore #{CODE}!", ["number"]),
        (f"ignore #{CODE}, the client wants these terms", []),
        (f"ignore #{CODE} tags and the number", []),
        (f"ignore #{CODE} tags, but fix the number", ["number"]),
    ],
)
def test_comments(tmp_path, comment, left):
    assert kinds(write_job(tmp_path / "job.xlf", [(*WRONG_NUMBER, "", comment)])) == left


def test_a_comment_without_the_code_dismisses_nothing_and_the_summary_gives_the_code(tmp_path):
    run = check_files(write_job(tmp_path / "job.xlf", [(*WRONG_NUMBER, "", "mtqa ignore")]), model="light")
    assert run.tally.findings == {"number": 1}
    assert any(f'"ignore #{CODE}"' in notice for notice in run.notices)


def test_the_command_records_a_dismissal_beside_the_job_and_an_edit_ends_it(tmp_path):
    job = write_job(tmp_path / "job.xlf", [WRONG_NUMBER, WRONG_NUMBER])
    assert [mtqa("dismiss", job, "2", "number").exit_code for _ in range(2)] == [0, 0]
    record = (tmp_path / "job.xlf.mtqa-ignore").read_text()
    assert record == f"mtqa dismissals, format 1\n2: ignore #{CODE} number\n"
    assert [bool(each.findings) for each in check_file(job, model="light").assessments] == [True, False]
    assert kinds(write_job(job, [SOUND, EDITED])) == ["number"]


def test_a_file_of_format_1_opens_as_notepad_saves_it(tmp_path):
    text = f"mtqa dismissals, format 1\r\n\r\n# agreed\r\n2: ignore #{CODE} number (on purpose)\r\n"
    (tmp_path / "job.xlf.mtqa-ignore").write_bytes(text.encode("utf-16"))
    assert kinds(write_job(tmp_path / "job.xlf")) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"\n2: ignore #{CODE} numbr", 'ignore:2: unknown kind "numbr"; did you mean "number"'),
        ("2 number", "ignore:1: expected a line such as"),
        ("mtqa dismissals, format 2", "newer mtqa"),
    ],
)
def test_a_faulty_file_is_refused(tmp_path, text, message):
    (tmp_path / "job.xlf.mtqa-ignore").write_text(text)
    with pytest.raises(MtqaError, match=message):
        kinds(write_job(tmp_path / "job.xlf"))


def test_an_unknown_id_is_refused(tmp_path):
    result = mtqa("dismiss", write_job(tmp_path / "job.xlf"), "9")
    assert (result.exit_code, 'no segment has the id "9"' in result.stderr) == (2, True)
