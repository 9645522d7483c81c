"""Alarms of the rules on human translations, and their recall on injected faults, beside pofilter.

python -m bench.accuracy_rules [N]

With N it reads every Nth segment, and injects an Nth of the faults.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from random import Random

from translate.filters.checks import CheckerConfig, StandardChecker
from translate.storage.po import pounit

from bench.harness import SHARED, read_rows
from bench.publishing import publish, table
from bench.rule_faults import INJECTORS, with_placeholders, with_tags
from mtqa_plugin.checks.running import Checks
from mtqa_plugin.measures import cues
from mtqa_plugin.measures.family import Batch
from mtqa_plugin.segment import Finding, Segment, Tag

LANGUAGES = ("sk", "cs", "pl", "hr", "ru", "de", "es", "fr", "ko", "ja", "zh")
FAULTS_OF_A_KIND = 200
# pofilter's checks of the same things. It has none for the language or for consistency.
LIKE_FILTERS = {
    "tags": {"xmltags"},
    "placeholder": {"printf", "pythonbraceformat", "variables"},
    "number": {"numbers"},
    "untranslated": {"unchanged"},
    "empty": {"untranslated", "blank"},
    "length": {"short", "long"},
}
CUE_ENDINGS = ("_lost", "_added", "_swapped", "_mismatch", "_clash", "_unpaired", "_missing")
RULES = Checks()
METHOD = """\
- The checks were tuned on NTREX, on Mozilla's strings and on the kinds of fault seen in the other sets, so no
  set is strictly unseen. Nobody has cleaned these translations, so some findings are real errors. The wmt23
  abstracts include swapped sides, other languages and shortened sentences.
- pofilter's "like checks" are those of tags, placeholders, numbers, copies, empty targets and length. It has
  none of language or consistency.
- A program injects up to {faults} faults of each kind into each set. Only that kind's check can find one.
  `number` faults change digits, and `length` faults cut a target to a quarter or triple it.
- The cues are predictors of the models, not findings. None was tuned on FLORES. `negation_gap`, `modal_gap`,
  `future_added`, `link_surplus` and `link_shortfall` ignore hints, fire more often and are not shown."""


@cache
def parallel(name: str, language: str) -> list[Segment]:
    rows = read_rows(f"parallel/{name}.en-{language}")
    return [Segment(row["source"], row["target"], "en", language) for row in rows]


def other_texts() -> Iterator[tuple[str, list[Segment]]]:
    terms = SHARED / "data" / "terms"
    yield "mozilla sk", parallel("mozilla", "sk")
    header, *rows = (
        line.split("\t") for line in (terms / "tilde-ats/ats.tsv").read_text("utf-8").splitlines()
    )
    for code in ("de", "et", "lt", "lv"):
        pairs = ((row[header.index("en")], row[header.index(code)]) for row in rows)
        yield f"tilde-ats {code}", [Segment(*pair, "en", code) for pair in pairs]
    sides = [(terms / f"wmt23-en-cs/encs.{code}").read_text("utf-8").split("\n") for code in ("en", "cs")]
    yield "wmt23 cs", [Segment(*pair, "en", "cs") for pair in zip(*sides, strict=True) if pair[0]]


def findings(segments: Sequence[Segment]) -> list[list[Finding]]:
    found = [RULES.find(segment) for segment in segments]
    with RULES.compare() as consistency:
        for index, segment in enumerate(segments):
            consistency.add(index, segment)
        for index, finding in consistency.findings():
            found[index].append(finding)
    return found


@cache
def _checker(language: str) -> StandardChecker:
    return StandardChecker(CheckerConfig(targetlanguage=language))


def _as_xml(text: str, tags: Sequence[Tag]) -> str:
    shapes = {"open": '<g id="{}">', "close": "</g>", "empty": '<x id="{}"/>'}
    for tag in reversed(tags):
        text = text[: tag.position] + shapes[tag.kind].format(tag.key) + text[tag.position :]
    return text


def pofilter(segment: Segment) -> set[str]:
    unit = pounit(_as_xml(segment.source, segment.source_tags))
    unit.target = _as_xml(segment.target, segment.target_tags)
    return set(_checker(segment.target_language).run_filters(unit))


def alarms(name: str, segments: Sequence[Segment]) -> list[object]:
    found, failed = findings(segments), list(map(pofilter, segments))
    like = set().union(*LIKE_FILTERS.values())
    counts = sum(map(bool, found)), sum(bool(names & like) for names in failed), sum(map(bool, failed))
    kinds = Counter(kind for each in found for kind in {finding.kind for finding in each})
    commonest = ", ".join(f"{kind} {count}" for kind, count in kinds.most_common(4))
    return [name, len(segments), *(f"{count / len(segments):.1%}" for count in counts), commonest]


def faults(name: str, language: str, kind: str, count: int) -> Iterator[list[Segment]]:
    """Faults in segments that have no finding to begin with, so that each hit is the fault's."""
    random = Random(f"{name} {language} {kind}")
    segments = parallel(name, language)
    codes = [code for code in LANGUAGES if code != language] if name != "mozilla" else []
    made = 0
    for index in random.sample(range(len(segments)), len(segments)):
        others = {code: parallel(name, code)[index].target for code in codes}
        document = INJECTORS[kind](segments[index], others, random)
        if document and not RULES.find(segments[index]):
            yield document
            if (made := made + 1) == count:
                return


