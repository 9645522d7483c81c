"""A progress bar that appears only on a terminal, and only once the work proves long."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from mtqa_plugin.engine.progress import Advance, Total

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 1.0
REDRAW_SECONDS = 0.1


@contextmanager
def progress_bar(label: str, total: Total) -> Iterator[Advance]:
    """Yield a function to call with each amount done. A total that takes work to find may be a function."""
    done, due = 0, time.monotonic() + QUIET_SECONDS
    bar: Progress | None = None

    def advance(amount: int) -> None:
        nonlocal done, due, bar
        done += amount
        if time.monotonic() < due or not sys.stderr.isatty():
            return
        if bar is None:
            bar = shown.enter_context(_new_bar())
            bar.add_task(label, total=total() if callable(total) else total, completed=done)
        bar.update(bar.task_ids[0], completed=done, refresh=True)
        due = time.monotonic() + REDRAW_SECONDS

    with ExitStack() as shown:
        yield advance


def _new_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    # No refreshing thread: worker processes are forked only from a process that has a single thread.
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    )
