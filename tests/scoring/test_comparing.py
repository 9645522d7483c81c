import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtqa_plugin import MtqaError, check_file, compare_files
from mtqa_plugin.formats.traces import is_report
from mtqa_plugin.reports.comparison.results import Edit, Totals
from mtqa_plugin.reports.comparison.wording import on_flags
from mtqa_plugin.scoring.word_diff import changes_between
from tests.job_files import EN_SK, mtqa, write_job

# Source, raw translation, post-edit.
JOB = [
    ("Close the valve.", "Zatvorte ventil.", "Zatvorte ventil."),
    ("The highest pressure is 10 bar.", "Najvyšší tlak je 16 barov.", "Najvyšší tlak je 10 barov."),
    ("Do not open the door.", "Otvárajte dvere.", "Neotvárajte dvere."),
    ("Stop the pump", "Zastavte čerpadlo.", "Zastavte čerpadlo"),
    ("Wait a while.", "", "Chvíľu počkajte."),
]
RULES = {"model": "none", "workers": 1}


@pytest.fixture
def job(tmp_path):
    raw = write_job(tmp_path / "raw/job.xlf", [row[:2] for row in JOB])
    return raw, write_job(tmp_path / "edited/job.xlf", [row[::2] for row in JOB[::-1]])


def edits_of(*paths, **options):
    return list(compare_files(*paths, **{"check": False, "workers": 1} | options).files[0].edits)


def test_distances_bands_and_kinds(job):
    edits = edits_of(*job)
    assert [edit.distance for edit in edits] == [0, 1, 3, 1, 16]
    assert [edit.similarity for edit in edits] == [100, 96, 83, 94, 0]
    bands = ["Untouched", "95 to 99%", "75 to 84%", "85 to 94%", "No raw translation"]
    assert [edit.band for edit in edits] == bands
    assert [set(edit.kinds) for edit in edits] == [set(), {"lexical"}, {"modality"}, {"other"}, set()]
    totals = Totals.of(edits)
    assert (totals.all.segments, totals.all.edited, totals.all.words, totals.all.edited_words) == (
        4,
        3,
        17,
        14,
    )
    assert (totals.all.word_edits, totals.all.ter_words, totals.has_flags) == (3, 11, False)


def test_flags_are_those_in_the_raw_file_or_else_checked_now(job, tmp_path):
    checked = compare_files(*job, **RULES).files[0]
    assert (checked.flags, [edit.flagged for edit in checked.edits][:3]) == ("checked", [False, True, False])
    check_file(job[0], in_place=True, model="light", threshold=0, workers=1)
    stored = compare_files(*job).files[0]
    assert (stored.flags, [edit.flagged for edit in stored.edits]) == ("stored", [True] * 4 + [None])


def test_only_the_option_and_no_settings_file_displaces_stored_flags(job, tmp_path):
    check_file(job[0], in_place=True, **RULES)
    (settings := tmp_path / "mtqa.toml").write_text('model = "light"')
    assert "wrote into the raw" in mtqa("compare", *job, "--settings", settings).stdout
    assert "check made now" in mtqa("compare", *job, "--model", "none").stdout


def test_repeated_sources_pair_in_order_when_ids_differ(tmp_path):
    raw, edited = tmp_path / "raw.csv", tmp_path / "edited.csv"
    raw.write_text("id,en,sk\n1,Open,Otvorte\n2,Open,Otvoriť\n3,Gone,Preč\n", encoding="utf-8")
    edited.write_text("id;en;sk\n8;Open;Otvorte\n9;Open;Otvorené\n10;New;Nové\n", encoding="utf-8")
    result = compare_files(raw, edited, check=False)
    assert [edit.edited for edit in result.files[0].edits] == ["Otvorte", "Otvorené"]
    assert "1 segment without a post-edit" in result.notices[-2]
    assert "1 segment that only the post-edit has" in result.notices[-1]


def test_one_file_and_lines_give_the_same(job, tmp_path):
    expected = [edit[4:] for edit in edits_of(*job)][:4]
    table = tmp_path / "job.tsv"
    table.write_text("\n".join(map("\t".join, [("source", "MT", "post-edit"), *JOB[:4]])), encoding="utf-8")
    assert [edit[4:] for edit in edits_of(table, **EN_SK)] == expected
    source, raw, edited = paths = [tmp_path / f"{name}.txt" for name in ("english", "job.mt", "job.pe")]
    for side, path in enumerate(paths):
        path.write_text("\n".join(row[side] for row in JOB[:4]), encoding="utf-8")
    assert [edit[4:] for edit in edits_of(raw, edited, source=source, **EN_SK)] == expected
    assert [edit.distance for edit in edits_of(raw, edited, check=True)] == [0, 1, 3, 1]


