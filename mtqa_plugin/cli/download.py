from pathlib import Path

import click


@click.command()
@click.option(
    "--encoder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Build from this folder's copy of FacebookAI/xlm-roberta-base, with no network.",
)
def command(encoder: Path | None) -> None:
    """Fetch the encoder's weights (1 GB) and build it, so that no later run needs the network."""
    from mtqa_plugin.encoder.runtime import built_folder

    folder = built_folder(encoder)
    megabytes = sum(file.stat().st_size for file in folder.iterdir()) / 1e6
    click.echo(f"The encoder is ready in {folder} and takes {megabytes:.0f} MB.")
