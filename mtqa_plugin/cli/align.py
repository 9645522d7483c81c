"""`mtqa align`."""

from collections import Counter
from typing import Any

import click

from mtqa_plugin.cli.convert import format_option, print_written
from mtqa_plugin.cli.options import PATH, encoder_option, encoding_option, force_option
from mtqa_plugin.cli.progress import progress_bar


@click.command("align")
@click.argument("source", type=PATH)
@click.argument("target", type=PATH)
@click.option("-o", "--output", type=PATH, metavar="FILE", help="mtqa-out/TARGET.tmx by default.")
@format_option
@click.option(
    "--source-lang", "source_language", metavar="L", help="Needed unless the name has it: book.en.txt."
)
@click.option("--target-lang", "target_language", metavar="L", help="The same for the translation.")
@click.option("--no-split", is_flag=True, help="Each line is one sentence already.")
@click.option("--length-only", is_flag=True, help="Use no encoder: no download, but more mistakes.")
@click.option("--pairs-only", is_flag=True, help="Leave out the sentences that have no partner.")
@encoding_option
@force_option
@encoder_option
def command(source: str, target: str, output: str | None, no_split: bool, **options: Any) -> None:
    """Split a text and its translation into sentences, pair them, and write TMX, XLIFF or a table."""
    from mtqa_plugin.aligning.align import align_files

    beads, written = align_files(source, target, output, split=not no_split, progress=progress_bar, **options)
    shapes = Counter((len(bead.source), len(bead.target)) for bead in beads)
    kinds = {
        "one to one": shapes.pop((1, 1), 0),
        "only in the source": shapes.pop((1, 0), 0),
        "only in the translation": shapes.pop((0, 1), 0),
        "joined or split": shapes.total(),
    }
    click.echo(f"Aligned: {', '.join(f'{count:,} {kind}' for kind, count in kinds.items() if count)}.")
    print_written(written)
