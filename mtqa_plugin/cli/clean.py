"""`mtqa clean`."""

import click

from mtqa_plugin.cli.main import FAILED, complain
from mtqa_plugin.cli.options import PATH
from mtqa_plugin.cli.pipes import DASH, Pipes, stdin_name_option
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.jobs.cleaning import clean_all
from mtqa_plugin.jobs.plan import plan
from mtqa_plugin.reports.labels import counted
from mtqa_plugin.reports.output import printable

NOT_CLEAN = 1


@click.command("clean")
@click.argument("inputs", nargs=-1, required=True, type=PATH, metavar="FILE|FOLDER...")
@click.option("-o", "--output", type=PATH, metavar="FILE|FOLDER", help="Where the clean files go.")
@click.option("--in-place", is_flag=True, help="Clean the input itself.")
@click.option(
    "--check", is_flag=True, help="Write nothing; exit with status 1 if anything of mtqa's remains."
)
@stdin_name_option
@click.pass_context
def command(
    ctx: click.Context,
    inputs: tuple[str, ...],
    output: str | None,
    in_place: bool,
    check: bool,
    stdin_name: str,
) -> None:
    """Take out all notes and scores that mtqa wrote. People's comments stay."""
    if DASH in inputs and output is None and not (check or in_place):
        output = DASH
    if (output is not None) + in_place + check != 1:
        raise click.UsageError("give one of --in-place (clean the file itself), -o FOLDER and --check")
    with Pipes() as pipes:
        paths = pipes.inputs(inputs, stdin_name, in_place)
        cleaned, failures = clean_all(plan(paths, pipes.output(output, paths), in_place))
        pipes.flush()
    for path, written, places, rewritten in cleaned:
        if rewritten and not check:
            places -= len(rewritten)
            lines = ", ".join(map(str, rewritten[:10]))
            kept = counted(len(rewritten), "note")
            advice = f"kept {kept} that a person rewrote or an editor moved; delete by hand (line {lines})"
            failures.append(MtqaError(advice, path))
        found = f"mtqa's notes or scores in {counted(places, 'place')}"
        outcome = (
            "clean" if not (places or rewritten) else f"still has {found}" if check else f"took out {found}"
        )
        destination = f"; wrote {pipes.aliases.get(written, written)}" if written and not in_place else ""
        line = f"{pipes.aliases.get(path, path)}: {outcome}{destination}"
        click.echo(printable(line), err=pipes.takes_stdout)
    for failure in failures:
        complain(failure.renamed(pipes.aliases))
    ctx.exit(FAILED if failures else NOT_CLEAN if check and any(each.places for each in cleaned) else 0)
