"""`mtqa score`."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mtqa_plugin.cli import options
from mtqa_plugin.cli.options import PATH
from mtqa_plugin.cli.pipes import Pipes
from mtqa_plugin.cli.progress import progress_bar
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.guard import guarded

if TYPE_CHECKING:
    from mtqa_plugin.engine.settings import Settings

TABLES = (".csv", ".tsv", ".xlsx")

report_option = click.option(
    "--report",
    "reports",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help=".json .xlsx .csv .tsv; `-` prints JSON.",
)


@click.command("score")
@click.argument("hypotheses", nargs=-1, required=True, type=PATH, metavar="HYP...")
@click.option(
    "-r",
    "--reference",
    "references",
    type=PATH,
    multiple=True,
    required=True,
    metavar="FILE",
    help="A reference translation; repeat for several.",
)
@click.option("-s", "--source", type=PATH, metavar="FILE", help="The source text, for -t and --errors.")
@click.option(
    "-t", "--termbase", type=PATH, multiple=True, metavar="FILE", help="Add term accuracy and 1-TERm."
)
@options.language_options
@options.encoding_option
@click.option(
    "-m",
    "--measures",
    multiple=True,
    metavar="NAMES",
    help="Add measures by name, or text (all that need no download), bertscore, pos-bleu, word-classes, all.",
)
@click.option("--errors", is_flag=True, help="Add the expected number of segments with errors, by category.")
@click.option("--model", type=PATH, metavar="NAME|FILE", help="The model for --errors.  [default: reference]")
@click.option(
    "--extra",
    type=PATH,
    multiple=True,
    metavar="TABLE",
    help="Join other tools' scores: columns system, segment and one for each score.",
)
@report_option
@click.option("--segments", type=PATH, metavar="TABLE", help="Write every segment's scores: .csv .tsv .xlsx.")
@click.option(
    "--resamples",
    type=click.IntRange(0, 100_000),
    default=1000,
    metavar="N",
    help="For intervals and significance; 0 for none.  [default: 1000]",
)
@click.option("--seed", type=click.IntRange(0), default=1, metavar="N", help="For resampling.  [default: 1]")
@click.option("--trust-order", is_flag=True, help="Score even where lines seem to have shifted.")
@options.force_option
@options.encoder_option
@options.speed_options
def command(
    hypotheses: tuple[str, ...],
    references: tuple[str, ...],
    source: str | None,
    measures: tuple[str, ...],
    errors: bool,
    extra: tuple[str, ...],
    reports: tuple[str, ...],
    segments: str | None,
    resamples: int,
    seed: int,
    trust_order: bool,
    force: bool,
    **given: Any,
) -> None:
    """Compare systems against a reference: BLEU, chrF++, TER and, where there are terms, term scores.

    Files are plain text with a line a segment (`-` for standard input), bilingual files, WMT SGML or
    CoNLL-U. A reference may have <term> tags. The first system is the baseline for significance.
    """
    from mtqa_plugin.reports.score_summary import scoreboard_lines
    from mtqa_plugin.scoring.run import score_systems
    from mtqa_plugin.tables.sheets import write_rows

    with Pipes() as pipes:
        paths = [pipes.inputs((path,), "stdin.txt", False)[0] for path in hypotheses]
        report_paths = [pipes.report(report) for report in reports]
        read = [*hypotheses, *references, source, *extra, *given["termbase"], given["model"]]
        guard_reports(report_paths, [Path(segments)] if segments else [], read, force)
        board = score_systems(
            paths,
            references,
            source=source,
            measures=measures,
            outside_scores=extra,
            errors=errors or bool(given["model"]),
            resamples=resamples,
            seed=seed,
            trust_order=trust_order,
            settings=scoring_settings(given),
            progress=progress_bar,
        )
        for path in report_paths:
            board.write(path)
        if segments:
            write_rows(Path(segments), board.segment_rows())
        pipes.flush()
    click.echo("\n".join(scoreboard_lines(board)), err=pipes.takes_stdout)


def scoring_settings(given: dict[str, Any]) -> "Settings":
    """The settings, but with the termbase, model and languages from the command line only."""
    subject = dict.fromkeys(("termbase", "model", "source_language", "target_language"))
    return options.settings_from(given).changed(**{name: given.get(name) or None for name in subject})


def guard_reports(
    reports: Collection[Path], tables: Collection[Path], read: Iterable[str | None], force: bool
) -> None:
    """Guard what is written until the command ends, and fail before the work, not after it."""
    for path in (*reports, *tables):
        suffixes = TABLES if path in tables else (".json", *TABLES)
        if path.suffix.lower() not in suffixes:
            raise MtqaError(f"this file's name must end in one of {', '.join(suffixes)}", path)
    inputs = [Path(path) for path in read if path]
    click.get_current_context().with_resource(guarded(inputs, [*reports, *tables], force=force))
