"""`mtqa dismiss`."""

from pathlib import Path
from typing import Any

import click

from mtqa_plugin.cli.options import PATH, encoding_option, language_options
from mtqa_plugin.formats.document import ReadOptions
from mtqa_plugin.jobs.dismissals import dismiss
from mtqa_plugin.reports.output import printable


@click.command("dismiss")
@click.argument("file", type=PATH)
@click.argument("segment_id", metavar="ID")
@click.argument("kinds", nargs=-1, metavar="[KIND]...")
@language_options
@encoding_option
def command(file: str, segment_id: str, kinds: tuple[str, ...], **reading: Any) -> None:
    """Set a segment's findings aside until its text changes: all, or kinds such as number, terms or guess.

    The record goes into FILE.mtqa-ignore, beside the file.
    """
    record = dismiss(Path(file), segment_id, kinds, ReadOptions(**reading))
    click.echo(printable(f"Recorded in {record}. Checks of {file} heed it; those of a copy do not."))
