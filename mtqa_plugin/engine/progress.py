"""The callbacks through which slow work reports its progress."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Advance = Callable[[int], None]  # Called with each amount that has just been done.
Total = int | Callable[[], int | None]  # A function, where finding the total takes work.
Progress = Callable[[str, Total], AbstractContextManager[Advance]]  # Shows a labelled task until closed.


def no_advance(done: int) -> None:
    pass


def no_progress(label: str, total: Total) -> AbstractContextManager[Advance]:
    return nullcontext(no_advance)
