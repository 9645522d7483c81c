"""False alarms on shipped catalogues, and generated faults found, beside pofilter and msgfmt.

python -m bench.accuracy_catalogues held-out
"""

import re
import subprocess
import tempfile
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from random import Random

import click
from translate.filters.checks import CheckerConfig, KdeChecker, StandardChecker
from translate.storage.pypo import pofile

from bench.catalogue_faults import FAULTS, with_fault
from bench.catalogues import Split, sample, shipped
from bench.publishing import publish, table
from mtqa_plugin.checks.registry import built_in
from mtqa_plugin.checks.running import Checks
from mtqa_plugin.segment import Segment

TOOLS = ("mtqa", "mtqa, flags removed", "pofilter", "msgfmt")
OF_SYNTAX = ("placeholder", "tags", "markup")
POFILTER_CHECKS = ["printf", "pythonbraceformat", "variables", "xmltags", "nplurals", "newlines", "escapes"]
FAULTS_A_CATALOGUE = 3  # Of each kind.
CHECKS = Checks(["spelling"])  # It is slow, and never more than minor.
SYNTAX_CHECKS = Checks(built_in().keys() - OF_SYNTAX)
METHOD = """
The catalogues are those of `bench/catalogues.py`. Besides "all checks", each column counts the checks of
syntax alone: mtqa's `placeholder`, `tags` and `markup`; `msgfmt -c`; and pofilter's `printf`,
`pythonbraceformat`, `variables`, `xmltags`, `nplurals`, `newlines` and `escapes`, with its KDE settings on
KDE's files. "Flags removed" is the same text without `c-format` and the like, as XLIFF would hold it.

The checks were tuned on the development programs. The held-out strings are not wholly unseen: an earlier
reading of their findings prompted two fixes (translated names such as FILE1 are spared, and an added address
is minor).

Nobody has cleaned the catalogues, so many findings are real faults. A model read a random sample:

- Of 70 strings with a finding other than a copy it labelled 33 false, which makes 0.07% of all strings. In
  15 of them xgettext had flagged a string such as "100% initially" that the program itself exempts.
- Of 50 copies it labelled 13 as likely meant, mostly technical names such as "Current Pending Sector
  Count". That makes another 0.08%.

The aim of false major or critical findings on at most 0.1% of strings is thus met besides copies, and missed
with them, at about 0.15%.
"""


def alarms(path: Path, entries: Sequence[str]) -> tuple[dict[str, set[int]], dict[str, set[int]]]:
    """The entries that each tool's checks of syntax object to, and mtqa's by kind of finding."""
    lines = list(accumulate((entry.count("\n") + 2 for entry in entries), initial=1))
    segments = [(bisect_right(lines, segment.line or 0) - 1, segment) for segment in shipped(path)]
    by_kind: dict[str, set[int]] = defaultdict(set)
    unflagged = set()
    for number, segment in segments:
        for kind in grave_kinds(CHECKS, segment):
            by_kind[kind].add(number)
        if grave_kinds(SYNTAX_CHECKS, replace(segment, flags=segment.flags[:1])):
            unflagged.add(number)
    errors = subprocess.run(["msgfmt", "-c", "-o/dev/null", path], capture_output=True, check=False).stderr
    refused = {bisect_right(lines, int(line)) - 1 for line in re.findall(rb"\.po:(\d+): (?!warning)", errors)}
    ours = set().union(*(by_kind[kind] for kind in OF_SYNTAX))
    return dict(zip(TOOLS, (ours, unflagged, set(pofilter(path)), refused - {0}), strict=True)), by_kind


def grave_kinds(checks: Checks, segment: Segment) -> set[str]:
    return {finding.kind for finding in checks.find(segment) if finding.severity != "minor"}


def pofilter(path: Path) -> Iterator[int]:
    data = path.read_bytes()
    kind = KdeChecker if b"kde-format" in data else StandardChecker
    checker = kind(checkerconfig=CheckerConfig(targetlanguage=path.parent.name), limitfilters=POFILTER_CHECKS)
    return (number for number, unit in enumerate(pofile(data).units) if number and checker.run_filters(unit))


