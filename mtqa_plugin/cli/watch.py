"""`mtqa watch`."""

import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import click

from mtqa_plugin.cli import options
from mtqa_plugin.cli.check import show
from mtqa_plugin.cli.check_options import of_checks
from mtqa_plugin.cli.main import FAILED
from mtqa_plugin.cli.options import PATH
from mtqa_plugin.cli.progress import progress_bar
from mtqa_plugin.guard import guarded
from mtqa_plugin.reports.output import printable


@click.command("watch")
@click.argument("folder", type=PATH, metavar="IN")
@click.argument("output", type=PATH, metavar="OUT")
@click.option(
    "--report", "reports", multiple=True, metavar="EXT", help="Put a report beside each result: html ..."
)
@options.force_option
@options.scoring_options
@of_checks
@options.note_options
@options.speed_options
@click.option(
    "--interval",
    type=click.FloatRange(0.01),
    default=1.0,
    metavar="SECONDS",
    help="Time between scans of the folder.  [default: 1]",
)
@click.option("--once", is_flag=True, help="Check what is waiting, then stop.")
@click.pass_context
def command(
    ctx: click.Context,
    folder: str,
    output: str,
    reports: tuple[str, ...],
    force: bool,
    reference: str | None,
    interval: float,
    once: bool,
    **given: Any,
) -> None:
    """Check each file that arrives or changes in the folder IN, and put its result in OUT. Ctrl+C stops."""
    from mtqa_plugin.jobs.watching import Watcher

    ctx.with_resource(guarded(force=force))
    settings = options.settings_from(given)
    with closing(Watcher(Path(folder), Path(output), settings, reference, reports, progress_bar)) as watcher:
        if not once:
            click.echo(printable(f"Watching {folder}; results go to {output}. Press Ctrl+C to stop."))
        failed = False
        while wait(interval):
            for run in watcher.check_arrivals():
                show(run)
                click.echo()
                failed |= bool(run.failures)
            if once:
                ctx.exit(FAILED if failed else 0)
        if once:
            raise KeyboardInterrupt


def wait(seconds: float) -> bool:
    """False on Ctrl+C, which between files is how a watch is meant to end."""
    with suppress(KeyboardInterrupt):
        time.sleep(seconds)
        return True
    return False
