"""The default and the fast check beside the forward pass of an encoder of CometKiwi's size."""

import time
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.harness import Comparison, best_time, read_rows, run_command
from bench.speed_check import NEWS_TERMS, write_xliff
from mtqa_plugin import check_file
from mtqa_plugin.encoder.loading import load_encoder
from mtqa_plugin.encoder.spec import BASE, LARGE
from mtqa_plugin.engine.workers import usable_cores

PEER_SAMPLE = 60
SPECIAL_TOKENS = 4
MODELS = {"default": (LARGE, "10 times, floor 6", "under 1,500 MB"), "fast": (BASE, "35 times", "")}


def peer_seconds_a_token(lengths: list[int]) -> float:
    """24 layers of width 1024, random weights, torch fp32 on all cores, one unpadded pair at a time."""
    import torch
    from transformers import XLMRobertaConfig, XLMRobertaModel

    torch.set_num_threads(usable_cores())
    size = {
        "hidden_size": 1024,
        "num_hidden_layers": 24,
        "num_attention_heads": 16,
        "intermediate_size": 4096,
    }
    model = XLMRobertaModel(XLMRobertaConfig(vocab_size=1000, **size), add_pooling_layer=False).eval()
    pairs = [torch.randint(4, 1000, (1, length)) for length in lengths]
    with torch.inference_mode():
        model(pairs[0])
        start = time.perf_counter()
        for pair in pairs:
            model(pair)
    return (time.perf_counter() - start) / sum(lengths)


def run(quick: bool) -> list[Comparison]:
    pairs = [(row["source"], row["target"]) for row in read_rows("parallel/ntrex.en-sk")][
        : 300 if quick else None
    ]
    lengths = [
        sum(len(load_encoder(BASE).tokenise(text)[0]) for text in pair) + SPECIAL_TOKENS for pair in pairs
    ]
    with get_context("spawn").Pool(1) as apart:
        peer = apart.apply(peer_seconds_a_token, [lengths[:: len(lengths) // PEER_SAMPLE]]) * sum(lengths)
    rows = []
    with TemporaryDirectory() as name:
        job, output = write_xliff(Path(name, "job.xlf"), pairs), Path(name, "out.xlf")
        for model, (spec, aim, memory) in MODELS.items():
            load_encoder(spec)
            arguments = ["check", job, "-t", NEWS_TERMS, "-o", output, "--no-cache", "--model", model]
            command = run_command("mtqa", arguments)
            library = best_time(
                partial(check_file, job, output=output, termbase=NEWS_TERMS, cache=False, model=model), 1
            )
            title = f"check --model {model}, {len(pairs):,} news segments"
            rows += [
                Comparison(f"{title}, command", command.seconds, peer, "CometKiwi's size", aim),
                Comparison(f"{title}, library", library, peer, "CometKiwi's size", aim),
                Comparison(f"{title}, peak memory", command.megabytes, target=memory, unit="MB"),
            ]
    return rows
