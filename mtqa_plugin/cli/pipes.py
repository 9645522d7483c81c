"""`-` for standard input and output. Files stand in for both, because a check reads its input twice."""

import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

import click

from mtqa_plugin.files import scratch_folder

DASH = "-"
STDOUT = (DASH, "/dev/stdout")  # Taken for a path, the second would replace the file that output goes to.


class Pipes(ExitStack):
    """The temporary files that stand in for `-`. `aliases` has the name to show for each."""

    def __init__(self) -> None:
        super().__init__()
        self.aliases: dict[Path, Path] = {}
        self._outgoing: Path | None = None

    @property
    def takes_stdout(self) -> bool:
        return self._outgoing is not None

    def inputs(self, given: tuple[str, ...], name: str, in_place: bool) -> list[Path]:
        if "" in given:
            raise click.UsageError("a path is empty")
        if DASH not in given:
            return list(map(Path, given))
        if len(given) > 1 or in_place:
            raise click.UsageError("standard input goes with neither other inputs nor --in-place")
        path = self._stand_in(Path(name))
        with path.open("wb") as copy:
            shutil.copyfileobj(sys.stdin.buffer, copy)
        return [path]

    def output(self, given: str | None, inputs: list[Path]) -> str | None:
        if given not in STDOUT:
            return given
        if len(inputs) > 1 or inputs[0].is_dir():
            raise click.UsageError("standard output takes one file")
        return str(self._send(inputs[0].suffix))

    def report(self, given: str) -> Path:
        return self._send(".json") if given in STDOUT else Path(given)

    def flush(self) -> None:
        """Copy the result, if one was written, to standard output."""
        if self._outgoing and self._outgoing.exists():
            with self._outgoing.open("rb") as result:
                shutil.copyfileobj(result, sys.stdout.buffer)
            sys.stdout.buffer.flush()

    def _send(self, suffix: str) -> Path:
        if self._outgoing:
            raise click.UsageError("standard output takes the file or the report, not both; add --no-write")
        self._outgoing = self._stand_in(Path(f"output{suffix or '.xlf'}"))
        self.aliases[self._outgoing] = Path("standard output")
        return self._outgoing

    def _stand_in(self, name: Path) -> Path:
        path = Path(self.enter_context(scratch_folder()), name.name or "input")
        self.aliases[path] = name
        return path


stdin_name_option = click.option(
    "--stdin-name",
    default="stdin.xlf",
    metavar="NAME",
    help="What to call the input `-`. For other than XLIFF and TMX, its extension gives the format.",
)
