"""`filter` and `compare` at one size and at ten times that."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.harness import Comparison, read_rows, run_command
from mtqa_plugin.formats.writers import write_segments
from mtqa_plugin.segment import Segment

ALONE = ["--workers", 1, "--no-cache", "--force"]


def run(quick: bool) -> list[Comparison]:
    return scalings(500, 10, 200) if quick else scalings(2_000, 50, 1_000)


def scalings(units: int, encoded: int, edited: int) -> list[Comparison]:
    """The smaller sizes: of a filter without the encoder, of one with it, and of a comparison."""
    rows = read_rows("parallel/ntrex.en-sk")
    with TemporaryDirectory() as name:
        folder = Path(name)

        def segments(count: int) -> list[Segment]:
            numbered = enumerate(islice(cycle(rows), count))
            return [
                Segment(f"{row['source']} {n}", f"{row['target']} {n}", "en", "sk", str(n))
                for n, row in numbered
            ]

        def filtering(suffix: str, *options: str) -> Callable[[int], Sequence[object]]:
            def arguments(count: int) -> Sequence[object]:
                given, kept, rejected = (folder / f"{part}{count}.{suffix}" for part in ("in", "kept", "bad"))
                write_segments(given, segments(count))
                return ["filter", given, "-o", kept, "--rejected", rejected, *options]

            return arguments

        def comparing(count: int) -> Sequence[object]:
            raw, paths = segments(count), [folder / f"{part}{count}.xlf" for part in ("raw", "edited")]
            write_segments(paths[0], raw)
            write_segments(
                paths[1], [replace(each, target=each.target.replace("ie ", "ia ")) for each in raw]
            )
            reports = ["--report", folder / "changes.html", "--report", folder / "changes.xlsx"]
            return ["compare", *paths, *reports, "--no-check"]

        return [
            *scaling("Filter {:,} units of TMX, no encoder", filtering("tmx", "--model", "none"), units),
            *scaling("Filter {:,} units of TSV, no encoder", filtering("tsv", "--model", "none"), units),
            *scaling("Filter {:,} units of TMX", filtering("tmx"), encoded),
            *scaling("Compare {:,} segments, to a page and a workbook", comparing, edited),
        ]


def scaling(job: str, arguments: Callable[[int], Sequence[object]], count: int) -> Iterator[Comparison]:
    usual, large = (run_command("mtqa", [*arguments(size), *ALONE]) for size in (count, 10 * count))
    name, tenth = job.format(10 * count), "a tenth of it"
    yield Comparison(name, large.seconds, usual.seconds, tenth, "0.1 or more")
    yield Comparison(f"{name}: peak memory", large.megabytes, usual.megabytes, tenth, "near 1", "MB")
