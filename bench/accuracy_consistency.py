"""Consistency on shipped strings, and recall for the checks that need whole files.

python -m bench.accuracy_consistency [development]
"""

import re
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from bench import catalogues
from bench.harness import read_rows
from bench.publishing import publish, table
from bench.speed_check import write_tmx, write_xliff
from mtqa_plugin import check_files
from mtqa_plugin.checks.inconsistent import Translations
from mtqa_plugin.checks.registry import built_in
from mtqa_plugin.language.facts import facts
from mtqa_plugin.language.identity import common_words
from mtqa_plugin.segment import Finding, Segment
from mtqa_plugin.tables.sheets import write_rows

Pair = tuple[str, str]
Files = Mapping[str, Sequence[Segment]]
LANGUAGES = ("sk", "cs", "de", "fr", "ru", "ja")
FAULTS = 200
WORD = re.compile(r"[^\W\d]{4,}")


class Trial(NamedTuple):
    """The last file has a fault in each of its segments."""

    kind: str
    files: list[Path]
    options: dict[str, Any] = {}  # noqa: RUF012


def compared(files: Files) -> Iterator[tuple[Segment, Finding]]:
    segments: list[Segment] = []
    translations = Translations()
    for name, own in files.items():
        translations.begin(name)
        for segment in own:
            translations.add(len(segments), segment)
            segments.append(segment)
    yield from ((segments[index], finding) for index, finding in translations.findings())
    translations.close()


def shipped_runs(split: catalogues.Split) -> Iterator[tuple[str, list[Files]]]:
    products: defaultdict[str, defaultdict[str, list[Segment]]] = defaultdict(lambda: defaultdict(list))
    for row in read_rows("parallel/mozilla.en-sk"):
        segment = Segment(row["source"], row["target"], "en", "sk", row["seg"])
        products[row["doc"].partition("/")[0]][row["doc"]].append(segment)
    yield "Mozilla sk, a run a product", list(products.values())
    by_program: defaultdict[object, dict[str, Sequence[Segment]]] = defaultdict(dict)
    by_language: defaultdict[object, dict[str, Sequence[Segment]]] = defaultdict(dict)
    for path in catalogues.catalogues(split):
        if path.parent.name in LANGUAGES:
            by_program[path.parent][str(path)] = by_language[path.parent.name][str(path)] = (
                catalogues.shipped(path)
            )
    yield f"Debian {split}, a run a program", list(by_program.values())
    yield f"Debian {split}, unrelated programs in one run", list(by_language.values())


def alarm_row(name: str, runs: Sequence[Files]) -> list[object]:
    size = sum(len(own) for files in runs for own in files.values())
    counts = Counter((found.reason, found.severity) for files in runs for _, found in compared(files))
    kinds = ("inconsistent", "minor"), ("inconsistent-target", "major"), ("inconsistent-target", "minor")
    # What a check with no knowledge of words reports.
    sources = defaultdict(list)
    for number, files in enumerate(runs):
        for segment in (each for own in files.values() for each in own):
            sources[number, segment.target].append(segment.source)
    plain = sum(len(group) for group in sources.values() if len(set(group)) > 1)
    return [name, f"{size:,}", *(f"{count / size:.2%}" for count in (*map(counts.__getitem__, kinds), plain))]


def reworded(text: str, pairs: Sequence[Pair], side: int, random: Random) -> str:
    """With one word replaced by a word of another text, neither of them among the commonest of English."""
    common = common_words("en")
    own = [word for word in WORD.finditer(text) if word[0].lower() not in common]
    old = random.choice(own or list(WORD.finditer(text)))
    others = [word for pair in random.sample(pairs, 9) for word in WORD.findall(pair[side])]
    new = random.choice([word for word in others if word.lower() not in {old[0].lower(), *common}])
    return text[: old.start()] + new + text[old.end() :]


def turned(text: str, random: Random) -> str:
    """Negated, or with a word's opposite from the list for training, which the check does not use."""
    entries = [entry.split() for entry in facts("en")["planting"]["lexical"]]
    swaps = {a: b for entry in entries if len(entry) == 2 for a, b in (entry, entry[::-1])}
    swaps |= {verb: f"{verb} not" for verb in ("is", "are", "was", "will", "should")}
    places = [word for word in re.finditer(r"\w+", text) if word[0] in swaps]
    old = random.choice(places) if places else None
    return text[: old.start()] + swaps[old[0]] + text[old.end() :] if old else ""


