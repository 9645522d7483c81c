"""`mtqa check`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mtqa_plugin.cli import options
from mtqa_plugin.cli.check_options import of_checks
from mtqa_plugin.cli.main import FAILED, complain
from mtqa_plugin.cli.options import PATH
from mtqa_plugin.cli.pipes import DASH, Pipes, stdin_name_option
from mtqa_plugin.cli.progress import progress_bar
from mtqa_plugin.guard import guarded
from mtqa_plugin.jobs.baseline import Baseline, write_baseline
from mtqa_plugin.jobs.gate import FAIL_ON_HELP, Gate
from mtqa_plugin.jobs.scanning import DEFAULT_OUTPUT

if TYPE_CHECKING:
    from mtqa_plugin.reports.results import RunResult

GATE_TRIPPED = 1


@click.command("check")
@click.argument("inputs", nargs=-1, required=True, type=PATH, metavar="FILE|FOLDER...")
@click.option(
    "-o", "--output", type=PATH, metavar="FILE|FOLDER", help="Where results go.  [default: mtqa-out/]"
)
@click.option("--in-place", is_flag=True, help="Write the notes into the input itself.")
@click.option("--no-write", is_flag=True, help="Write no annotated file.")
@click.option(
    "--report",
    "reports",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help=".html .json .xlsx .csv .xml .sarif .md",
)
@options.force_option
@options.scoring_options
@of_checks
@options.note_options
@click.option("--fail-on", multiple=True, metavar="WHAT", help=FAIL_ON_HELP)
@click.option("--baseline", type=PATH, metavar="FILE", help="Fail only on what this file does not list.")
@click.option(
    "--write-baseline", "new_baseline", type=PATH, metavar="FILE", help="Accept all that is found now."
)
@options.speed_options
@options.scheduler_option
@stdin_name_option
@click.option("-q", "--quiet", is_flag=True, help="Print only failures.")
@click.pass_context
def command(
    ctx: click.Context,
    inputs: tuple[str, ...],
    output: str | None,
    in_place: bool,
    no_write: bool,
    reports: tuple[str, ...],
    force: bool,
    reference: str | None,
    new_baseline: str | None,
    stdin_name: str,
    quiet: bool,
    **given: Any,
) -> None:
    """Score translated files, check terms and rules, and write notes into copies of the files.

    To dismiss a note that ends in [#3f9a-...], add the comment "ignore #3f9a" to its segment.
    `-` stands for standard input or output. Exit status: 0 done, 1 --fail-on tripped, 2 any failure.
    """
    if (output is not None) + in_place + no_write > 1:
        raise click.UsageError("give only one of -o, --in-place and --no-write")
    if output is None and not (in_place or no_write):
        output = DASH if DASH in inputs else f"{DEFAULT_OUTPUT}/"
    from mtqa_plugin.engine.checker import Checker
    from mtqa_plugin.engine.progress import no_progress
    from mtqa_plugin.jobs.notices import idle_gate
    from mtqa_plugin.jobs.run import Run

    settings = options.settings_from(given)
    gate = Gate.parse(settings.fail_on)
    if new_baseline:
        settings = settings.changed(baseline=None)
    baseline = Baseline.load(Path(settings.baseline)) if settings.baseline else None
    with guarded(force=force), Pipes() as pipes, Checker(settings) as checker, checker.assessor() as assessor:
        checking = Run(assessor, no_progress if quiet else progress_bar)
        paths = pipes.inputs(inputs, stdin_name, in_place)
        report_paths = [pipes.report(report) for report in reports]
        written = [*report_paths, *([Path(new_baseline)] if new_baseline else [])]
        planned = checking.plan(paths, pipes.output(output, paths), in_place, reference, written)
        run = checking.check(replace(planned, aliases=pipes.aliases), reference, report_paths)
        pipes.flush()
    idle = list(idle_gate(gate, assessor.scorer, settings))
    run = replace(run, notices=[*run.notices, *idle])
    if new_baseline and run.files:
        write_baseline(Path(new_baseline), run)
        baseline = Baseline.load(Path(new_baseline))
    if baseline and not quiet:
        run = replace(run, notices=[*run.notices, baseline.describe(run)])
    show(run, quiet, on_stderr=pipes.takes_stdout)
    breaches = gate.judge(run, baseline) if run.files else []
    for line in [*idle, *breaches] if quiet else breaches:
        complain(line)
    ctx.exit(FAILED if run.failures else GATE_TRIPPED if breaches else 0)


def show(run: "RunResult", quiet: bool = False, on_stderr: bool = False) -> None:
    if not quiet:
        from rich.console import Console

        from mtqa_plugin.reports.summary import print_summary

        print_summary(run, Console(stderr=on_stderr))
    for failure in run.failures:
        complain(failure)
