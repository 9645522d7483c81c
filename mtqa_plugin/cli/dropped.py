"""What the Check and Clean shortcuts run, in a window that stays open until it has been read."""

import os
import sys
import webbrowser
from contextlib import chdir
from itertools import count
from pathlib import Path

import click

from mtqa_plugin.cli.main import FAILED, complain, main
from mtqa_plugin.jobs.scanning import DEFAULT_OUTPUT

TERMBASE_SUFFIX = ".tbx"
RESULT_NAMES = {"check": "checked", "clean": "clean"}


@click.command()
@click.argument("action", type=click.Choice(list(RESULT_NAMES)))
@click.argument("dropped", nargs=-1, type=click.Path(readable=False, path_type=Path))
@click.option("--in-place", is_flag=True)
def command(action: str, dropped: tuple[Path, ...], in_place: bool) -> None:
    paths = [path.absolute() for path in dropped]
    termbases = [path for path in paths if path.suffix.lower() == TERMBASE_SUFFIX]
    jobs = [path for path in paths if path not in termbases]
    statuses = [
        handle(action, [job for job in jobs if job.parent == folder], termbases, in_place)
        for folder in dict.fromkeys(job.parent for job in jobs)
    ]
    if not jobs:
        complain("drop translated files or folders on this shortcut")
    click.pause("Press any key to close this window.")
    sys.exit(max(statuses, default=FAILED))


def handle(action: str, jobs: list[Path], termbases: list[Path], in_place: bool) -> int:
    """Run one command for the jobs of one folder, from within it, where its settings are found."""
    folder = jobs[0].parent
    results = unused_folder(folder, RESULT_NAMES[action])
    page = results / "review.html"
    options = ["--in-place"] if in_place else [f"--output={results}{os.sep}"]
    if action == "check":
        options += [f"--report={page}", *(f"--termbase={termbase}" for termbase in termbases)]
    with chdir(folder):
        arguments = [action, *options, "--", *(job.name for job in jobs)]
        status = main(arguments, "mtqa", standalone_mode=False)
    if page.exists():
        webbrowser.open(page.as_uri())
    return status


def unused_folder(beside: Path, name: str) -> Path:
    """A new folder each time, because an earlier result may hold a day's editing by now."""
    enclosing = (folder for folder in (beside, *beside.parents) if folder.name == DEFAULT_OUTPUT.name)
    root = next(enclosing, beside / DEFAULT_OUTPUT)
    return next(path for number in count(1) if not (path := root / f"{name}-{number}").exists())


if __name__ == "__main__":
    # Windows has already listed the files; a name such as "job [1].xlf" is no pattern.
    command(windows_expand_args=False)
