"""`mtqa evaluate`."""

from pathlib import Path
from typing import Any

import click

from mtqa_plugin.cli import labelled


@click.command("evaluate")
@click.option("--model", default="default", metavar="NAME|FILE", help="default, reference, light or a file.")
@labelled.label_options
@labelled.common_options
def command(model: str, **options: Any) -> None:
    """Measure a model against labelled segments, beside length alone.

    DATA is whatever `mtqa train` takes. Use segments that the model was not trained on.
    """
    from mtqa_plugin.model import SHIPPED, load_model
    from mtqa_plugin.training.dataset import read_dataset
    from mtqa_plugin.training.labels import load_mapping
    from mtqa_plugin.training.workflow import evaluate_model

    labelled.guard_outputs(options, read=[] if model in SHIPPED else [Path(model)])
    loaded, mapping = load_model(model, external=True), load_mapping(*options["labels"])
    dataset = read_dataset(options["data"], labelled.data_options(options, loaded.external))
    labelled.finish(evaluate_model(dataset, mapping, loaded, labelled.resources(options)), options)
