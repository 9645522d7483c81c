import io
from pathlib import Path

from rich.console import Console

from mtqa_plugin.reports.results import FileResult, RunResult
from mtqa_plugin.reports.summary import print_summary
from tests.reports.runs import awkward_job, run_of, scored, skipped, small_job


def summary(run):
    console = Console(file=io.StringIO(), width=120, force_terminal=False)
    print_summary(run, console)
    return console.file.getvalue()


def test_it_gives_counts_the_riskiest_and_the_way_back():
    text = summary(small_job())
    assert "(en to sk): 4 segments scored, 3 flagged (10 of 12 words, 83%)" in text
    assert "Skipped: 1 locked, 1 not-translated" in text
    assert text.index("Tlak 16") < text.index("klapku") < text.index("bol odoslaný")
    assert "Otvorte to." not in text
    for expected in (
        str(Path("mtqa-out/my job.xlf")),
        "mtqa clean",
        "18 terms",
        "1 file could not be checked",
    ):
        assert expected in text


def test_users_text_is_neither_markup_nor_an_escape():
    text = summary(awkward_job())
    assert "[red]x[/red]" in text
    assert "[red]a|b" in text
    assert "\x1b" not in text


def test_it_says_when_nothing_was_scored_or_written():
    text = summary(run_of(skipped("1", "locked")))
    assert "Nothing could be scored" in text
    assert "mtqa clean" not in text


def test_many_files_get_a_short_table_with_the_worst_on_top():
    files = [
        FileResult(Path(f"{n}.xlf"), [scored("1", flagged=n == 17)], Path(f"out/{n % 2}/{n}.xlf"))
        for n in range(20)
    ]
    lines = summary(RunResult(files)).splitlines()
    header = next(index for index, line in enumerate(lines) if line.startswith("File "))
    assert lines[header + 1].split() == ["17.xlf", "en", "to", "sk", "1", "1", "2", "0"]
    assert lines[header + 16].startswith("... and 5 more")
    assert "Wrote 20 files under out" in lines
