"""`mtqa filter`."""

from typing import Any

import click

from mtqa_plugin.cli import options
from mtqa_plugin.cli.options import PATH
from mtqa_plugin.cli.progress import progress_bar


@click.command("filter")
@click.argument("path", type=PATH, metavar="IN")
@click.option("-o", "--output", type=PATH, metavar="KEPT", help="For the sound units, in the format of IN.")
@click.option(
    "--rejected",
    type=PATH,
    metavar="FILE",
    help="For the others, with the reasons beside it; a table of another format gets just the reasons.",
)
@click.option("--report", type=PATH, metavar="FILE", help="Where the reasons go: .csv .tsv .xlsx")
@click.option("--max-risk", metavar="P", help="Also reject above this probability of an error, as in 80%.")
@click.option("--allow", multiple=True, metavar="REASON", help="Do not reject for this reason.")
@click.option("--model", type=PATH, metavar="NAME|FILE", help="By default the small encoder, as in `fast`.")
@options.language_options
@options.encoding_option
@options.encoder_option
@options.force_option
@options.speed_options
@options.scheduler_option
def command(path: str, **given: Any) -> None:
    """Split a TMX, TSV, CSV, JSON Lines or line-aligned corpus, with each unit's bytes unchanged.

    The reasons are malformed, empty, untranslated, wrong-language, not-a-translation, tags, risk and
    duplicate. For line-aligned text give the translation, such as corpus.sk beside corpus.en.
    """
    from mtqa_plugin.engine.workers import usable_cores
    from mtqa_plugin.jobs.filtering import filter_file
    from mtqa_plugin.reports.labels import breakdown, counted, percent
    from mtqa_plugin.reports.output import printable

    given = {"workers": usable_cores()} | {name: value for name, value in given.items() if value is not None}
    result = filter_file(path, progress=progress_bar, **given)
    lines = [
        f"Kept {result.kept:,} of {counted(result.units, 'unit')} ({percent(result.kept, result.units)})."
    ]
    lines += [f"Rejected: {breakdown(result.reasons)}."] if result.reasons else []
    written = ", ".join(map(str, result.written))
    lines.append(f"Wrote {written}." if written else "Nothing was written; give -o and --rejected.")
    for line in (*lines, *result.notices):
        click.echo(printable(line))
