"""The options that the checking commands share, and the settings that they make."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from mtqa_plugin.engine.settings import Settings

F = TypeVar("F", bound=Callable[..., Any])

# A missing file is reported by whoever reads it, in one line and without stopping the other files.
PATH = click.Path(readable=False, allow_dash=True)


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def switch(flag: str, name: str, value: bool, text: str) -> Callable[[F], F]:
    """A flag whose value is None when it is absent, so that the settings file applies."""
    return click.option(
        flag, name, is_flag=True, help=text, callback=lambda ctx, param, given: value if given else None
    )


force_option = click.option(
    "--force", is_flag=True, help="Replace an output even if it was edited, or is not mtqa's."
)
language_options = together(
    click.option(
        "--source-lang",
        "source_language",
        metavar="L",
        help="The source language, if the file lacks it or has it wrong.",
    ),
    click.option(
        "--target-lang",
        "target_language",
        metavar="L",
        help="The same for the target. In a TMX, table or zip, it picks one of several.",
    ),
)
encoding_option = click.option(
    "--encoding", metavar="NAME", help="The encoding of tables and text not in Unicode, such as cp1250."
)
encoder_option = click.option(
    "--encoder", type=PATH, metavar="FOLDER", help="Take the encoder from this folder."
)
checker_options = together(
    click.option(
        "-t", "--termbase", type=PATH, multiple=True, metavar="FILE", help="A termbase; repeat to combine."
    ),
    click.option(
        "--forbid-status",
        "forbidden_statuses",
        multiple=True,
        metavar="STATUS",
        help="A term status that means: do not use.",
    ),
    click.option(
        "--model",
        type=PATH,
        metavar="NAME|FILE",
        help="default, reference, fast, light (no download), none (checks alone) or a file.",
    ),
    language_options,
    encoding_option,
    encoder_option,
    click.option("--settings", "settings_file", type=PATH, metavar="FILE", help="In place of mtqa.toml."),
    click.option("--no-settings", is_flag=True, help="Read no settings file."),
)
scoring_options = together(
    checker_options,
    click.option(
        "--reference", type=PATH, help="A translated file, a TMX memory, or plain text with a line a segment."
    ),
)
note_options = together(
    click.option("--threshold", metavar="P", help="Flag from this probability of any error, as in 0.6."),
    click.option("--budget", metavar="SHARE", help="Flag the riskiest share of words, as in 30%."),
    click.option(
        "--origin",
        "origins",
        multiple=True,
        metavar="O",
        help="Only machine, memory, human, source, unknown.",
    ),
    click.option(
        "--state",
        "states",
        multiple=True,
        metavar="S",
        help="Only new, draft, translated, confirmed, unknown.",
    ),
    switch(
        "--guess-confirmed", "guess_confirmed", True, "Note the model's guesses on confirmed segments too."
    ),
    click.option("--note-lang", "note_language", metavar="en|sk", help="The language of the notes."),
    switch("--its", "its", True, "Also write ITS 2.0 quality issues."),
)
speed_options = together(
    switch("--no-cache", "cache", False, "Neither read nor write the result cache."),
    click.option("--workers", type=click.IntRange(1), metavar="N", help="Cores to use; all by default."),
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Send the text to this Dask cluster to be scored."
)


def settings_from(options: dict[str, Any]) -> Settings:
    """The settings files, overruled by the options that were given. `reference` is not a setting."""
    from mtqa_plugin.engine.workers import usable_cores
    from mtqa_plugin.jobs.settings_file import find_settings

    given = {name: value for name, value in options.items() if value not in (None, ())}
    file = given.pop("settings_file", None)
    settings = (Settings() if given.pop("no_settings", False) else find_settings(file=file)).changed(**given)
    return settings.changed(workers=settings.workers or usable_cores())
