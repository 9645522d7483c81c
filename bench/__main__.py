"""Run the speed benchmarks and write their tables: `python -m bench [--quick] [TOPIC...]`."""

import compileall
import platform
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

import click

import mtqa_plugin
from bench.harness import Comparison
from bench.publishing import publish, table
from mtqa_plugin.engine.workers import usable_cores

TOPICS = sorted(path.stem.removeprefix("speed_") for path in Path(__file__).parent.glob("speed_*.py"))


def figure(value: float, unit: str) -> str:
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def cells(row: Comparison) -> list[str]:
    peer = f"{row.peer_name}: {figure(row.peer, row.unit)}" if row.peer else ""
    ratio = f"{row.peer / row.ours:.3g}" if row.peer else ""
    return [row.job, figure(row.ours, row.unit), peer, ratio, row.target]


@click.command()
@click.option("--quick", is_flag=True, help="Smaller inputs.")
@click.argument("topics", nargs=-1, type=click.Choice(TOPICS))
def main(quick: bool, topics: tuple[str, ...]) -> None:
    compileall.compile_dir(Path(mtqa_plugin.__file__).parent, quiet=1)  # As an installed copy is.
    for topic in topics or [topic for topic in TOPICS if topic != "huge"]:
        # A process each, so that no topic inherits another's threads or memory.
        with ProcessPoolExecutor(1, get_context("spawn")) as apart:
            rows = apart.submit(import_module(f"bench.speed_{topic}").run, quick).result()
        command = f"bench {'--quick ' * quick}{topic}"
        machine = (
            f"On {usable_cores()} cores ({platform.machine()}). The ratio is the other's figure over mtqa's."
        )
        heads = ["Job", "mtqa", "Beside", "Ratio", "Aim"]
        publish(f"speed-{topic}", f"Speed: {topic}", command, machine, table(heads, map(cells, rows)))


if __name__ == "__main__":
    main()
