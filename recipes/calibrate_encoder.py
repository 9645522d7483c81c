"""Find the channels that must stay in fp32, the fixed int8 scales, and the vectors that check a build."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoTokenizer, XLMRobertaModel, logging

from bench.harness import SHARED, read_rows
from mtqa_plugin.encoder import spec

OUTLIER_CHANNELS = 16
LOUD_NEURONS = 32
COMMON_TOKENS = 60_000
PROBE_CHANNELS = 24
PROBE_TEXTS = ("Close the valve.", "Ventil bol zatvorený.", "Закройте клапан.", "バルブを閉じる")


def published_model(layers: int) -> XLMRobertaModel:
    logging.set_verbosity_error()  # It would list every layer that is left out.
    return XLMRobertaModel.from_pretrained(
        spec.REPOSITORY, revision=spec.REVISION, num_hidden_layers=layers, add_pooling_layer=False
    ).eval()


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


def main() -> None:
    model = published_model(spec.LAYERS)
    tokenizer = AutoTokenizer.from_pretrained(spec.REPOSITORY, revision=spec.REVISION)
    files = sorted(file.name.split(".jsonl")[0] for file in (SHARED / "data/parallel").glob("ntrex.*"))
    rows = [row for at, name in enumerate(files) for row in read_rows(f"parallel/{name}")[at * 9 :: 200]]
    texts = [row["target"] for row in rows] + [row["source"] for row in rows[::3]]
    texts += [" ".join(text.split()[:3]) for text in texts[::2]]

    def states(text: str) -> torch.Tensor:
        return model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0, 1:-1].detach()

    outputs: list[torch.Tensor] = []
    layers = calibrate(model.encoder.layer, lambda: outputs.extend(map(states, texts)))
    tokens = torch.cat(outputs).numpy()
    np.save(spec.STATE_MOMENTS, np.stack([tokens.mean(axis=0), tokens.std(axis=0)]))
    np.save(
        spec.EMBEDDING_MEAN,
        model.embeddings.word_embeddings.weight[:COMMON_TOKENS].detach().numpy().mean(axis=0),
    )
    spec.CALIBRATION.write_text("[\n" + ",\n".join(map(json.dumps, layers)) + "\n]\n")
    probes = {
        text: states(text)[:, :PROBE_CHANNELS].double().numpy().round(3).tolist() for text in PROBE_TEXTS
    }
    spec.PROBES.write_text(json.dumps(probes, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
