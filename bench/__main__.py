"""Run the speed benchmarks and print one Markdown table: `python -m bench [--quick] [TOPIC...]`."""

import compileall
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

import click

import mtqa_plugin
from bench.harness import Comparison

TOPICS = sorted(path.stem.removeprefix("speed_") for path in Path(__file__).parent.glob("speed_*.py"))


def figure(value: float, unit: str) -> str:
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def table_row(row: Comparison) -> str:
    peer = f"{row.peer_name}: {figure(row.peer, row.unit)}" if row.peer else ""
    ratio = f"{row.peer / row.ours:.3g}" if row.peer else ""
    return f"| {row.job} | {figure(row.ours, row.unit)} | {peer} | {ratio} | {row.target} |"


@click.command()
@click.option("--quick", is_flag=True, help="Smaller inputs.")
@click.argument("topics", nargs=-1, type=click.Choice(TOPICS))
def main(quick: bool, topics: tuple[str, ...]) -> None:
    compileall.compile_dir(Path(mtqa_plugin.__file__).parent, quiet=1)  # As an installed copy is.
    print("| Job | mtqa | Beside | Ratio | Aim |\n|---|--:|---|--:|---|")
    for topic in topics or TOPICS:
        # A process each, so that no topic inherits another's threads or memory.
        with ProcessPoolExecutor(1, get_context("spawn")) as apart:
            rows = apart.submit(import_module(f"bench.speed_{topic}").run, quick).result()
        print(*map(table_row, rows), sep="\n", flush=True)


if __name__ == "__main__":
    main()
