"""`mtqa reliability`."""

from typing import Any

import click

from mtqa_plugin.cli import labelled
from mtqa_plugin.engine.settings import names_of


@click.command("reliability")
@click.option("--metric", multiple=True, metavar="NAME,...", help="Test only these.")
@click.option("--accuracy", multiple=True, metavar="NAME,...", help="Metrics for which higher is better.")
@click.option("--error-rate", multiple=True, metavar="NAME,...", help="Metrics for which lower is better.")
@click.option(
    "--gamma", type=click.FloatRange(0, 1, min_open=True), help="Redundant from this gamma; 0.99 by default."
)
@click.option("--light", is_flag=True, help="Measure only the metrics that need no encoder.")
@labelled.common_options
def command(**options: Any) -> None:
    """Test metrics for redundancy and reliability.

    DATA is tables with a row a segment and a column a metric, or tables or JSON Lines with the texts
    source, target and reference, which are then measured.
    """
    from mtqa_plugin.training.reference_filter import REDUNDANT_GAMMA
    from mtqa_plugin.training.score_tables import analyse_metrics

    labelled.guard_outputs(options)
    report = analyse_metrics(
        options["data"],
        labelled.data_options(options),
        labelled.resources(options),
        only=names_of(options["metric"]),
        scales=dict.fromkeys(names_of(options["accuracy"]), "accuracy")
        | dict.fromkeys(names_of(options["error_rate"]), "error-rate"),
        encoder=not options["light"],
        gamma_limit=options["gamma"] or REDUNDANT_GAMMA,
    )
    labelled.finish(report, options, indicators=True)
