"""`mtqa serve`."""

from contextlib import closing, suppress
from typing import Any

import click

from mtqa_plugin.cli import options
from mtqa_plugin.cli.check_options import of_checks
from mtqa_plugin.cli.main import complain

LANGUAGETOOL_PORT = 8081  # Okapi looks there unless it is told otherwise.
FOR_FILES_ONLY = ("reference", "its")


@click.command("serve")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=LANGUAGETOOL_PORT, show_default=True, metavar="N"
)
@click.option(
    "--host", default="127.0.0.1", metavar="ADDRESS", help="Any other than this computer's own needs a token."
)
@click.option(
    "--token",
    envvar="MTQA_TOKEN",
    default="",
    metavar="SECRET",
    help="Callers must give it; or set MTQA_TOKEN.",
)
@options.scoring_options
@of_checks
@options.note_options
@options.speed_options
def command(port: int, host: str, token: str, **given: Any) -> None:
    """Check segments as they are typed in OmegaT, Okapi or a plugin of your own. Ctrl+C stops."""
    from mtqa_plugin.plugins.access import require_token
    from mtqa_plugin.plugins.live import LiveChecker
    from mtqa_plugin.plugins.server import Application, address_of, listen, web_server

    require_token(host, token)
    settings = options.settings_from(given)
    with listen(host, port) as listener, closing(LiveChecker(settings, complain)) as live:
        live.warm_up()
        address = address_of(listener) + ("/TOKEN" if token else "")
        with suppress(KeyboardInterrupt):
            click.echo(f"mtqa is running at {address}/ and that page lets you try it. Press Ctrl+C to stop.")
            click.echo(f"  OmegaT: {address}/v2/check\n  Okapi:  {address}/")
            web_server(Application(live, token, complain)).run([listener])


command.params = [each for each in command.params if each.name not in FOR_FILES_ONLY]
