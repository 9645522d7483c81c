"""Ship the mean of saved adapters and heads: `python -m recipes.pair.export [FILE]...`."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mtqa_plugin.encoder.spec import ADAPTERS, LARGE
from mtqa_plugin.files import cache_folder
from recipes.calibrate_encoder import write_probes
from recipes.pair.fit import mean_weights
from recipes.pair.train import final_snapshots


def export(saved: Sequence[Path] = ()) -> None:
    """The weights ship in half precision. A build from other adapters is deleted."""
    weights = {
        name.removeprefix("network.").removeprefix("layers."): value.numpy()
        for name, value in mean_weights(saved or final_snapshots()).items()
        if name.startswith("network.")
    }
    np.savez(LARGE.data(ADAPTERS), **{name: value.astype(np.float16) for name, value in weights.items()})
    write_probes(LARGE)
    shutil.rmtree(cache_folder() / LARGE.build, ignore_errors=True)


if __name__ == "__main__":
    export(list(map(Path, sys.argv[1:])))
