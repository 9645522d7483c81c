"""What `train`, `evaluate` and `reliability` share: their options, and writing their reports."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mtqa_plugin.cli.options import encoding_option, force_option, language_options, speed_options, together
from mtqa_plugin.cli.progress import progress_bar
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.guard import guarded, identity, require_writable

if TYPE_CHECKING:
    from mtqa_plugin.reports.statistics.report import Report
    from mtqa_plugin.training.dataset import DataOptions
    from mtqa_plugin.training.measured import Resources

FILE = click.Path(readable=False, path_type=Path)

label_options = together(
    click.option("--post-edit", type=FILE, help="The post-edited file or folder; DATA is then the raw MT."),
    click.option("--source", type=FILE, help="The source lines, where DATA and --post-edit are plain text."),
    click.option("--reference-is-post-edit", is_flag=True, help="Label by comparing with the reference."),
    click.option(
        "--labels", type=FILE, multiple=True, help="A TOML file that maps your labels to categories."
    ),
)
common_options = together(
    click.argument("data", type=FILE, nargs=-1, required=True),
    language_options,
    encoding_option,
    click.option("--keep-human", is_flag=True, help="Keep the rows that are marked as human translations."),
    click.option("--report", "reports", type=FILE, multiple=True, help="A .html, .json or .xlsx report."),
    click.option("--tables", type=FILE, metavar="FOLDER", help="Write each table there as a CSV file."),
    click.option("--encoder", type=FILE, metavar="FOLDER", help="Take the encoder from this folder."),
    force_option,
    speed_options,
)


def data_options(options: dict[str, Any], scores: Sequence[str] = ()) -> "DataOptions":
    from mtqa_plugin.training.dataset import DataOptions

    given = {name: options[name] for name in DataOptions.__dataclass_fields__ if name in options}
    return DataOptions(**given, scores=tuple(scores))


def resources(options: dict[str, Any]) -> "Resources":
    from mtqa_plugin.training.measured import Resources

    return Resources(options["cache"] is None, options["workers"], options["encoder"], progress_bar)


def guard_outputs(options: dict[str, Any], written: Sequence[Path] = (), read: Sequence[Path] = ()) -> None:
    """Guard what is written until the command ends. What must be refused is refused before the long work."""
    from mtqa_plugin.reports.statistics.writing import check_report_paths

    check_report_paths(options["reports"])
    given = [*options["data"], *options.get("labels", ()), options.get("post_edit"), options.get("source")]
    inputs: list[Path] = [path for path in (*given, *read) if path]
    inputs += [path for folder in inputs if folder.is_dir() for path in folder.rglob("*.xlsx")]
    outputs = [*written, *options["reports"]]
    click.get_current_context().with_resource(guarded(inputs, outputs, force=options["force"]))
    if folder := options["tables"]:
        if any(identity(folder) == identity(path if path.is_dir() else path.parent) for path in inputs):
            raise MtqaError("the tables need a folder of their own, which holds no input", folder)
        require_writable(folder / "evaluation.csv")


def finish(
    report: "Report", options: dict[str, Any], written: Sequence[Path] = (), indicators: bool = False
) -> None:
    from rich.console import Console

    from mtqa_plugin.reports.statistics.display import print_report
    from mtqa_plugin.reports.statistics.writing import write_statistics, write_tables
    from mtqa_plugin.reports.summary import plain

    for path in options["reports"]:
        write_statistics(path, report)
    if options["tables"]:
        write_tables(options["tables"], report)
    console = Console(highlight=False)
    print_report(report, console, indicators)
    if outputs := [str(path) for path in (*written, *options["reports"], options["tables"]) if path]:
        console.print(plain(f"Wrote {', '.join(outputs)}"), soft_wrap=True)
