"""The training loop, and the head's answers for many examples."""

import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from mtqa_plugin.files import write_atomically
from mtqa_plugin.measures.word_head import CHANNELS, PLANTED
from recipes.examples import Example
from recipes.head.batches import Tensors, steps, tensors
from recipes.states import StateStore

WARM_UP = 0.04
STEPS_A_CHECKPOINT = 500
UNMARKED_WEIGHT = 0.3  # Raters miss errors, so an unmarked word is only likely to be sound.


def rater_group(example: Example) -> str:
    return "planted" if example.planted else f"{example.set} {example.pair}"


class Learner(nn.Module):
    """The head, with offsets that take up each group of raters' strictness and are then thrown away."""

    def __init__(self, head: nn.Module, examples: Sequence[Example]):
        super().__init__()
        self.head = head
        self.groups = sorted({rater_group(example) for example in examples})
        self.strictness = nn.Parameter(torch.zeros(len(self.groups), 2, len(CHANNELS)))

    @torch.no_grad()
    def expect_strict(self, examples: Sequence[Example]) -> None:
        """Start these raters off as strict, or the head would learn that their language is mostly wrong."""
        for group in {rater_group(example) for example in examples}:
            offsets = self.strictness[self.groups.index(group)]
            offsets[:], offsets[:, PLANTED] = 1, 0

    def scores(self, batch: Tensors) -> tuple[Tensor, Tensor]:
        """Log-odds of each token, and of each segment: the odds of its tokens add up."""
        with torch.autocast("cpu", torch.bfloat16):
            tokens = self.head(batch.vectors, batch.facts, batch.present)
        return tokens, tokens.masked_fill(~batch.present[..., None], -torch.inf).logsumexp(dim=1)

    def loss(self, examples: Sequence[Example], batch: Tensors) -> Tensor:
        tokens, segments = self.scores(batch)
        offsets = self.strictness[[self.groups.index(rater_group(example)) for example in examples]]
        offsets = torch.where(
            torch.tensor([each.anchor for each in examples])[:, None, None], offsets.detach(), offsets
        )
        weights = torch.full((len(examples), 1, len(CHANNELS)), 0.15)
        weights[:, 0, PLANTED] = torch.tensor(
            [[0.3 if each.planted else 0.3 * UNMARKED_WEIGHT] for each in examples]
        )
        token_offsets = offsets[:, :1].clone()
        token_offsets[..., PLANTED] = 0
        loss = known_loss(tokens + token_offsets, batch.token_labels) * weights
        return (loss.sum() + 0.5 * known_loss(segments + offsets[:, 1], batch.segment_labels).sum()) / 32


def known_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return (
        functional.binary_cross_entropy_with_logits(logits, labels.nan_to_num(), reduction="none")
        * ~labels.isnan()
    )


def fit(
    learner: Learner, examples: Sequence[Example], store: StateStore, rate: float, checkpoint: Path
) -> None:
    """One pass over `examples`. It goes on from `checkpoint` if that exists, and ends there too."""
    plan = list(steps(examples, store, np.random.default_rng(torch.initial_seed())))
    groups = [
        {"params": learner.head.parameters(), "lr": rate, "weight_decay": 0.05},
        {"params": [learner.strictness], "lr": 0.01, "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP * len(plan)), 1 - step / len(plan))
    )
    parts = (learner, optimiser, schedule)
    if checkpoint.exists():
        for part, state in zip(parts, torch.load(checkpoint), strict=True):
            part.load_state_dict(state)
    learner.train()
    losses, began = [], time.monotonic()
    for step in range(schedule.last_epoch, len(plan)):
        chosen = [examples[at] for at in plan[step]]
        loss = learner.loss(chosen, tensors(chosen, store))
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(learner.parameters(), 5.0)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if (step + 1) % STEPS_A_CHECKPOINT == 0 or step + 1 == len(plan):
            with write_atomically(checkpoint) as file:
                torch.save([part.state_dict() for part in parts], file)
            print(
                f"{step + 1}/{len(plan)}: loss {np.mean(losses):.3f}, {time.monotonic() - began:.0f} s",
                flush=True,
            )
            losses = []
