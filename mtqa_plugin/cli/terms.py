"""`mtqa terms`: list, convert and audit termbases, and tag terms in parallel text."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from mtqa_plugin.cli.options import encoding_option, force_option
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.lines import read_lines
from mtqa_plugin.guard import guarded, write_output
from mtqa_plugin.terms import Termbase, load_termbase
from mtqa_plugin.terms.conflicts import conflicts as find_conflicts
from mtqa_plugin.terms.tags import Tagger

_FILE = click.Path(path_type=Path)
_termbases = click.argument("termbases", metavar="TERMBASE...", nargs=-1, required=True, type=_FILE)


def _shared_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in (
        encoding_option,
        click.option(
            "--forbid-status",
            multiple=True,
            metavar="VALUE",
            help='A status of your own that means "do not use".',
        ),
        click.option("--target-lang", default="", metavar="L", help="The target language, such as sk."),
        click.option("--source-lang", default="", metavar="L", help="The source language, such as en."),
    ):
        function = option(function)
    return function


def _load(
    paths: Sequence[Path],
    source_lang: str,
    target_lang: str,
    forbid_status: Sequence[str],
    encoding: str | None,
) -> Termbase:

    termbase = load_termbase(*paths, forbidden_statuses=forbid_status, encoding=encoding)
    if source_lang and target_lang:
        termbase.describe([(source_lang, target_lang)])  # Refuses a pair that it lacks.
    return termbase.narrowed(source_lang, target_lang) if source_lang or target_lang else termbase


def _summarise(termbase: Termbase) -> None:
    terms, forbidden = termbase.counts()
    languages = ", ".join(termbase.languages) or "not stated"
    summary = f"Entries: {len(termbase.entries):,}. Terms: {terms:,} allowed, {forbidden:,} forbidden."
    click.echo("\n".join([f"{summary} Languages: {languages}.", *termbase.describe_reading()]))


@click.group()
def command() -> None:
    """List, convert and audit termbases; tag terms in parallel text."""


@command.command("list")
@_termbases
@_shared_options
def list_terms(termbases: tuple[Path, ...], **options: Any) -> None:
    """Show the terms as mtqa reads them, an entry a line."""
    termbase = _load(termbases, **options)
    for entry in termbase.entries:
        by_language: dict[str, list[str]] = {}
        for term in entry.terms:
            status = term.unknown_status or ("" if term.status == "allowed" else term.status)
            by_language.setdefault(term.language, []).append(
                f"{term.text} [{status}]" if status else term.text
            )
        cells = [f"{language}: {' | '.join(terms)}" for language, terms in by_language.items()]
        remarks = [f"[{remark}]" for remark in (entry.type, entry.keep and "do not translate") if remark]
        click.echo("\t".join(cells + remarks))
    _summarise(termbase)


@command.command()
@_termbases
@click.option("-o", "--output", type=_FILE, help="The file to write. Without it, the last file named.")
@force_option
@_shared_options
def convert(termbases: tuple[Path, ...], output: Path | None, force: bool, **options: Any) -> None:
    """Merge termbases into one .tbx (TBX v3), .csv, .tsv or .xlsx file."""
    from mtqa_plugin.terms.export import write_termbase

    if output is None:
        if len(termbases) < 2 or termbases[-1].exists():
            raise MtqaError("name the file to write with -o; without it, only a new file is written")
        termbases, output = termbases[:-1], termbases[-1]
    with guarded(termbases, force=force):
        termbase = _load(termbases, **options)
        write_termbase(termbase.entries, output)
    _summarise(termbase)
    click.echo(f"Wrote {output}")


@command.command()
@_termbases
@_shared_options
def conflicts(termbases: tuple[Path, ...], **options: Any) -> None:
    """Report entries that contradict or repeat one another."""

    termbase = _load(termbases, **options)
    pairs = termbase.pairs(options["source_lang"], options["target_lang"])
    if not pairs:
        raise MtqaError("found no translations to compare; name a pair with --source-lang and --target-lang")
    for pair in pairs:
        found = find_conflicts(termbase.glossary(*pair))
        for conflict in found:
            first, *others = (f"{entry.path}:{entry.line}" for entry in conflict.entries[:10])
            click.echo(f"{first}: {conflict.message}" + (f" (see {', '.join(others)})" if others else ""))
        click.echo(f"Conflicts{', ' + ' to '.join(pair) if all(pair) else ''}: {len(found):,}.")
    _summarise(termbase)


@command.command()
@click.argument("source", type=_FILE)
@click.argument("target", type=_FILE)
@click.option("-t", "--termbase", "termbases", multiple=True, required=True, type=_FILE, help="Repeatable.")
@click.option(
    "-o", "--output", type=_FILE, default="mtqa-out", show_default=True, help="The folder to write to."
)
@click.option("--surface", is_flag=True, help="Tag a translation only as it is spelled in the termbase.")
@force_option
@_shared_options
def tag(
    source: Path,
    target: Path,
    termbases: tuple[Path, ...],
    output: Path,
    surface: bool,
    force: bool,
    **options: Any,
) -> None:
    """Put <term> tags into two line-aligned texts, where a term and its translation both occur."""

    termbase = _load(termbases, **options)
    pairs = termbase.pairs(options["source_lang"], options["target_lang"])
    if len(pairs) != 1 or not all(pairs[0]):
        raise MtqaError("name the texts' languages with --source-lang and --target-lang")
    remarks: list[str] = []
    sources, targets = (read_lines(path, options["encoding"], remarks) for path in (source, target))
    if len(sources) != len(targets):
        raise MtqaError(f"has {len(targets):,} lines, but {source} has {len(sources):,}", target)
    outputs = [output / source.name, output / target.name]
    if source.name == target.name:
        outputs = [output / language / source.name for language in pairs[0]]
    tagger = Tagger(termbase, *pairs[0], lemmas=not surface)
    tagged = [tagger.tag(*lines) for lines in zip(sources, targets, strict=True)]
    with (
        guarded([source, target, *termbases], outputs, force=force),
        write_output(outputs[0]) as source_out,
        write_output(outputs[1]) as target_out,
    ):
        for source_line, target_line, _ in tagged:
            source_out.write(f"{source_line}\n".encode())
            target_out.write(f"{target_line}\n".encode())
    _print_distribution([count for _, _, count in tagged])
    for sentence in (*(f"{remark}." for remark in remarks), *termbase.describe_reading()):
        click.echo(sentence)
    click.echo(f"Wrote {outputs[0]} and {outputs[1]}")


def _print_distribution(counts: list[int]) -> None:
    lines = Counter(min(count, 3) for count in counts)
    click.echo(f"Tags: {sum(counts):,} in {len(counts):,} lines, at most {max(counts, default=0)} in one.")
    click.echo("Terms in a line     Lines   Share")
    for count, label in enumerate(("0", "1", "2", "3 or more")):
        click.echo(f"{label:<15}{lines[count]:>10,}{lines[count] / max(len(counts), 1):>8.1%}")