def planted(entries: Sequence[str], spared: set[int], random: Random) -> Iterator[tuple[str, str]]:
    sound = [entry for number, entry in enumerate(entries) if number and number not in spared]
    for kind in FAULTS:
        faulty = (with_fault(kind, entry, random) for entry in random.sample(sound, len(sound)))
        yield from (
            (kind, entry) for entry, _ in zip(filter(None, faulty), range(FAULTS_A_CATALOGUE), strict=False)
        )


@click.command()
@click.argument("split", type=click.Choice(["development", "held-out"]))
@click.option("--one-in", default=4, help="The share of catalogues to read.")
def main(split: Split, one_in: int) -> None:
    false: dict[str, Counter[str]] = defaultdict(Counter)
    found: dict[str, Counter[str]] = defaultdict(Counter)
    kinds: Counter[str] = Counter()
    random = Random(0)
    paths = list(sample(split, one_in))
    for path in paths:
        entries = path.read_text("utf-8").rstrip("\n").split("\n\n")
        by_tool, by_kind = alarms(path, entries)
        counts = {tool: len(numbers) for tool, numbers in by_tool.items()}
        counts |= {"strings": len(entries) - 1, "all": len(set().union(*by_kind.values()))}
        counts["besides copies"] = len(
            set().union(*(by_kind[kind] for kind in by_kind.keys() - {"untranslated"}))
        )
        for row in (path.parent.name, "all"):
            false[row].update(counts)
        kinds.update({kind: len(numbers) for kind, numbers in by_kind.items()})
        faults = list(planted(entries, by_tool["msgfmt"], random))
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, path.parent.name, "faults.po")
            copy.parent.mkdir()
            # A context of its own lets one entry stand there with several faults.
            entries[1:] = (
                re.sub(r'(?m)^(?:msgctxt (?:".*"\n)+)?msgid ', f'msgctxt "{number}"\nmsgid ', entry)
                for number, (_, entry) in enumerate(faults)
            )
            copy.write_text("\n\n".join(entries) + "\n", "utf-8")
            by_tool = alarms(copy, entries)[0]
        for number, (kind, _) in enumerate(faults, 1):
            tools = [tool for tool in TOOLS if number in by_tool[tool]]
            for row in (kind, "all", "those that msgfmt refuses" if "msgfmt" in tools else "the others"):
                found[row].update(["faults", *tools])

    report(split, one_in, len(paths), false, kinds, found)


def report(
    split: Split,
    one_in: int,
    files: int,
    false: dict[str, Counter[str]],
    kinds: Counter[str],
    found: dict[str, Counter[str]],
) -> None:
    columns = ("all", "besides copies", *TOOLS)
    alarmed = (
        [name, f"{row['strings']:,}", *(f"{row[column] / row['strings']:.2%}" for column in columns)]
        for name, row in sorted(false.items(), key=lambda item: (item[0] != "all", item[0]))
    )
    caught = (
        [name, f"{row['faults']:,}", *(f"{row[tool] / row['faults']:.1%}" for tool in TOOLS)]
        for name in ("all", "those that msgfmt refuses", "the others", *FAULTS)
        if (row := found[name])
    )
    heads = ["Language", "Strings", "mtqa, all checks", "the same besides copies", *TOOLS]
    publish(
        "catalogues",
        "Software strings",
        f"bench.accuracy_catalogues {split} --one-in {one_in}",
        METHOD.strip(),
        table(heads, alarmed, f"Strings with a major or critical finding, in {files} catalogues"),
        "By kind: " + ", ".join(f"{count} `{kind}`" for kind, count in kinds.most_common() if count) + ".",
        table(["Fault", "Cases", *TOOLS], caught, "Generated faults found"),
    )


if __name__ == "__main__":
    main()
