"""Markdown tables, and the files in `results/` that hold them."""

from collections.abc import Iterable, Sequence
from pathlib import Path


def table(heads: Sequence[object], rows: Iterable[Sequence[object]], title: str = "") -> str:
    lines = ["| " + " | ".join(map(str, cells)) + " |" for cells in (heads, ["---"] * len(heads), *rows)]
    return (f"## {title}\n\n" if title else "") + "\n".join(lines)


def publish(name: str, title: str, command: str, *blocks: str) -> None:
    """Print the blocks, and write them to `results/<name>.md` under the command that made them."""
    text = "\n\n".join([f"# {title}", f"Written by `python -m {command}`.", *blocks]) + "\n"
    (Path(__file__).with_name("results") / f"{name}.md").write_text(text, encoding="utf-8")
    print(text)
