"""The largest inputs, up to a million units. They take long, so they run only when named."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.harness import Comparison, Usage, empty_cache, run_command
from bench.speed_check import NEWS_TERMS, Pair, distinct, news_pairs, write_tmx
from bench.speed_memory import against_memory
from bench.speed_splitting import scalings


def run(quick: bool) -> list[Comparison]:
    units = 100_000 if quick else 1_000_000
    with TemporaryDirectory() as folder:
        checks = list(huge_memory(Path(folder), news_pairs(), units))
    return [*checks, *against_memory(units), *scalings(units // 50, units // 1000, units // 200)]


def huge_memory(folder: Path, news: Sequence[Pair], units: int) -> Iterator[Comparison]:
    """With no model, a termbase, an empty cache and three reports."""

    def check(count: int) -> Usage:
        job = write_tmx(folder / "memory.tmx", distinct(news, count))
        reports = [f"--report={folder}/report.{suffix}" for suffix in ("json", "csv", "html")]
        arguments = ["check", job, "-t", NEWS_TERMS, "--model", "none", "-o", folder / "out.tmx", *reports]
        return run_command("mtqa", [*arguments, "--force"], MTQA_CACHE=empty_cache(folder / f"cache-{count}"))

    few = 10_000
    small, large = check(few), check(units)
    job, peer = f"check a TMX of {units:,} units", f"{few:,} units"
    yield Comparison(f"{job}, peak memory", large.megabytes, small.megabytes, peer, "about equal", "MB")
    per_unit = 1000 * large.seconds / units, 1000 * small.seconds / few
    yield Comparison(f"{job}, time a unit", *per_unit, peer, "about equal", "ms")
