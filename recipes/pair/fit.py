"""The training loop. It saves every few minutes and goes on from there."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from mtqa_plugin.encoder import spec
from mtqa_plugin.encoder.spec import LARGE
from mtqa_plugin.encoder.tokens import Tokenizer, sequence_of
from mtqa_plugin.files import write_atomically
from mtqa_plugin.segment import CATEGORIES, OUTCOMES
from recipes.data import WORK, kept
from recipes.examples import Example
from recipes.pair.network import Network

TOKENS_A_STEP = 1000
LONGEST_PAIR = 260
TOKEN_WEIGHT, SEGMENT_WEIGHT = 0.3, 0.5
STEPS_A_SAVE = 50
# People differ threefold in how much they mark, so each of their sets has an offset, which does not ship.
RATED_SETS = ("qrev", "biomqm", "wmt20-news", "wmt21-news", "wmt23-sxs", "wmt23")


class Lesson(NamedTuple):
    """An example as the network takes it. NaN stands for a label that is unknown."""

    ids: np.ndarray
    token_labels: np.ndarray
    segment_labels: np.ndarray
    rated_set: int  # From 1 for RATED_SETS, else 0.


def published(name: str) -> Path:
    return Path(hf_hub_download(LARGE.repository, name, revision=LARGE.revision))


@cache
def tokenizer() -> Tokenizer:
    return Tokenizer(published(spec.TOKENIZER_FILE))


def lesson_of(example: Example) -> Lesson:
    (source, _), (target, offsets) = map(tokenizer(), (example.source, example.target))
    ids = sequence_of(source, target)
    by_rater: dict[str, np.ndarray] = {}
    unknown = np.zeros((len(target), len(OUTCOMES)), bool)
    unknown[:, 2:] = [category not in example.expressible for category in CATEGORIES]
    for span in (span for span in example.spans if not span.in_source):
        inside = (offsets[:, 0] < span.end) & (offsets[:, 1] > span.start)
        marked = by_rater.setdefault(span.rater, np.zeros_like(unknown))
        marked[inside] |= [True, span.major, *(category in span.categories for category in CATEGORIES)]
        unknown[inside, 2:] |= [category in span.maybe for category in CATEGORIES]
    shares = sum(by_rater.values(), np.zeros(unknown.shape)) / example.raters
    token_labels = np.full((len(ids), len(OUTCOMES)), np.nan, np.float32)
    # An error with no place leaves every word in doubt.
    if by_rater or not example.share:
        token_labels[len(source) + 3 : -1] = np.where(unknown & (shares == 0), np.nan, shares)
    segment_labels = np.array([example.share, example.major_share, *example.outcomes[1:]])
    rated_set = RATED_SETS.index(example.set) + 1 if example.set in RATED_SETS else 0
    return Lesson(ids, token_labels, segment_labels.astype(np.float32), rated_set)


def batches(lessons: Sequence[Lesson]) -> Iterator[list[Lesson]]:
    batch: list[Lesson] = []
    for lesson in lessons:
        batch.append(lesson)
        if sum(len(each.ids) for each in batch) >= TOKENS_A_STEP:
            yield batch
            batch = []
    if batch:
        yield batch


def segment_log_odds(scores: Tensor, lessons: Sequence[Lesson]) -> Tensor:
    parts = scores[:, len(OUTCOMES) :].split([len(each.ids) for each in lessons])
    return torch.stack([part.logsumexp(0) for part in parts])


def known_loss(log_odds: Tensor, labels: np.ndarray) -> Tensor:
    known = torch.from_numpy(~np.isnan(labels))
    return cross_entropy(log_odds[known], torch.from_numpy(labels)[known], reduction="sum")


class Learner(nn.Module):
    def __init__(self, network: Network):
        super().__init__()
        self.network = network
        self.offsets = nn.Embedding(len(RATED_SETS) + 1, 2 * len(OUTCOMES), padding_idx=0)
        nn.init.zeros_(self.offsets.weight)

    def loss(self, batch: Sequence[Lesson]) -> Tensor:
        sets = np.repeat([each.rated_set for each in batch], [len(each.ids) for each in batch])
        # The factor lets the offsets move faster than the weights.
        scores = self.network([each.ids for each in batch]) + 20 * self.offsets(torch.from_numpy(sets))
        tokens = known_loss(scores[:, : len(OUTCOMES)], np.concatenate([each.token_labels for each in batch]))
        segments = known_loss(
            segment_log_odds(scores, batch), np.stack([each.segment_labels for each in batch])
        )
        return (TOKEN_WEIGHT * tokens + SEGMENT_WEIGHT * segments) / 15

    def gradients(self, batch: Sequence[Lesson]) -> tuple[float, Sequence[Tensor]]:
        torch.set_num_threads(1)  # The setting is a thread's own.
        loss = self.loss(batch)
        return loss.item(), torch.autograd.grad(loss, list(self.parameters()))


class Stage(NamedTuple):
    examples: Callable[[], list[Example]]
    rates: Sequence[tuple[float, float]]  # Shares of the pass, each with the learning rate there.
    averages: Sequence[str] = ()  # It starts from the mean of these stages' snapshots, if any are named.


def saved_stage(name: str) -> Path:
    return WORK / f"{name}.pt"


def snapshot(name: str, step: int) -> Path:
    return WORK / f"{name}-step-{step:05}.pt"


def snapshots(name: str) -> list[Path]:
    return sorted(WORK.glob(f"{name}-step-*.pt"))


def mean_weights(paths: Iterable[Path]) -> dict[str, Tensor]:
    """A step sees few errors, so the weights wander. Their mean ranks better than any one of them."""
    every = [torch.load(path)["weights"] for path in paths]
    return {name: torch.stack([weights[name] for weights in every]).mean(0) for name in every[0]}


def save(state: dict[str, object], path: Path) -> None:
    with write_atomically(path) as file:
        torch.save(state, file)


def fit(learner: Learner, name: str, stage: Stage) -> None:
    """One pass over the stage's examples in their order, or what is left of it."""
    lessons = (
        lesson for lesson in map(lesson_of, kept(name, stage.examples)) if len(lesson.ids) <= LONGEST_PAIR
    )
    steps, done = list(batches(list(lessons))), 0
    optimiser = torch.optim.AdamW(learner.parameters(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    if saved_stage(name).exists():
        saved = torch.load(saved_stage(name))
        learner.load_state_dict(saved["weights"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]
    elif stage.averages:
        learner.load_state_dict(mean_weights(path for each in stage.averages for path in snapshots(each)))
        save({"weights": learner.state_dict()}, snapshot(name, 0))
    elif not learner.network.moments.any():
        with torch.no_grad():
            states = torch.cat([learner.network.states([each.ids for each in batch]) for batch in steps[:5]])
        learner.network.moments.copy_(torch.stack([states.mean(0), states.std(0)]))
    pool, losses, began = ThreadPoolExecutor(2), [], time.monotonic()
    for step, batch in enumerate(steps[done:], done + 1):
        # Half a batch fits the processor's cache, and two halves use two cores.
        parts = list(pool.map(learner.gradients, filter(None, (batch[::2], batch[1::2]))))
        losses.append(sum(loss for loss, _ in parts))
        for parameter, *gradients in zip(learner.parameters(), *(each for _, each in parts), strict=True):
            parameter.grad = sum(gradients)
        nn.utils.clip_grad_norm_(learner.parameters(), 3.0)
        optimiser.param_groups[0]["lr"] = float(np.interp(step / len(steps), *np.transpose(stage.rates)))
        optimiser.step()
        if step % STEPS_A_SAVE == 0 or step == len(steps):
            weights = {"weights": learner.state_dict()}
            save(weights, snapshot(name, step))
            save(weights | {"optimiser": optimiser.state_dict(), "step": step}, saved_stage(name))
            pace = (time.monotonic() - began) / len(losses)
            print(
                f"{name}: step {step} of {len(steps)}, loss {np.mean(losses):.3f}, {pace:.2f} s a step",
                flush=True,
            )
            losses, began = [], time.monotonic()
