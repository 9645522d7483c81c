"""`mtqa convert`."""

import click

from mtqa_plugin.cli.options import PATH, encoding_option, force_option, language_options
from mtqa_plugin.formats.properties import OF_THE_FILE, PO_NAMES
from mtqa_plugin.formats.writers import WRITERS, Written
from mtqa_plugin.jobs.converting import convert_file
from mtqa_plugin.reports.labels import counted
from mtqa_plugin.reports.output import printable

format_option = click.option(
    "--to", type=click.Choice(list(WRITERS), case_sensitive=False), help="The format, if not by extension."
)


def print_written(written: Written) -> None:
    paths = " and ".join(map(str, written.paths))
    click.echo(printable(f"Wrote {counted(written.segments, 'segment')} to {paths} as {written.title}."))
    for remark in written.remarks:
        click.echo(printable(f"Input: {remark}"))
    if written.lost:
        lost = "; ".join(
            PO_NAMES.get(what, what) + ("" if what in OF_THE_FILE else f" ({counted(count, 'segment')})")
            for what, count in written.lost.items()
        )
        click.echo(printable(f"What {written.title} cannot hold, or holds only in part: {lost}."))


@click.command("convert")
@click.argument("path", type=PATH, metavar="IN")
@click.argument("output", type=PATH, metavar="OUT")
@format_option
@language_options
@encoding_option
@force_option
def command(path: str, output: str, to: str | None, force: bool, **reading: str | None) -> None:
    """Convert a bilingual file, with its languages, comments, tags and mtqa's notes and scores.

    The extension of OUT picks the format: .xlf (XLIFF 1.2; add --to xliff2.1 for that version), .tmx, .po,
    .csv, .tsv, .xlsx, .jsonl or .txt. A name such as job.sk.txt gives a text file for each language.
    """
    print_written(convert_file(path, output, to=to, force=force, **reading))
