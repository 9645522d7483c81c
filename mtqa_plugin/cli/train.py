"""`mtqa train`."""

from pathlib import Path
from typing import Any

import click

from mtqa_plugin.cli import labelled
from mtqa_plugin.engine.settings import names_of, share_of
from mtqa_plugin.errors import MtqaError


def show_labels(ctx: click.Context, param: click.Parameter, wanted: bool) -> None:
    if wanted:
        from mtqa_plugin.training.labels import SHIPPED_MAPPING

        click.echo(SHIPPED_MAPPING.read_text(encoding="utf-8"), nl=False)
        ctx.exit()


@click.command("train")
@click.option(
    "-o", "--output", type=labelled.FILE, required=True, metavar="MODEL.json", help="The new model."
)
@click.option(
    "--base",
    default="default",
    metavar="NAME|FILE",
    help="The model to adapt, or whose predictors to use: default, reference, fast, light or a file.",
)
@click.option("--adapt/--from-scratch", default=None, help="By default, up to 1,000 segments adapt the base.")
@click.option("--paper", is_flag=True, help="The published method to the letter; needs references.")
@labelled.label_options
@click.option(
    "--show-labels",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=show_labels,
    help="Print the shipped mapping of labels, and stop.",
)
@click.option("--predictor", "predictors", multiple=True, metavar="NAME,...", help="Choose only among these.")
@click.option(
    "--extra", multiple=True, metavar="COLUMN,...", help="Outside scores in the data, such as COMET."
)
@click.option(
    "--false-alarms", default="10%", metavar="SHARE", help="Sound segments to flag; 10% by default."
)
@click.option(
    "--intercept", default="", metavar="SET", help="The set whose error rate to keep; the largest by default."
)
@click.option("--credit", "credits", multiple=True, metavar="TEXT", help="A credit for the data.")
@click.option("--name", help="What notes and reports call the model; its file's name by default.")
@click.option(
    "--seed", type=click.IntRange(0), default=0, metavar="N", help="The same seed gives the same model."
)
@labelled.common_options
def command(output: Path, **options: Any) -> None:
    """Fit a model on annotations or post-edits.

    DATA is annotated tables or JSON Lines, tables with raw MT and its post-edit, bilingual files that keep
    the raw MT, or folders of these. Without --report, MODEL.report.html and MODEL.report.json are written.
    """
    from mtqa_plugin.model import SHIPPED, save_model
    from mtqa_plugin.training.data import FitOptions
    from mtqa_plugin.training.dataset import read_dataset
    from mtqa_plugin.training.labels import load_mapping, set_key
    from mtqa_plugin.training.workflow import Plan, train

    if output.suffix.lower() != ".json":
        raise MtqaError("a model's name must end in .json", output)
    options["reports"] = options["reports"] or [
        output.with_suffix(f".report.{end}") for end in ("html", "json")
    ]
    labelled.guard_outputs(
        options, written=[output], read=[] if options["base"] in SHIPPED else [Path(options["base"])]
    )
    fit_options = FitOptions(
        name=options["name"] or output.stem,
        seed=options["seed"],
        paper=options["paper"],
        intercept_set=set_key(options["intercept"]),
        false_alarms=share_of(options["false_alarms"], "share of false alarms"),
    )
    predictors, scores = names_of(options["predictors"]), names_of(options["extra"])
    plan = Plan(fit_options, options["base"], options["adapt"], predictors, scores, options["credits"])
    mapping = load_mapping(*options["labels"])
    dataset = read_dataset(options["data"], labelled.data_options(options, scores))
    model, report = train(dataset, mapping, plan, labelled.resources(options))
    save_model(model, output)
    labelled.finish(report, options, written=[output])
