"""Run the stages of training in turn: `python -m recipes.pair.train`."""

from pathlib import Path

import torch

from mtqa_plugin.encoder import spec
from mtqa_plugin.encoder.checkpoint import Checkpoint
from recipes.data import WORK, kept
from recipes.pair import mixture
from recipes.pair.fit import Learner, fit, published
from recipes.pair.network import Network

STAGES = {
    "pair-1": (mixture.first_stage, [(0, 0), (0.04, 6e-4), (1, 5e-4)]),
    "pair-2": (mixture.second_stage, [(0, 5e-4), (1, 3.5e-4)]),
    "pair-3": (mixture.third_stage, [(0, 3.5e-4), (1, 0)]),
    "pair-4": (mixture.fourth_stage, [(0, 0), (0.05, 2.5e-4), (1, 0)]),
}


def saved_stage(name: str) -> Path:
    return WORK / f"{name}.pt"


def new_learner() -> Learner:
    torch.manual_seed(0)
    with published(spec.WEIGHTS_FILE).open("rb") as stream:
        return Learner(Network(Checkpoint(stream).read))


def train() -> None:
    torch.set_num_threads(1)
    torch.set_float32_matmul_precision("medium")  # The adapters then use bfloat16 where the processor has it.
    learner, before = new_learner(), None
    for name, (examples, rates) in STAGES.items():
        fit(learner, kept(name, examples), rates, saved_stage(name), before)
        before = saved_stage(name)


if __name__ == "__main__":
    train()
