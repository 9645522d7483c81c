"""Ship the adapters and the head of a saved stage: `python -m recipes.pair.export [FILE]`."""

import shutil
import sys
from pathlib import Path

import numpy as np
import torch

from mtqa_plugin.encoder.spec import ADAPTERS, LARGE
from mtqa_plugin.files import cache_folder
from recipes.calibrate_encoder import write_probes
from recipes.pair.train import STAGES, saved_stage


def export(saved: Path) -> None:
    """The weights ship in half precision. A build from other adapters is deleted."""
    weights = {
        name.removeprefix("network.").removeprefix("layers."): value.numpy()
        for name, value in torch.load(saved)["weights"].items()
        if name.startswith("network.")
    }
    np.savez(LARGE.data(ADAPTERS), **{name: value.astype(np.float16) for name, value in weights.items()})
    write_probes(LARGE)
    shutil.rmtree(cache_folder() / LARGE.build, ignore_errors=True)


if __name__ == "__main__":
    export(Path(sys.argv[1]) if sys.argv[1:] else saved_stage(list(STAGES)[-1]))
