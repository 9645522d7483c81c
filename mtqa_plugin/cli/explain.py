"""`mtqa explain`."""

from pathlib import Path
from typing import Any

import click

from mtqa_plugin.cli import options


@click.command("explain")
@click.argument("file", type=options.PATH)
@click.argument("id")
@click.option(
    "--all", "every_part", is_flag=True, help="List every predictor, not only those that count most."
)
@options.scoring_options
def command(file: str, id: str, every_part: bool, reference: str | None, **given: Any) -> None:
    """Show why the segment ID of FILE got its probabilities.

    Each measurement multiplies the odds of an error: by more than 1 where it speaks against the
    translation, by less where it speaks for it. Where ids repeat, give line:N as the ID.
    """
    from rich.console import Console

    from mtqa_plugin.jobs.explain import explain
    from mtqa_plugin.reports.explanation import print_explanation

    for explanation in explain(Path(file), id, options.settings_from(given), reference):
        print_explanation(explanation, Console(), every_part)