def recall(count: int) -> str:
    rows, peer = [], defaultdict(list)
    for name, language in [*(("flores", language) for language in LANGUAGES), ("mozilla", "sk")]:
        cells = []
        for kind in INJECTORS:
            documents = list(faults(name, language, kind, count))
            hits = [any(finding.kind == kind for finding in findings(each)[-1]) for each in documents]
            peer[kind] += [bool(pofilter(each[-1]) & LIKE_FILTERS.get(kind, set())) for each in documents]
            cells.append(f"{sum(hits) / len(hits):.1%}" if hits else "")
        rows.append([f"{name} {language}", *cells])
    rows.append(["pofilter, all sets", *(f"{sum(hits) / len(hits):.1%}" for hits in peer.values())])
    return table(["Faults in", *INJECTORS], rows, "Injected faults found")


def cue_rates() -> str:
    """How often each yes-or-no cue of the language facts fires on sound text."""
    names = list(cues.PREDICTORS)
    shown = [name for name in names if name.endswith(CUE_ENDINGS) and name != "future_added"]
    shares = {
        code: cues.FAMILY.measure(Batch(parallel("flores", code))).mean(axis=0) for code in LANGUAGES[:8]
    }
    rows = [[f"`{name}`", *(f"{each[names.index(name)]:.1%}" for each in shares.values())] for name in shown]
    return table(["Cue", *shares], rows, "Cues that fire on people's translations of FLORES")


def main(one_in: int = 1) -> None:
    texts = {f"{name} {code}": parallel(name, code) for code in LANGUAGES for name in ("ntrex", "flores")}
    texts |= other_texts()
    random = Random(0)
    moved = [
        add(segment, random) for segment in parallel("flores", "sk") for add in (with_tags, with_placeholders)
    ]
    texts["flores sk, with reordered tags and placeholders"] = [segment for segment in moved if segment]
    heads = ["Text", "Segments", "mtqa", "pofilter, like checks", "pofilter, all", "mtqa's commonest"]
    rows = (alarms(name, segments[::one_in]) for name, segments in texts.items())
    count = FAULTS_OF_A_KIND // one_in
    publish(
        "rules",
        "The checks beside pofilter",
        f"bench.accuracy_rules {one_in}",
        METHOD.format(faults=count),
        table(heads, rows, "People's translations with a finding"),
        recall(count),
        cue_rates(),
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
