"""`mtqa check` as a whole: start-up, a run after edits, and the checks against pofilter."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch
from xml.sax.saxutils import escape

from bench.harness import SHARED, Comparison, best_command_time, empty_cache, read_rows
from mtqa_plugin import check_file

Pair = tuple[str, str]

SAMPLES = Path(__file__).parents[1] / "sample_files"
NEWS_TERMS = Path(__file__).with_name("news_terms.tsv")
MOZILLA = SHARED / "data/terms/mozilla-en-sk"
ANEW = ("--no-cache", "--force")


def run(quick: bool) -> list[Comparison]:
    news = news_pairs()
    with TemporaryDirectory() as name:
        folder = Path(name)
        return [
            *start_up(folder),
            after_edits(folder, news[: 100 if quick else 400]),
            *against_pofilter(folder, news, 4000 if quick else 20_000),
        ]


def news_pairs(corpus: str = "ntrex") -> list[Pair]:
    return [(row["source"], row["target"]) for row in read_rows(f"parallel/{corpus}.en-sk")]


def start_up(folder: Path) -> Iterator[Comparison]:
    sample = ["check", SAMPLES / "job.xlf", "-t", SAMPLES / "terms.tbx", "-o", folder / "sample.xlf", *ANEW]
    yield Comparison("mtqa --help", best_command_time("mtqa", ["--help"], 5), target="0.2 s")
    yield Comparison("check, 40 segments", best_command_time("mtqa", sample), target="4 s")
    without = best_command_time("mtqa", [*sample, "--model", "none"], 5)
    yield Comparison("check --model none, 40 segments", without, target="0.3 s")


def after_edits(folder: Path, pairs: Sequence[Pair]) -> Comparison:
    """Through the library, after a small job has paid for start-up."""
    options = {"termbase": NEWS_TERMS, "output": folder / "edited.xlf"}
    edited = [(s, f"{t} Áno." if number % 20 == 0 else t) for number, (s, t) in enumerate(pairs)]
    seconds = []
    with patch.dict(os.environ, MTQA_CACHE=empty_cache(folder / "edits-cache")):
        check_file(SAMPLES / "job.xlf", **options)
        for version in (pairs, edited):
            job, start = write_xliff(folder / "job.xlf", version), time.perf_counter()
            check_file(job, **options)
            seconds.append(time.perf_counter() - start)
    job_name = f"check again after editing 5% of {len(pairs):,} segments"
    return Comparison(job_name, seconds[1], seconds[0], "the first run", "10 times")


def against_pofilter(folder: Path, news: Sequence[Pair], many: int) -> Iterator[Comparison]:
    jobs = {
        "40 segments": (SAMPLES / "job.xlf", SAMPLES / "terms.tbx"),
        "Firefox for iOS": (MOZILLA / "firefox-ios.xliff", MOZILLA / "sk.tbx"),
        f"{len(news):,} news segments": (write_xliff(folder / "news.xlf", news), NEWS_TERMS),
        f"{many:,} news segments": (write_xliff(folder / "many.xlf", distinct(news, many)), NEWS_TERMS),
    }
    for name, (job, terms) in jobs.items():
        copy = folder / "input.xlf"  # pofilter passes over the extension .xliff.
        copy.write_bytes(job.read_bytes())
        ours = ["check", copy, "-t", terms, "--model", "none", "-o", folder / "ours.xlf", *ANEW]
        theirs = ["--progress=none", "--language=sk", copy, folder / "theirs.xlf"]
        repeats = 1 if job.stat().st_size > 2_000_000 else 3
        times = best_command_time("mtqa", ours, repeats), best_command_time("pofilter", theirs, repeats)
        yield Comparison(f"check --model none with a termbase, {name}", *times, "pofilter", "2 times")


def distinct(pairs: Sequence[Pair], count: int) -> Iterator[Pair]:
    """Real text over and over, numbered so that no segment repeats."""
    for index, (source, target) in enumerate(islice(cycle(pairs), count)):
        turn = index // len(pairs)
        yield (f"{source} ({turn})", f"{target} ({turn})") if turn else (source, target)


def write_xliff(path: Path, pairs: Iterable[Pair]) -> Path:
    head = (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">'
        '<file original="news" datatype="plaintext" source-language="en" target-language="sk"><body>'
    )
    unit = '<trans-unit id="{}"><source>{}</source><target state="translated">{}</target></trans-unit>'
    return write_units(path, head, unit, pairs, "</body></file></xliff>")


def write_tmx(path: Path, pairs: Iterable[Pair]) -> Path:
    unit = '<tu tuid="{}"><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="sk"><seg>{}</seg></tuv></tu>'
    return write_units(path, '<tmx version="1.4"><header srclang="en"/><body>', unit, pairs, "</body></tmx>")


def write_units(path: Path, head: str, unit: str, pairs: Iterable[Pair], tail: str) -> Path:
    with path.open("w", encoding="utf-8") as file:
        print(head, file=file)
        for number, pair in enumerate(pairs, 1):
            print(unit.format(number, *map(escape, pair)), file=file)
        print(tail, file=file)
    return path
