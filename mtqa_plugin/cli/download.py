from pathlib import Path

import click


@click.command()
@click.option(
    "--model",
    "models",
    multiple=True,
    default=["default"],
    metavar="NAME|FILE",
    help="May be repeated. `fast` has the small encoder, which score, align and profile use too.",
)
@click.option(
    "--encoder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Build from this folder's copy of the published weights, with no network.",
)
def command(models: tuple[str, ...], encoder: Path | None) -> None:
    """Fetch and build a model's encoder (2 GB for the default), so that no check needs the network."""
    from mtqa_plugin.encoder.loading import built_folder
    from mtqa_plugin.measures.measurer import Measurer
    from mtqa_plugin.model import load_model

    needed = Measurer(
        [predictor for name in models if name != "none" for predictor in load_model(name).predictors]
    )
    for spec in needed.encoders:
        folder = built_folder(spec, encoder)
        megabytes = sum(file.stat().st_size for file in folder.iterdir()) / 1e6
        click.echo(f"The encoder is ready in {folder} and takes {megabytes:.0f} MB.")
    if not needed.encoders:
        click.echo("This model needs no download.")
