"""The `mtqa` command. A subcommand's module loads only when it runs, which keeps start-up short."""

from importlib import import_module
from typing import Any

import click

from mtqa_plugin.errors import MtqaError

COMMANDS = {
    "check": "Score a translated file and write notes into a copy of it.",
    "clean": "Take out all that mtqa wrote.",
    "explain": "Show why one segment got its probabilities.",
    "watch": "Check every file that is dropped into a folder.",
    "convert": "Convert between bilingual file formats.",
    "terms": "List, convert and audit termbases; tag terms in parallel text.",
    "score": "Compare systems against a reference translation.",
    "align": "Split and sentence-align two plain texts.",
    "profile": "Describe texts: lengths and parts of speech.",
    "reliability": "Test metrics for redundancy and reliability.",
    "train": "Fit a model on annotations or post-edits.",
    "evaluate": "Measure a model against labelled segments.",
    "download": "Fetch and build the encoder ahead of time.",
    "shortcuts": "Make drag-and-drop Check and Clean shortcuts.",
}


class LazyCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"mtqa_plugin.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except MtqaError as error:
            click.echo(f"mtqa: {error}", err=True)
            ctx.exit(2)


@click.group(cls=LazyCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mtqa-plugin")
def main() -> None:
    """Find the errors in machine translation before a post-editor reads it."""
