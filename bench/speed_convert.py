"""Converting between formats, and aligning sentences by length."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.harness import Comparison, best_time, read_rows, run_command
from mtqa_plugin.aligning.align import align_sentences
from mtqa_plugin.formats.writers import write_segments
from mtqa_plugin.segment import Segment

# Input, output, and the translate-toolkit command for them.
CONVERSIONS = (
    ("xlf", "po", ["xliff2po"]),
    ("po", "xlf", ["po2xliff"]),
    ("po", "tmx", ["po2tmx", "-l", "sk"]),
)


def run(quick: bool) -> list[Comparison]:
    from nltk.translate.gale_church import align_blocks

    rows = read_rows("parallel/ntrex.en-sk")
    copies = range(2 if quick else 25)
    segments = [Segment(f"{row['source']} {n}", row["target"], "en", "sk") for n in copies for row in rows]
    results = []
    with TemporaryDirectory() as folder:
        for given, wanted, (peer, *options) in CONVERSIONS:
            path, output = Path(folder, f"in.{given}"), Path(folder, f"out.{wanted}")
            if not path.exists():
                write_segments(path, segments)
            theirs = run_command(peer, [*options, "--progress=none", "-i", path, "-o", output]).seconds
            ours = run_command("mtqa", ["convert", path, output, "--force"]).seconds
            results.append(
                Comparison(f"Convert {len(segments):,} segments, {given} to {wanted}", ours, theirs, peer)
            )

    source, target = ([row[side] for row in rows] for side in ("source", "target"))
    count = 100 if quick else 400
    ours = best_time(partial(align_sentences, source[:count], target[:count], None))
    lengths = ([len(text) for text in side[:count]] for side in (source, target))
    theirs = best_time(partial(align_blocks, *lengths), 1)
    results.append(Comparison(f"Align {count} sentences by length", ours, theirs, "NLTK's Gale-Church"))
    book = best_time(partial(align_sentences, source * len(copies), target * len(copies), None), 1)
    return [*results, Comparison(f"Align {len(segments):,} sentences by length", book)]
