"""What the speed benchmarks share: real text, timing and the shape of a result."""

import gzip
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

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


def best_time(job: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def run_command(program: str, arguments: Sequence[object], **environment: str) -> Usage:
    """Run a program of this Python environment, and give its time and the peak of its largest process."""
    command = [str(Path(sys.executable).with_name(program)), *map(str, arguments)]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | environment)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Usage(time.perf_counter() - start, usage.ru_maxrss / 1024)
