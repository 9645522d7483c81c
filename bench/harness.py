"""What the speed benchmarks share: real text, timing and the shape of a result."""

import gzip
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mtqa_plugin.files import cache_folder

SHARED = Path(__file__).resolve().parents[2] / "shared"


class Comparison(NamedTuple):
    """One row of the results: `ours` and `peer` are in `unit`, and lower is better."""

    job: str
    ours: float
    peer: float | None = None
    peer_name: str = ""
    target: str = ""
    unit: str = "s"


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def read_rows(name: str) -> list[dict[str, Any]]:
    """The rows of a reference file such as "parallel/ntrex.en-sk"."""
    with gzip.open(SHARED / "data" / f"{name}.jsonl.gz", "rt", encoding="utf-8", newline="\n") as lines:
        return [json.loads(line) for line in lines]


def treebank(part: str) -> Iterator[tuple[str, list[list[str]]]]:
    """Each sentence of the Slovak treebank's "dev" or "test", with its forms, lemmas, tags and features."""
    with gzip.open(SHARED / f"data/terms/ud-slovak-snk/{part}.tsv.gz", "rt", encoding="utf-8") as file:
        for block in file.read().split("# text = ")[1:]:
            text, *lines = block.split("\n")
            yield text.rstrip(), [line.split("\t") for line in lines if line.strip()]


def empty_cache(folder: Path) -> str:
    """A value for MTQA_CACHE with no results in it, but with the dictionaries and encoders already built."""
    folder.mkdir()
    for built in cache_folder().glob("*/"):
        if built.name not in ("memories", "written"):
            (folder / built.name).symlink_to(built)
    return str(folder)


def best_time(job: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


# A child's peak memory starts from its parent's size, so a small launcher stands between.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def run_command(program: str, arguments: Sequence[object], **environment: str) -> Usage:
    """Run a program of this Python environment, and give its time and the peak of its largest process."""
    command = [
        sys.executable,
        "-c",
        LAUNCHER,
        str(Path(sys.executable).with_name(program)),
        *map(str, arguments),
    ]
    return Usage(*map(float, subprocess.check_output(command, env=os.environ | environment).split()))


def best_command_time(program: str, arguments: Sequence[object], repeats: int = 3) -> float:
    return min(run_command(program, arguments).seconds for _ in range(repeats))
