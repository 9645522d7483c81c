"""Human translations with termbases, and faults injected into them, for measuring the term check."""

import csv
import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bench.harness import SHARED, read_rows
from bench.term_peers import Pairs, termbase_of
from mtqa_plugin.formats import open_document
from mtqa_plugin.segment import Segment
from mtqa_plugin.terms import Termbase, load_termbase

TERMS = SHARED / "data" / "terms"
FAULTS = ("another term", "left out", "left in English")


class Job(NamedTuple):
    segments: list[Segment]
    pairs: Pairs
    termbase: Termbase


class Fault(NamedTuple):
    kind: str
    segment: Segment
    pairs: Pairs  # The term at fault, with its synonyms.
    start: int  # Of that term in the source.
    end: int
    put: tuple[int, int]  # Where the target has what was put in.


def lines(path: Path) -> list[str]:
    return path.read_text("utf-8").rstrip("\n").split("\n")


def job_of(segments: list[Segment], pairs: Pairs) -> Job:
    return Job(segments, pairs, termbase_of(pairs, "en", segments[0].target_language))


def mozilla() -> list[Job]:
    folder = TERMS / "mozilla-en-sk"
    termbase = load_termbase(folder / "sk.tbx")
    pairs = [(e.terms[0].text, text) for e in termbase.entries for text in e.terms[1].text.split(", ")]
    documents = (open_document(folder / name) for name in ("firefox-ios.xliff", "mozillavpn.xliff"))
    return [Job([s for document in documents for s in document.segments() if not s.skip], pairs, termbase)]


def tilde(language: str) -> list[Job]:
    header, *rows = (line.split("\t") for line in lines(TERMS / "tilde-ats" / "ats.tsv"))
    segments = [Segment(row[header.index("en")], row[header.index(language)], "en", language) for row in rows]
    stem = TERMS / "tilde-ats" / f"ats.terminology-en-{language}.idf.filtered-strict"
    return [
        job_of(segments, list(zip(lines(Path(f"{stem}.en")), lines(Path(f"{stem}.{language}")), strict=True)))
    ]


def wmt23(other_form: bool) -> list[Job]:
    """Each line has its own terms, quoted from it. `other_form` takes the Czech from another line instead."""
    sources, targets, listed = (
        lines(TERMS / "wmt23-en-cs" / f"encs.{end}") for end in ("en", "cs", "term.proper")
    )
    terms = [[(term["en"], term["cs"]) for term in json.loads(line)] for line in listed]
    forms = defaultdict(list)
    for english, czech in (pair for pairs in terms for pair in pairs):
        forms[english.lower()].append(czech)
    jobs = []
    for source, target, pairs in zip(sources, targets, terms, strict=True):
        pairs = [(english, czech) for english, czech in pairs if english in source and czech in target]
        if other_form:
            others = (
                (en, next((f for f in forms[en.lower()] if _differ_in_endings(f, cs)), ""))
                for en, cs in pairs
            )
            pairs = [pair for pair in others if pair[1]]
        if pairs:
            jobs.append(job_of([Segment(source, target, "en", "cs")], pairs))
    return jobs


def _differ_in_endings(first: str, second: str) -> bool:
    ours, theirs = first.lower().split(), second.lower().split()
    return (
        ours != theirs
        and len(ours) == len(theirs)
        and all(
            a[: (size := max(4, len(a) - 3, len(b) - 3))] == b[:size]
            for a, b in zip(ours, theirs, strict=True)
        )
    )


def parallel(language: str) -> list[Job]:
    """The FLORES sentences that hold a word of news_terms.tsv, a small model-written glossary."""
    with Path(__file__).with_name("news_terms.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    pairs = [(row["en"], text) for row in rows for text in row[language].split("|")]
    wanted = re.compile("|".join(rf"\b{row['en']}s?\b" for row in rows), re.IGNORECASE)
    found = (row for row in read_rows(f"parallel/flores.en-{language}") if wanted.search(row["source"]))
    return [job_of([Segment(row["source"], row["target"], "en", language) for row in found], pairs)]


def inject(job: Job, others: list[str], chance: random.Random) -> Iterator[Fault]:
    """Spoil the longest term that plainly occurs once on each side. The places are found without mtqa."""
    for segment in job.segments:
        present = [(term, found) for term, _ in job.pairs if (found := _in_source(term, segment.source))]
        for term, in_source in sorted(present, key=lambda pair: -len(pair[0]))[:1]:
            pairs = [pair for pair in job.pairs if pair[0].lower() == term.lower()]
            places = {m.span() for _, text in pairs for m in _stems(text).finditer(segment.target)}
            if len(in_source) == 1 and len(places) == 1:
                (start, end), kind = places.pop(), chance.choice(FAULTS)
                stranger = chance.choice(
                    [text for text in others[:200] if not _stems(pairs[0][1]).search(text)]
                )
                instead = dict(zip(FAULTS, (stranger, "", in_source[0][0]), strict=True))[kind]
                target = segment.target[:start] + instead + segment.target[end:]
                if target.strip() and not any(_stems(text).search(target) for _, text in pairs):
                    yield Fault(
                        kind,
                        replace(segment, target=target),
                        pairs,
                        *in_source[0].span(),
                        (start, start + len(instead)),
                    )


def _in_source(term: str, source: str) -> list[re.Match[str]]:
    if term.lower() not in source.lower():
        return []
    return list(re.finditer(rf"(?<![\w-]){re.escape(term)}(?:e?s)?(?![\w-])", source, re.IGNORECASE))


def _stems(term: str) -> re.Pattern[str]:
    """The term's words in order, each with any ending."""
    if max(term) > "\u2e80":
        return re.compile(re.escape(term))
    stems = (re.escape(word[: max(4, len(word) - 2)]) + r"\w{0,5}" for word in term.split())
    return re.compile(r"(?<!\w)" + r"\s".join(stems) + r"(?!\w)", re.IGNORECASE)
