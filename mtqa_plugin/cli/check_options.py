"""The options that come from the checks. Only commands that check import this, since it loads them all."""

import click

from mtqa_plugin.checks.registry import built_in, check_options
from mtqa_plugin.cli import options

of_checks = options.together(
    click.option(
        "--disable",
        "disabled_rules",
        multiple=True,
        metavar="KIND",
        help=f"Switch a check off: {', '.join(built_in())}.",
    ),
    click.option(
        "--severity", multiple=True, metavar="KIND=LEVEL", help="Make a check minor, major or critical."
    ),
    *(
        click.option(
            f"--{name.replace('_', '-')}", multiple=True, metavar="FILE" if is_file else None, help=text
        )
        for name, text, is_file in check_options().values()
    ),
)