def trials(pairs: Sequence[Pair], folder: Path, random: Random) -> Iterator[tuple[str, Trial]]:
    some = pairs[:FAULTS]
    sound = write_xliff(folder / "sound.xlf", pairs)

    def job(change: Callable[[str, str], Pair]) -> Path:
        return write_xliff(folder / "job.xlf", [new for pair in some if (new := change(*pair))[0]])

    def beside(change: Callable[[str, str], Pair]) -> Trial:
        changed = [new for pair in pairs if (new := change(*pair))[0]][:FAULTS]
        # Among sound segments, as a file of faults alone is taken for another version of the first.
        return Trial("inconsistent", [sound, write_xliff(folder / "job.xlf", [*pairs, *changed])], {})

    yield "another word in another file", beside(lambda s, t: (s, reworded(t, pairs, 1, random)))
    yield "one translation, opposite sources", beside(lambda s, t: (turned(s, random), t))
    yield "one translation, a source word replaced", beside(lambda s, t: (reworded(s, pairs, 0, random), t))
    yield "one translation, unrelated sources", beside(lambda s, t: (random.choice(pairs[FAULTS:])[0], t))
    memory = {"memory": write_tmx(folder / "memory.tmx", pairs)}
    yield (
        "another word than the memory's",
        Trial("memory", [job(lambda s, t: (s, reworded(t, pairs, 1, random)))], memory),
    )
    rows = [(source, target, len(target) - random.randint(1, 3)) for source, target in some]
    write_rows(folder / "job.csv", [("en", "sk", "max length"), *rows])
    yield "one to three characters over the limit", Trial("length-limit", [folder / "job.csv"])
    rules = [(WORD.findall(source)[0], WORD.findall(target)[-1], "banned") for source, target in some]
    write_rows(folder / "rules.csv", [("source", "target", "message"), *rules])
    yield (
        "a word that the checklist bans",
        Trial("checklist", [job(lambda s, t: (s, t))], {"checklist": folder / "rules.csv"}),
    )


def recall_table() -> str:
    """Each fault is written into a file and checked as a user would check it."""
    shares = defaultdict(list)
    for name in ("flores", "mozilla"):
        random, rows = Random(name), read_rows(f"parallel/{name}.en-sk")
        distinct = {row["source"]: row["target"] for row in rows if row["source"] != row["target"]}
        pairs = [pair for pair in distinct.items() if all(map(WORD.search, pair))]
        random.shuffle(pairs)
        with tempfile.TemporaryDirectory() as folder:
            for fault, (kind, files, options) in trials(pairs, Path(folder), random):
                others = built_in().keys() - {kind}
                run = check_files(
                    files, force=True, model="none", disabled_rules=others, workers=1, **options
                )
                faulty = run.files[-1].assessments[len(pairs) * (len(files) - 1) :]
                shares[fault, f"`{kind}`"].append(
                    f"{sum(bool(each.findings) for each in faulty) / len(faulty):.1%}"
                )
    rows = [(*fault, *found) for fault, found in shares.items()]
    return table(["Fault", "Check", "FLORES sk", "Mozilla sk"], rows, "Injected faults found in whole files")


if __name__ == "__main__":
    split: Any = sys.argv[1] if sys.argv[1:] else "held-out"
    heads = (
        "Text",
        "Segments",
        "Another translation",
        "Opposite sources",
        "Different sources",
        "Any shared target",
    )
    note = (
        f"Debian's catalogues are in {', '.join(LANGUAGES)}. Nobody has cleaned these strings, so many "
        "findings are real. The last column is what flagging every translation of two sources would report."
    )
    alarms = table(
        heads, [alarm_row(*each) for each in shipped_runs(split)], "Shipped strings with a finding"
    )
    publish(
        "consistency",
        "Consistency, memories, limits and checklists",
        "bench.accuracy_consistency",
        alarms,
        note,
        recall_table(),
    )
