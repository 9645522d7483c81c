"""The one exception that mtqa raises for anything a user can put right."""

from os import PathLike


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
