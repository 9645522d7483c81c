"""Run the stages of training in turn: `python -m recipes.pair.train`."""

from pathlib import Path

import torch

from mtqa_plugin.encoder import spec
from mtqa_plugin.encoder.checkpoint import Checkpoint
from recipes.pair import mixture
from recipes.pair.fit import Learner, Stage, fit, published, snapshots
from recipes.pair.network import Network

STAGES = {
    "pair-1": Stage(mixture.first_stage, [(0, 0), (0.04, 6e-4), (1, 5e-4)]),
    "pair-2": Stage(mixture.second_stage, [(0, 0), (0.02, 5e-4), (1, 3.5e-4)]),
    "pair-3": Stage(mixture.third_stage, [(0, 0), (0.02, 3.5e-4), (1, 0)]),
    "pair-4": Stage(mixture.fourth_stage, [(0, 0), (0.05, 2.5e-4), (1, 0)]),
    "pair-5": Stage(mixture.fifth_stage, [(0, 0), (0.03, 3.5e-4), (1, 3e-4)]),
    "pair-6": Stage(mixture.sixth_stage, [(0, 0), (0.02, 3e-4), (1, 2e-4)]),
    "pair-7": Stage(mixture.seventh_stage, [(0, 0), (0.1, 1e-4), (1, 0)], ["pair-5", "pair-6"]),
}


def final_snapshots() -> list[Path]:
    """Those whose mean is shipped."""
    return snapshots(list(STAGES)[-1])


def new_learner() -> Learner:
    torch.manual_seed(0)
    with published(spec.WEIGHTS_FILE).open("rb") as stream:
        return Learner(Network(Checkpoint(stream).read))


def train() -> None:
    torch.set_num_threads(1)
    torch.set_float32_matmul_precision("medium")  # The adapters then use bfloat16 where the processor has it.
    learner = new_learner()
    for name, stage in STAGES.items():
        fit(learner, name, stage)


if __name__ == "__main__":
    train()
