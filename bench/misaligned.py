"""Sound pairs of texts, and the same sources with other sentences' translations."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from bench.harness import read_rows
from mtqa_plugin.segment import Segment

KINDS = ("sound", "neighbour", "like length")
RUN = 4  # Sentences in a row.
Pairs = dict[str, list[Segment]]


def sentences(corpus: str, language: str, count: int) -> Pairs:
    """From short runs of sentences, spread evenly over "ntrex" or "flores"."""
    rows = read_rows(f"parallel/{corpus}.en-{language}")
    starts = range(7, len(rows) - RUN, len(rows) * RUN // count)[: count // RUN]
    return _mixed([rows[start : start + RUN] for start in starts], language)


def interface_strings(for_tuning: bool, count: int) -> Pairs:
    """Mozilla's files are divided by name: one half to tune on, the other to report on."""
    files: dict[str, list[dict]] = {}
    for row in read_rows("parallel/mozilla.en-sk"):
        if (zlib.crc32(row["doc"].encode()) % 2 == 0) == for_tuning:
            files.setdefault(row["doc"], []).append(row)
    runs = [rows[start : start + RUN] for rows in files.values() for start in range(0, len(rows), RUN)]
    return _mixed(runs[:: max(1, sum(map(len, runs)) // count)], "sk")


def _mixed(runs: Sequence[Sequence[dict]], language: str) -> Pairs:
    in_runs = [[Segment(row["source"], row["target"], "en", language) for row in run] for run in runs]
    sound = [segment for run in in_runs for segment in run]
    by_length = sorted(sound, key=lambda each: (len(each.target), zlib.crc32(each.source.encode())))
    neighbours = [pair for run in in_runs for pair in _shifted(run)]
    return dict(zip(KINDS, (sound, neighbours, _shifted(by_length)), strict=True))


def _shifted(segments: Sequence[Segment]) -> list[Segment]:
    """Each source with the next one's translation, unless that says the same."""
    return [
        replace(one, target=other.target)
        for one, other in pairwise(segments)
        if one.source.lower() != other.source.lower() and one.target.lower() != other.target.lower()
    ]
