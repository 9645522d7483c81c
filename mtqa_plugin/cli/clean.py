"""`mtqa clean`."""

from collections.abc import Iterator
from itertools import groupby

import click

from mtqa_plugin.cli.main import FAILED, complain
from mtqa_plugin.cli.options import PATH, force_option
from mtqa_plugin.cli.pipes import DASH, Pipes, stdin_name_option
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.jobs.cleaning import Cleaned, clean_all, remove_unfinished
from mtqa_plugin.jobs.plan import plan
from mtqa_plugin.reports.labels import counted
from mtqa_plugin.reports.output import printable

NOT_CLEAN = 1
WHOLE_FILES = {"report": "is an mtqa report", "dismissals": "lists what was dismissed in mtqa"}


@click.command("clean")
@click.argument("inputs", nargs=-1, required=True, type=PATH, metavar="FILE|FOLDER...")
@click.option("-o", "--output", type=PATH, metavar="FILE|FOLDER", help="Where the clean files go.")
@click.option("--in-place", is_flag=True, help="Clean the input itself.")
@click.option(
    "--check", is_flag=True, help="Write nothing; exit with status 1 if anything of mtqa's remains."
)
@force_option
@stdin_name_option
@click.pass_context
def command(
    ctx: click.Context,
    inputs: tuple[str, ...],
    output: str | None,
    in_place: bool,
    check: bool,
    force: bool,
    stdin_name: str,
) -> None:
    """Take out all notes and scores that mtqa wrote. People's comments stay."""
    if DASH in inputs and output is None and not (check or in_place):
        output = DASH
    if (output is not None) + in_place + check != 1:
        raise click.UsageError("give one of --in-place (clean the file itself), -o FOLDER and --check")
    with Pipes() as pipes:
        paths = pipes.inputs(inputs, stdin_name, in_place)
        if in_place:
            remove_unfinished(paths)
        planned = plan(paths, pipes.output(output, paths), in_place, every_file=True)
        cleaned, failures = clean_all(planned, force)
        pipes.flush()
    for each in cleaned:
        name = pipes.aliases.get(each.path, each.path)
        if each.places or (each.is_job and not each.unread):
            written = pipes.aliases.get(each.output, each.output) if each.output and not in_place else None
            line = f"{name}: {outcome_of(each, check, in_place)}{f'; wrote {written}' if written else ''}"
            click.echo(printable(line), err=pipes.takes_stdout)
        if each.kept and not check and (not each.whole or (each.is_job and output)):
            failures += kept_in(each)
        for trace in each.unread:
            warning = MtqaError(f"not inspected: {trace.why}", trace.path)
            if check and trace.kind == "archive":
                failures.append(warning)
            else:
                complain(warning.renamed(pipes.aliases))
    for failure in failures:
        complain(failure.renamed(pipes.aliases))
    ctx.exit(FAILED if failures else NOT_CLEAN if check and any(each.places for each in cleaned) else 0)


def outcome_of(cleaned: Cleaned, check: bool, in_place: bool) -> str:
    if cleaned.whole:
        fate = "move it out before delivery" if check or in_place else "left out"
        return f"{WHOLE_FILES[cleaned.whole]}; {fate}"
    if not cleaned.places:
        return "clean"
    if check or not cleaned.removed:
        members = list(dict.fromkeys(str(t.path.relative_to(cleaned.path)) for t in cleaned.kept))
        where = f", such as in {members[0]}" if members and members[0] != "." else ""
        return f"still has mtqa's notes or scores in {counted(cleaned.places, 'place')}{where}"
    return f"took out mtqa's notes or scores in {counted(cleaned.removed, 'place')}"


def kept_in(cleaned: Cleaned) -> Iterator[MtqaError]:
    """A line for the file, or for each of its members, in which something of mtqa's had to stay."""
    for (path, kind), group in groupby(cleaned.kept, key=lambda trace: (trace.path, trace.kind)):
        lines = [trace.line for trace in group]
        if kind != "note":
            yield MtqaError(f"{WHOLE_FILES[kind]}, and cannot be cleaned; take it out by hand", path)
        else:
            advice = f"delete by hand (line {', '.join(map(str, lines[:10]))})"
            kept = counted(len(lines), "note")
            yield MtqaError(
                f"kept {kept} that a person rewrote, moved or put under another heading; {advice}", path
            )
