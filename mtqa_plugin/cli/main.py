"""The `mtqa` command. A subcommand's module loads only when it runs, which keeps start-up short."""

import atexit
import gc
import os
import signal
import sys
import threading
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from mtqa_plugin.errors import as_failure, unknown

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

GROUPS = {
    "Everyday commands": {
        "check": "Score a translated file and write notes into a copy of it.",
        "clean": "Take out all that mtqa wrote.",
        "dismiss": "Set a segment's findings aside until its text changes.",
        "explain": "Show why one segment got its probabilities.",
        "watch": "Check every file that is dropped into a folder.",
        "serve": "Answer live inside OmegaT, Okapi and other tools.",
        "convert": "Convert between bilingual file formats.",
        "filter": "Split a memory or a corpus into sound and rejected units.",
        "terms": "List, convert and audit termbases; tag terms in parallel text.",
        "compare": "Show what a post-editor changed, and what mtqa had flagged.",
        "align": "Split and sentence-align two plain texts.",
    },
    "Set-up commands": {
        "download": "Fetch and build the encoder ahead of time.",
        "shortcuts": "Make drag-and-drop Check and Clean shortcuts.",
        "completion": "Print the Tab-completion script for your shell.",
    },
    "Training and research commands": {
        "score": "Score systems against a reference translation.",
        "profile": "Describe texts: lengths and parts of speech.",
        "reliability": "Test metrics for redundancy and reliability.",
        "train": "Fit a model on annotations or post-edits.",
        "evaluate": "Measure a model against labelled segments.",
    },
}
COMMANDS = {name: text for group in GROUPS.values() for name, text in group.items()}
FAILED = 2  # Status 1 belongs to gates alone, though click, rich and Python itself would all use it.


class LazyCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            return import_module(f"mtqa_plugin.cli.{cmd_name}").command
        if ctx.resilient_parsing or cmd_name.startswith("-"):
            return None
        raise click.UsageError(str(unknown("command", cmd_name, COMMANDS)), ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, group in GROUPS.items():
            with formatter.section(title):
                formatter.write_dl(list(group.items()))

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        names = [
            CompletionItem(name, help=text) for name, text in COMMANDS.items() if name.startswith(incomplete)
        ]
        return names + click.Command.shell_complete(self, ctx, incomplete)

    def invoke(self, ctx: click.Context) -> Any:
        prepare_process(ctx)
        tune_process()
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
            return result
        except click.exceptions.Exit:
            raise
        except click.ClickException as error:
            error.show()
        except (KeyboardInterrupt, click.Abort):
            complain("interrupted; no file was left half-written")
        except (BrokenPipeError, SystemExit):  # rich answers a closed pipe with SystemExit(1).
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except Exception as error:
            complain(as_failure(error))
        raise click.exceptions.Exit(FAILED)


def complain(problem: object) -> None:
    from mtqa_plugin.reports.output import printable

    with suppress(OSError):
        click.echo(f"mtqa: {printable(str(problem))}", err=True)


def prepare_process(ctx: click.Context) -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            # Windows gives a pipe or a file an old code page, which lacks most languages' letters.
            is_legacy = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if is_legacy else None, errors="backslashreplace")
    if threading.current_thread() is threading.main_thread():
        # Being stopped, or losing the terminal, tidies up as Ctrl+C does.
        for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
            if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, signal.default_int_handler)
                ctx.call_on_close(partial(signal.signal, number, signal.SIG_DFL))


def tune_process() -> None:
    """Speed-ups that affect the whole process, which is why the library does not make them."""
    # A check runs a batch on each core itself, and more threads only compete. numpy reads these as it loads.
    for variable in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # Commands make many small objects and hardly a cycle, so frequent collections find nothing.
    gc.set_threshold(200_000, 20, 20)
    atexit.register(gc.freeze)  # Or Python would walk every object once more as it ends.


@click.group(cls=LazyCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mtqa-plugin")
def main() -> None:
    """Find the errors in machine translation before a post-editor reads it."""
