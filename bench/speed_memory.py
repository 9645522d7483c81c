"""What a large translation memory adds to a check."""

import tempfile
from itertools import islice
from pathlib import Path

from bench.harness import Comparison, empty_cache, run_command
from bench.speed_check import distinct, news_pairs, write_tmx, write_xliff

SEGMENTS = 2000


def run(quick: bool) -> list[Comparison]:
    return against_memory(20_000 if quick else 100_000)


def against_memory(units: int) -> list[Comparison]:
    """Half of the job's segments have an exact match. `--model none` makes the added time stand out."""
    news, other = news_pairs(), news_pairs("flores")
    with tempfile.TemporaryDirectory() as folder:
        memory = write_tmx(Path(folder, "memory.tmx"), distinct(news, units))
        matched = islice(distinct(news, units), 0, None, 2 * units // SEGMENTS)
        job = write_xliff(Path(folder, "job.xlf"), [*matched, *distinct(other, SEGMENTS // 2)])
        arguments = ["check", job, "--model", "none", "--no-write", "--workers", 1]
        cache = empty_cache(Path(folder, "cache"))
        _, without, first, later = (
            run_command("mtqa", [*arguments, *more], MTQA_CACHE=cache)
            for more in ([], [], ["--memory", memory], ["--memory", memory])
        )
    title, peer = f"check {SEGMENTS:,} segments against a memory of {units:,} units", "no memory"
    return [
        row
        for turn, usage in (("first time", first), ("later", later))
        for row in (
            Comparison(f"{title}, {turn}", usage.seconds, without.seconds, peer),
            Comparison(f"{title}, {turn}, peak memory", usage.megabytes, without.megabytes, peer, unit="MB"),
        )
    ]
