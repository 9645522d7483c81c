"""Labels and sentences that a language model wrote for mtqa, in `data/labels` and `data/written`.

An answer follows the guide of the reference data: `OK`, `X` for a translation to be done afresh, or errors
such as `P2 bola => bol | L1 urobiť => spraviť`. The labelled texts are not ours, so `data/labels` keeps
only a hash of each and the offsets of its errors. `python -m recipes.labelling PAIR ANSWERS` adds such a file
from lines of a row number and an answer.
"""

import hashlib
import re
import sys
from collections.abc import Iterator
from itertools import takewhile
from operator import eq
from pathlib import Path
from typing import Any, NamedTuple

from bench.harness import read_rows
from recipes.data import Row

LABELS, WRITTEN = (Path(__file__).parent / "data" / name for name in ("labels", "written"))
LETTERS = {
    "P": "predication",
    "M": "modality",
    "C": "correlativeness",
    "S": "compound",
    "L": "lexical",
    "O": "orthography",
    "X": "retranslate",
}


class Change(NamedTuple):
    code: str  # A category's letter, and 1 for minor or 2 for major.
    start: int
    end: int
    replacement: str


def changes(text: str, answer: str) -> Iterator[Change]:
    """Raises ValueError for an error that is malformed, or whose words are not in `text` exactly once."""
    for error in answer.split(" | "):
        parts = re.fullmatch(r"([PMCSLO][12]) (.+?) => ?(.*)", error.strip())
        quoted = re.escape(parts[2]) if parts else "(?!)"
        places = list(re.finditer(rf"(?<!\w){quoted}(?!\w)", text)) or list(re.finditer(quoted, text))
        if not parts or len(places) != 1:
            raise ValueError(f'"{error}" does not fit "{text}"')
        yield Change(parts[1], *places[0].span(), parts[3])


def differing(words: str, other: str) -> tuple[int, int]:
    """The span of `words` without the whole words that it shares with `other` at either end.

    Where nothing is left, a word is missing, and its neighbours stand for it.
    """
    own, others = words.split(" "), other.split(" ")
    before = sum(takewhile(bool, map(eq, own, others)))
    after = sum(takewhile(bool, map(eq, own[before:][::-1], others[before:][::-1])))
    if before + after == len(own):
        before, after = max(before - 1, 0), max(after - 1, 0)
    start = sum(len(word) + 1 for word in own[:before])
    return start, start + len(" ".join(own[before : len(own) - after]))


def error_of(code: str, start: int | None = None, end: int | None = None) -> dict[str, Any]:
    severity = "major" if code[1] == "2" else "minor"
    return {"category": LETTERS[code[0]], "severity": severity, "start": start, "end": end, "rater": "model"}


def key_of(row: Row) -> str:
    return hashlib.sha256(f"{row['source']}\n{row['target']}".encode()).hexdigest()[:12]


def labelled(row: Row, errors: list[dict[str, Any]], name: str) -> Row:
    return row | {"set": name, "errors": errors, "raters": ["model"], "human": False, "reference": None}


def newly_labelled_rows(pair: str) -> Iterator[Row]:
    rows = {key_of(row): row for row in read_rows(f"unlabelled/mt.{pair}")}
    for line in (LABELS / f"{pair}.tsv").read_text("utf-8").splitlines():
        key, *marks = line.split("\t")
        errors = [error_of(code, *map(int, span)) for code, *span in map(str.split, marks)]
        yield labelled(rows[key], errors, "mt-wmt")


def written_rows() -> Iterator[list[Row]]:
    """Each sound translation, then its faulty versions. A folder is a language, and a file a document."""
    for path in sorted(WRITTEN.glob("*/*.tsv")):
        for line in path.read_text("utf-8").splitlines():
            source, sound, answer = line.split("\t")
            row = {"source": source, "target": sound, "lp": f"en-{path.parent.name}", "doc": path.stem}
            versions = [labelled(row, [], "written")]
            for code, start, end, faulty in changes(sound, answer):
                first, last = differing(faulty, sound[start:end])
                target = sound[:start] + faulty + sound[end:]
                errors = [error_of(code, start + first, start + last)]
                versions.append(labelled(row | {"target": target}, errors, "written"))
            yield versions


def store_answers(pair: str, answers: Path) -> None:
    rows, marks = read_rows(f"unlabelled/mt.{pair}"), {}
    for line in answers.read_text("utf-8").splitlines():
        number, answer = line.split(" ", 1)
        target = rows[int(number)]["target"]
        found = marks[int(number)] = ["X2"] if answer == "X" else []
        for code, start, end, mended in changes(target, answer) if answer not in ("OK", "X") else ():
            first, last = differing(target[start:end], mended)
            found.append(f"{code} {start + first} {start + last}")
    lines = ("\t".join([key_of(rows[number]), *marks[number]]) + "\n" for number in sorted(marks))
    (LABELS / f"{pair}.tsv").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    store_answers(sys.argv[1], Path(sys.argv[2]))