def test_a_moved_tag_is_an_edit(tmp_path):
    paths = [
        write_job(tmp_path / f"{name}.xlf", [("Close Xit", text)])
        for name, text in (("a", "XZatvor to"), ("b", "Zatvor Xto"))
    ]
    for path in paths:
        path.write_text(path.read_text().replace("X", '<x id="1"/>'))
    assert [(edit.kinds, edit.similarity) for edit in edits_of(*paths)] == [(("tags",), 99)]


def test_what_cannot_be_compared_is_said(job, tmp_path):
    with pytest.raises(MtqaError, match="keeps no raw machine translation"):
        compare_files(job[1])
    with pytest.raises(MtqaError, match="no source text of"):
        compare_files(job[0], write_job(tmp_path / "other.xlf", [("Yes", "Áno")]))
    write_job(tmp_path / "raw/lost.xlf")
    write_job(tmp_path / "edited/more.xlf")
    result = mtqa("compare", tmp_path / "raw", tmp_path / "edited", "--no-check")
    assert result.exit_code == 2
    for words in (
        "Untouched: 1 of 4 segments (25%), with 3 of 17 words (18%).",
        "lost.xlf: cannot read",
        "more.xlf",
    ):
        assert words in result.output


@given(*[st.text("ab ,\u00a0中😀", max_size=12)] * 2)
def test_the_changes_turn_one_text_into_the_other(raw, edited):
    runs = Edit(*[""] * 4, raw, edited, changes_between(raw, edited), *[None] * 9).runs()
    assert "".join(text for kind, text in runs if kind != "new") == raw
    assert "".join(text for kind, text in runs if kind != "old") == edited


def test_changes_are_whole_words():
    assert changes_between("Zavrite ten starý ventil.", "Zatvorte tento starý ventil!") == (
        (0, 11, 0, 14),
        (24, 25, 27, 28),
    )


@pytest.mark.parametrize(
    ("flagged_edited", "unflagged_edited", "risk", "advice"),
    [
        (5, 5, 0.1, "takes 20 edited segments"),
        (26, 24, 0.5, "not clearly better than chance"),
        (40, 10, 0.9, "expected errors in 90% of the segments, and 50% were edited. `mtqa train`"),
        (40, 10, 0.5, "would have missed 10 edited segments"),
    ],
)
def test_advice(flagged_edited, unflagged_edited, risk, advice):
    edits = [
        Edit(*"aaaaaa", (), ("other",) * (at < edited), 1, 0, 0, 1, flagged, risk, "", False)
        for flagged, edited in ((True, flagged_edited), (False, unflagged_edited))
        for at in range(50)
    ]
    assert advice in list(on_flags(Totals.of(edits)))[-1]


def test_reports(job, tmp_path):
    paths = [tmp_path / f"changes.{suffix}" for suffix in ("xlsx", "json", "csv", "html")]
    compare_files(*job, report=paths, **RULES)
    book = openpyxl.load_workbook(paths[0], rich_text=True)
    assert [cell.value for cell in book["Summary"][2]][3:9] == [4, 1, 25, 17, 3, 17.6]
    old, new = book["Segments"]["F3"].value[1:3]
    assert (old.text, old.font.strike, new.text, new.font.u) == ("16", True, "10", "single")
    assert json.loads(paths[1].read_bytes())["files"][0]["segments"][1]["changes"] == [[17, 19, 17, 19]]
    assert "Najvyšší tlak je [-16-]{+10+} barov." in paths[2].read_text(encoding="utf-8")
    assert all(map(is_report, paths))


def test_a_report_never_replaces_an_input(tmp_path):
    for name in ("raw", "edited"):
        (tmp_path / f"{name}.csv").write_text(f"en,sk\nOpen,{name}\n")
    with pytest.raises(MtqaError, match="will not write over an input"):
        compare_files(
            tmp_path / "raw.csv", tmp_path / "edited.csv", report=tmp_path / "edited.csv", force=True
        )
