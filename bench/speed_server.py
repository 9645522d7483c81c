"""`mtqa serve`: the wait for one segment, eight clients beside `check`, and memory over many requests."""

import re
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import urlencode

from bench.harness import Comparison, best_time, read_rows
from bench.speed_check import NEWS_TERMS, Pair, write_xliff
from mtqa_plugin import check_file

CLIENTS = 8
WARMING = 16


class Server(NamedTuple):
    port: int
    process: int

    def ask(self, pairs: Iterable[Pair]) -> list[float]:
        """The seconds for each of one client's calls. As OmegaT does, it keeps its connection."""
        waits = []
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            for source, text in pairs:
                body = urlencode({"srctext": source, "text": text, "motherTongue": "en", "language": "sk"})
                start = time.perf_counter()
                connection.request("POST", "/v2/check", body.encode())
                reply = connection.getresponse()
                content = reply.read()
                waits.append(time.perf_counter() - start)
                if reply.status != 200:
                    raise RuntimeError(content.decode())
        return waits

    def ask_together(self, pairs: Sequence[Pair]) -> None:
        with ThreadPoolExecutor(CLIENTS) as clients:
            list(clients.map(self.ask, (pairs[client::CLIENTS] for client in range(CLIENTS))))

    def megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process)])) / 1024


@contextmanager
def serving(model: str) -> Iterator[Server]:
    options = ["--port", "0", "--model", model, "-t", str(NEWS_TERMS), "--no-cache", "--no-settings"]
    command = [sys.executable, "-m", "mtqa_plugin", "serve", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(int(re.findall(r":(\d+)/", process.stdout.readline())[0]), process.pid)
        finally:
            process.terminate()


def run(quick: bool) -> list[Comparison]:
    news = list({row["source"]: row["target"] for row in read_rows("parallel/ntrex.en-sk")}.items())
    return [*speed(news, 200 if quick else 1000), memory(news, 10_000 if quick else 100_000)]


def speed(news: Sequence[Pair], count: int, model: str = "default") -> Iterator[Comparison]:
    """No segment is asked for twice, and both sides have loaded their model before the clock starts."""
    warming, job, rest = news[:WARMING], news[WARMING : WARMING + count], news[WARMING + count :]
    of_twenty_words = [pair for pair in rest if 19 <= len(pair[0].split()) <= 21][: count // 10]
    with serving(model) as server:
        server.ask_together(warming)
        wait = median(server.ask(of_twenty_words))
        together = best_time(lambda: server.ask_together(job), 1)
    with TemporaryDirectory() as folder:
        options = {"model": model, "termbase": NEWS_TERMS, "cache": False}
        check_file(write_xliff(Path(folder, "warming.xlf"), warming), **options)
        path = write_xliff(Path(folder, "job.xlf"), job)
        checking = best_time(lambda: check_file(path, **options), 1)
    yield Comparison("serve, a new 20-word segment, median", 1000 * wait, target="150 ms", unit="ms")
    yield Comparison(f"serve, {count:,} segments from {CLIENTS} clients", together, checking, "check", "0.8")


def memory(news: Sequence[Pair], count: int) -> Comparison:
    """Each text is new, but not its words: those fill the word caches, which have limits of their own."""
    rounds = (f"{number}. " for number in range(count))
    pairs = list(islice(((mark + source, mark + text) for mark in rounds for source, text in news), count))
    with serving("none") as server:
        server.ask_together(pairs[: count // 5])
        early = server.megabytes()
        server.ask_together(pairs[count // 5 :])
        late = server.megabytes()
    title = f"serve --model none, memory after {count:,} requests"
    return Comparison(title, late, early, f"after {count // 5:,}", "flat", "MB")
