"""Loading a very large termbase, and what it adds to a check."""

import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import term_peers
from bench.harness import Comparison, best_time, read_rows
from mtqa_plugin import check_segments
from mtqa_plugin.checks.terms import check_terms
from mtqa_plugin.language.words import words
from mtqa_plugin.segment import Segment
from mtqa_plugin.terms import Termbase, load_termbase
from mtqa_plugin.terms.export import write_termbase

ENTRIES = 100_000


def invented_pairs(segments: list[Segment], count: int) -> list[tuple[str, str]]:
    """Phrases of the text's own words, so that look-ups get far. One entry in 500 is a single word."""
    chance = random.Random(1)
    english = sorted(
        {w.text for s in segments for w in words(s.source) if w.text.islower() and len(w.text) > 3}
    )
    slovak = sorted(
        {w.text for s in segments for w in words(s.target) if w.text.islower() and len(w.text) > 3}
    )
    lengths = (chance.randint(2, 3) if number % 500 else 1 for number in range(count))
    return [(" ".join(chance.sample(english, n)), " ".join(chance.sample(slovak, n))) for n in lengths]


def ready(path: Path, segment: Segment) -> Termbase:
    """Loading counts until the first segment is checked, as the index is built then."""
    termbase = load_termbase(path)
    check_terms(segment, termbase)
    return termbase


def toolkit_load(path: Path) -> list[tuple[str, str]]:
    from translate.storage import tbx

    return [(unit.source, unit.target) for unit in tbx.tbxfile.parsefile(str(path)).units]


def tbx_2008(pairs: list[tuple[str, str]]) -> str:
    sets = (
        '<langSet xml:lang="en"><tig><term>{}</term></tig></langSet>',
        '<langSet xml:lang="sk"><tig><term>{}</term></tig></langSet>',
    )
    entries = "\n".join(f"<termEntry>{''.join(sets).format(*pair)}</termEntry>" for pair in pairs)
    return f'<martif type="TBX" xml:lang="en"><text><body>{entries}</body></text></martif>'


def slowdowns(
    model: str, batch: list[Segment], termbase: Termbase, pairs: list[tuple[str, str]], repeats: int
) -> Iterator[Comparison]:
    """The single words cause nearly all findings, so beside them alone, what remains is the cost of size."""

    def milliseconds(terms: Termbase | None) -> float:
        check = partial(check_segments, batch, termbase=terms, model=model, cache=False, workers=1)
        return best_time(check, repeats) * 1000 / len(batch)

    words_only = term_peers.termbase_of([pair for pair in pairs if " " not in pair[0]], "en", "sk")
    milliseconds(termbase)  # To warm the dictionaries and the encoder.
    job, ours = f"A segment with 100,000 terms, {model} model", milliseconds(termbase)
    for peer, terms in (("no termbase", None), ("the 200 single words among them", words_only)):
        yield Comparison(job, ours, milliseconds(terms), f"mtqa with {peer}", "at most 1.5 times", "ms")


def on_new_text(check: term_peers.Check, segments: list[Segment], count: int) -> float:
    """The first segments, once, after all the others: a second pass would find every word remembered."""
    list(map(check, segments[count:]))
    return best_time(lambda: list(map(check, segments[:count])), 1)


def run(quick: bool) -> list[Comparison]:
    segments = [
        Segment(row["source"], row["target"], "en", "sk") for row in read_rows("parallel/ntrex.en-sk")
    ]
    pairs = invented_pairs(segments, ENTRIES)
    repeats, sample = (1, segments[:100]) if quick else (3, segments[:500])
    with TemporaryDirectory() as folder:
        tbx, table = Path(folder, "terms.tbx"), Path(folder, "terms.csv")
        tbx.write_text(tbx_2008(pairs), "utf-8")
        termbase = ready(tbx, segments[0])
        write_termbase(termbase.entries, table)
        results = [
            Comparison(
                "Read 100,000 entries of TBX",
                best_time(lambda: load_termbase(tbx), repeats),
                best_time(lambda: toolkit_load(tbx), repeats),
                "translate-toolkit",
            ),
            Comparison(
                "Read and index them", best_time(lambda: ready(tbx, segments[0]), repeats), target="3 s"
            ),
            Comparison(
                "The same from CSV", best_time(lambda: ready(table, segments[0]), repeats), target="3 s"
            ),
        ]
    for model, batch in (("default", sample[: len(sample) // 10]), ("light", sample)):
        results += slowdowns(model, batch, termbase, pairs, repeats if model == "light" else 1)
    small = pairs[:5000]
    ours, theirs = term_peers.mtqa(term_peers.termbase_of(small, "en", "sk")), term_peers.pofilter(small)
    ours_time, peer_time = (on_new_text(check, segments, len(sample)) for check in (ours, theirs))
    job = f"Check {len(sample)} segments against 5,000 terms"
    return [*results, Comparison(job, ours_time, peer_time, "pofilter, which matches single words as spelt")]
