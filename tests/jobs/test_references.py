import pytest

from mtqa_plugin import MtqaError, check_file, check_files
from mtqa_plugin.formats import open_document
from tests.job_files import SOUND, WRONG_NUMBER, write_job

RIGHT_NUMBER = (WRONG_NUMBER[0], "Najvyšší tlak je 10 barov.")


def references(job, reference):
    return [
        each.segment.reference for each in check_file(job, reference=reference, model="light").assessments
    ]


def write_memory(path, units):
    body = "".join(
        f'<tu><tuv xml:lang="en"><seg>{source}</seg></tuv>'
        f'<tuv xml:lang="{code}"><seg>{target}</seg></tuv></tu>'
        for source, target, code in units
    )
    path.write_text(f'<tmx version="1.4"><header srclang="en"/><body>{body}</body></tmx>', "utf-8")
    return path


@pytest.fixture
def lines(samples):
    return [segment.target for segment in open_document(samples / "reference.xlf").segments()]


def test_the_reference_model_serves_the_segments_that_a_memory_matches_exactly(tmp_path):
    units = [
        ("Close the valve!", "Zavrite ventil!", "sk"),
        (SOUND[0], "Zavřete ventil.", "cs"),
        (*RIGHT_NUMBER, "sk-SK"),
    ]
    run = check_files(write_job(tmp_path / "job.xlf"), reference=write_memory(tmp_path / "memory.tmx", units))
    found = [(each.model, each.segment.reference) for each in run.files[0].assessments]
    assert found == [("default", None), ("reference", RIGHT_NUMBER[1])]
    assert "References: 1 of 2 segments have one." in run.notices


def test_a_translated_file_in_another_order_cannot_shift(tmp_path):
    reference = write_job(tmp_path / "reference.xlf", [("New.", "Nové."), RIGHT_NUMBER, SOUND])
    assert references(write_job(tmp_path / "job.xlf"), reference) == [SOUND[1], RIGHT_NUMBER[1]]


def test_a_repeated_source_takes_the_translation_of_its_own_unit(tmp_path):
    reference = write_job(tmp_path / "reference.xlf", [("Open", "Otvoriť"), ("Open", "Otvorené")])
    assert references(write_job(tmp_path / "job.xlf", [("Open", "Otvor")] * 2), reference) == [
        "Otvoriť",
        "Otvorené",
    ]


def test_the_translation_of_another_job_or_language_is_refused(tmp_path):
    job = write_job(tmp_path / "job.xlf", [SOUND, WRONG_NUMBER, ("Stop.", "Stoj.")])
    with pytest.raises(MtqaError, match="only 1 of its 3 source texts"):
        references(job, write_job(tmp_path / "other.xlf", [SOUND]))
    with pytest.raises(MtqaError, match="no source text"):
        references(job, write_job(tmp_path / "czech.xlf", language="cs"))


@pytest.mark.parametrize("count", [40, 38])
def test_plain_text_has_a_line_for_every_segment_or_for_every_checked_one(tmp_path, samples, lines, count):
    (tmp_path / "reference.txt").write_bytes(
        "\r\n".join([*lines[:count], "", "", "", ""]).encode("utf-8-sig")
    )
    assert references(samples / "job.xlf", tmp_path / "reference.txt")[:38] == lines[:38]


def test_plain_text_with_a_line_too_few_is_refused(tmp_path, samples, lines):
    (tmp_path / "reference.txt").write_text("\n".join(lines[1:]), "utf-8")
    with pytest.raises(MtqaError, match=r"has 39 lines, but .* has 40 segments, 38 of them to check"):
        references(samples / "job.xlf", tmp_path / "reference.txt")


@pytest.mark.parametrize("shift", ["lost and gained", "two lost", "far off"])
def test_plain_text_with_the_right_count_but_a_shift_is_refused(tmp_path, samples, lines, shift):
    shifted = {
        "lost and gained": [*lines[:9], *lines[10:14], "Navyše.", *lines[14:]],
        "two lost": lines[2:],
        "far off": lines[9:] + lines[:9],
    }[shift]
    (tmp_path / "reference.txt").write_text("\n".join(shifted), "utf-8")
    with pytest.raises(MtqaError, match=r"reference.txt(:\d+)?: does not line up"):
        check_file(samples / "job.xlf", reference=tmp_path / "reference.txt", output=tmp_path / "out.xlf")
    assert not (tmp_path / "out.xlf").exists()


def test_a_folder_of_references_serves_a_folder_of_jobs(tmp_path):
    write_job(tmp_path / "jobs/sub/a.xlf", [WRONG_NUMBER])
    write_job(tmp_path / "references/sub/a.xlf", [RIGHT_NUMBER])
    run = check_files(tmp_path / "jobs", reference=tmp_path / "references", model="light")
    assert run.files[0].assessments[0].segment.reference == RIGHT_NUMBER[1]
    assert any("the model light does not use them" in notice for notice in run.notices)


def test_the_reference_model_without_any_reference_is_refused(tmp_path):
    with pytest.raises(MtqaError, match="give --reference"):
        check_file(write_job(tmp_path / "job.xlf"), model="reference")


def test_references_with_no_model_are_said_to_be_unused(tmp_path):
    job, reference = (
        write_job(tmp_path / "a.xlf", [WRONG_NUMBER]),
        write_job(tmp_path / "b.xlf", [RIGHT_NUMBER]),
    )
    run = check_files(job, reference=reference, model="none")
    assert "References: 1 of 1 segments have one, but only a model would use them." in run.notices
