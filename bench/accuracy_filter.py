"""How many misaligned and sound pairs `filter` rejects and `check` notes: python -m bench.accuracy_filter"""

from collections import Counter
from collections.abc import Sequence

from bench.misaligned import KINDS, Pairs, interface_strings, sentences
from bench.publishing import publish, table
from mtqa_plugin.checks.base import Context
from mtqa_plugin.checks.unrelated import Unrelated
from mtqa_plugin.engine.settings import Settings
from mtqa_plugin.jobs.sieve import Sieve
from mtqa_plugin.language.words import count_words
from mtqa_plugin.measures.measurer import Measurement, Measurer
from mtqa_plugin.segment import Segment

LANGUAGES = ("sk", "de", "pl", "ru", "ja", "zh")
SENTENCES, STRINGS = 160, 400
LARGE_LANGUAGES, LARGE_PAIRS = ("sk", "ja"), 40
LONG_STRING = 6
Measured = dict[str, list[tuple[Segment, Measurement]]]


def measured(pairs: Pairs, predictor: str) -> Measured:
    """All at once, so that the small encoder reads each text only once."""
    results = iter(Measurer([predictor]).measure_together([each for kind in KINDS for each in pairs[kind]]))
    return {kind: [(segment, next(results)) for segment in pairs[kind]] for kind in KINDS}


def share(count: int, total: int) -> str:
    return f"{count / total:.1%} of {total}"


def rejected(name: str, pairs: Measured) -> Sequence[str]:
    faults = (Sieve(Settings()).conclude(*zip(*pairs[kind], strict=True)) for kind in KINDS)
    return name, *(share(sum(map(bool, each)), len(each)) for each in faults)


def noted(name: str, pairs: Measured) -> Sequence[str]:
    cells = []
    for rows in (pairs["sound"], pairs["neighbour"] + pairs["like length"]):
        found = Counter(
            f.severity for each, m in rows for f in Unrelated().find(each, Context(links=m.links))
        )
        cells += [share(found.total(), len(rows)), f"{found['critical'] / len(rows):.1%}"]
    return name, *cells


def main() -> None:
    small = {
        f"FLORES en-{code}": measured(sentences("flores", code, SENTENCES), "similarity_mean")
        for code in LANGUAGES
    }
    small["FLORES, all"] = {kind: [row for pairs in small.values() for row in pairs[kind]] for kind in KINDS}
    strings = small["Interface en-sk"] = measured(interface_strings(False, STRINGS), "similarity_mean")
    small[f"Interface, {LONG_STRING} words or more"] = {
        kind: [row for row in rows if count_words(row[0].source) >= LONG_STRING]
        for kind, rows in strings.items()
    }
    samples = {f"FLORES en-{code}": sentences("flores", code, LARGE_PAIRS) for code in LARGE_LANGUAGES}
    samples["Interface en-sk"] = interface_strings(False, 2 * LARGE_PAIRS)
    large = {
        f"{name}, large encoder": measured(
            {k: v if k == "sound" else v[::2] for k, v in pairs.items()}, "pair_any"
        )
        for name, pairs in samples.items()
    }
    publish(
        "filter",
        "Targets that are no translation of their source",
        "bench.accuracy_filter",
        "Human translations, and the same sources with the translation of the next sentence or of the one "
        "nearest in length. Weights and limits were set on NTREX and on the other half of Mozilla's files. "
        "The small encoder aligns the words, unless the row says otherwise.",
        table(
            ("Text", "Sound", "Next sentence", "Like length"),
            (rejected(*each) for each in (small | large).items()),
            "Rejected by `mtqa filter`, for any reason but being a duplicate",
        ),
        table(
            ("Text", "Sound", "Sound, critical", "Misaligned", "Misaligned, critical"),
            (noted(*each) for each in (small | large).items()),
            "With the finding `not-a-translation` of `mtqa check`",
        ),
    )


if __name__ == "__main__":
    main()
