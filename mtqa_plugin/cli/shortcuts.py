"""`mtqa shortcuts`."""

import sys
from pathlib import Path

import click
from platformdirs import user_desktop_path

from mtqa_plugin.jobs.shortcuts import make_shortcut
from mtqa_plugin.reports.output import printable

# Shortcuts on users' desktops hold this, so it must stay. -P keeps a job's folder off the import path.
DROP_COMMAND = (sys.executable, "-P", "-m", "mtqa_plugin.cli.dropped")


@click.command("shortcuts")
@click.argument("folder", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option("--in-place", is_flag=True, help="Let the shortcuts change the dropped files themselves.")
def command(folder: Path | None, in_place: bool) -> None:
    """Put "mtqa Check" and "mtqa Clean" on the desktop, or into FOLDER.

    Drop translated files on them, and with them any TBX termbase. Results go into a new folder under
    mtqa-out, beside the files. Settings come from the mtqa.toml nearest to the files.
    """

    for action in ("check", "clean"):
        drop = [*DROP_COMMAND, action, *(["--in-place"] if in_place else []), "--"]
        path = make_shortcut(folder or user_desktop_path(), f"mtqa {action.title()}", drop)
        click.echo(printable(f"Wrote {path}"))
