"""The exception for anything that a user can put right, and the notices that warn of unchecked text."""

from collections.abc import Iterable, Mapping
from os import PathLike, environ
from typing import Any


class Caution(str):
    """A notice that something went unchecked or is untested, which a report must show prominently."""


class UnreadTerms(Caution):
    """A notice that part of a termbase may hold terms and was not read. It fails a gate on terms."""


class MtqaError(Exception):
    """A wrong call or unreadable input. Its text is one line that names the file and the place."""

    def __init__(self, message: str, path: str | PathLike[str] | None = None, line: int | None = None):
        super().__init__(message, path, line)
        self.message, self.path, self.line = message, path, line

    def __str__(self) -> str:
        if self.path is None:
            return self.message
        place = f"{self.path}:{self.line}" if self.line else f"{self.path}"
        return f"{place}: {self.message}"

    def renamed(self, names: Mapping[Any, PathLike[str]]) -> "MtqaError":
        """The same error, under the name that the user knows a temporary file by."""
        return MtqaError(self.message, names.get(self.path, self.path), self.line)


def unknown(what: str, name: str, choices: Iterable[str]) -> MtqaError:
    """The error for a mistyped name, with the likeliest right one or else all of them."""
    from difflib import get_close_matches

    known = list(choices)
    close = get_close_matches(name.lower(), known, n=1)
    advice = f'did you mean "{close[0]}"?' if close else f"choose from {', '.join(known)}"
    return MtqaError(f'unknown {what} "{name}"; {advice}')


def as_failure(error: Exception, path: str | PathLike[str] | None = None) -> MtqaError:
    """One line for any exception, without the frames that would keep a document in memory."""
    if environ.get("MTQA_DEBUG"):
        import traceback

        traceback.print_exception(error)
    if isinstance(error, MtqaError):
        return MtqaError(error.message, error.path or path, error.line)
    if isinstance(error, OSError) and error.strerror:
        return MtqaError(error.strerror, error.filename or path)
    if isinstance(error, MemoryError):
        return MtqaError("out of memory", path)
    return MtqaError(f"unexpected {type(error).__name__}: {error} (MTQA_DEBUG=1 shows where)", path)
