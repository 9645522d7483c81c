"""Find the channels that must stay in fp32, the fixed int8 scales, and the vectors that check a build."""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from transformers import XLMRobertaModel, logging

from bench.harness import SHARED, read_rows
from mtqa_plugin.encoder.build import adapted_layer
from mtqa_plugin.encoder.spec import (
    BASE,
    CALIBRATION,
    EMBEDDING_MEAN,
    LARGE,
    PROBES,
    STATE_MOMENTS,
    EncoderSpec,
)
from mtqa_plugin.encoder.tokens import sequence_of
from recipes.pair.fit import tokenizer

OUTLIER_CHANNELS = 16
LOUD_NEURONS = 32
COMMON_TOKENS = 60_000
PROBE_CHANNELS = 24
PROBE_TEXTS = ("Close the valve.", "Ventil bol zatvorený.", "Закройте клапан.", "バルブを閉じる")


def fp32_model(spec: EncoderSpec, adapted: bool) -> XLMRobertaModel:
    logging.set_verbosity_error()  # It would list every layer that is left out.
    model = XLMRobertaModel.from_pretrained(
        spec.repository, revision=spec.revision, num_hidden_layers=spec.layers, add_pooling_layer=False
    )
    published = model.requires_grad_(False).state_dict()
    for number, layer in enumerate(model.encoder.layer if adapted else ()):
        tensors = adapted_layer(spec, lambda name: published[name].numpy(), number)
        layer.load_state_dict({name: torch.tensor(tensors(name)) for name in layer.state_dict()})
    return model.eval()


def states(model: XLMRobertaModel, *texts: str) -> list[np.ndarray]:
    """The embeddings, then each layer's states, without the first and the last token."""
    ids = torch.tensor(sequence_of(*(tokenizer()(text).ids for text in texts)))
    return [layer[0, 1:-1].numpy() for layer in model(ids[None], output_hidden_states=True).hidden_states]


def loudest(inputs: np.ndarray, count: int) -> list[int]:
    return sorted(np.argsort(-(inputs**4).mean(axis=0))[:count].tolist())


def fixed_scale(inputs: np.ndarray) -> dict[str, Any]:
    outliers = loudest(inputs, OUTLIER_CHANNELS)
    peaks = np.abs(np.delete(inputs, outliers, axis=1)).max(axis=1)
    return {"outliers": outliers, "limit": round(float(np.percentile(peaks, 99)), 3)}


def calibrate(layers: Sequence[torch.nn.Module], run: Callable[[], object]) -> list[dict[str, Any]]:
    """What `Graph.layer` needs to know of the values that `run` sends through each layer."""
    watched = ("attention.self.query", "intermediate.dense", "output.dense")
    seen = defaultdict(list)

    def record(module: torch.nn.Module, inputs: tuple[torch.Tensor]) -> None:
        seen[module].append(inputs[0].flatten(0, -2).float().numpy())

    modules = [[layer.get_submodule(name) for name in watched] for layer in layers]
    hooks = [module.register_forward_pre_hook(record) for group in modules for module in group]
    with torch.inference_mode():
        run()
    for hook in hooks:
        hook.remove()
    return [
        {
            "attention": fixed_scale(np.concatenate(seen[query])),
            "feed_forward": fixed_scale(np.concatenate(seen[up])),
            "loud_neurons": loudest(np.concatenate(seen[down]), LOUD_NEURONS),
        }
        for query, up, down in modules
    ]


def sample_texts(spec: EncoderSpec) -> list[tuple[str, ...]]:
    """News in many languages, whole and cut short; in pairs for the encoder that reads pairs."""
    files = sorted(file.name.split(".jsonl")[0] for file in (SHARED / "data/parallel").glob("ntrex.*"))
    step = 500 if spec == LARGE else 200
    rows = [row for at, name in enumerate(files) for row in read_rows(f"parallel/{name}")[at * 9 :: step]]
    if spec == LARGE:
        samples = [(row["source"], row["target"]) for row in rows]
    else:
        samples = [(row["target"],) for row in rows] + [(row["source"],) for row in rows[::3]]
    return samples + [tuple(" ".join(text.split()[:3]) for text in texts) for texts in samples[::2]]


def write_calibration(spec: EncoderSpec) -> None:
    model, aligning = fp32_model(spec, adapted=False), []
    layers = calibrate(
        model.encoder.layer,
        lambda: aligning.extend(states(model, *texts)[spec.aligning_layer] for texts in sample_texts(spec)),
    )
    tokens = np.concatenate(aligning)
    np.save(spec.data(STATE_MOMENTS), np.stack([tokens.mean(axis=0), tokens.std(axis=0)]))
    spec.data(CALIBRATION).write_text("[\n" + ",\n".join(map(json.dumps, layers)) + "\n]\n")
    if spec == BASE:
        common = model.embeddings.word_embeddings.weight[:COMMON_TOKENS]
        np.save(spec.data(EMBEDDING_MEAN), common.numpy().mean(axis=0))


def write_probes(spec: EncoderSpec) -> None:
    model = fp32_model(spec, adapted=True)
    probes = {
        text: states(model, text)[-1][:, :PROBE_CHANNELS].astype(float).round(3).tolist()
        for text in PROBE_TEXTS
    }
    spec.data(PROBES).write_text(json.dumps(probes, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    # Named one at a time, because new scales change an encoder's values and so need a new version of it.
    encoder = {each.model: each for each in (BASE, LARGE)}[sys.argv[1]]
    write_calibration(encoder)
    write_probes(encoder)
