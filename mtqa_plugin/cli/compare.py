"""`mtqa compare`."""

from typing import Any

import click

from mtqa_plugin.cli import options
from mtqa_plugin.cli.main import FAILED, complain
from mtqa_plugin.cli.options import PATH
from mtqa_plugin.cli.progress import progress_bar


@click.command("compare")
@click.argument("raw", type=PATH)
@click.argument("edited", type=PATH, required=False)
@click.option("--report", type=PATH, multiple=True, metavar="FILE", help=".html .xlsx .csv .json")
@click.option(
    "--source", type=PATH, metavar="FILE", help="The source of RAW and EDITED, if they are plain text."
)
@click.option("--no-check", is_flag=True, help="Do not check RAW to see which edits mtqa would have flagged.")
@options.force_option
@options.checker_options
@options.speed_options
@click.pass_context
def command(
    ctx: click.Context,
    raw: str,
    edited: str | None,
    report: tuple[str, ...],
    source: str | None,
    no_check: bool,
    force: bool,
    **given: Any,
) -> None:
    """Show what a post-editor changed, in bands for billing, and how much of it mtqa had flagged.

    RAW and EDITED are two files or two folders. Give one alone if it keeps its raw translation.
    The flags are those that `mtqa check` wrote into RAW; without any, or with --model, it is checked now.
    """
    from rich.console import Console

    from mtqa_plugin.reports.comparison.summary import print_comparison
    from mtqa_plugin.scoring.comparing import compare_files

    chosen = {"model": given["model"]} if given["model"] else {}
    settings = options.settings_from(given)
    result = compare_files(
        raw,
        edited,
        source=source,
        report=report,
        check=not no_check,
        force=force,
        progress=progress_bar,
        settings=settings,
        **chosen,
    )
    print_comparison(result, Console())
    for failure in result.failures:
        complain(failure)
    ctx.exit(FAILED if result.failures else 0)
