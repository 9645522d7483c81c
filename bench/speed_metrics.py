"""Reference-based measures beside the packages that define their values.

Each comparison first checks that both sides give the same values.
"""

import random
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from bench.harness import Comparison, best_command_time, best_time, read_rows
from mtqa_plugin.encoder.spec import BASE, WEIGHTS_FILE
from mtqa_plugin.engine.workers import usable_cores
from mtqa_plugin.measures.reference.corpus import Corpus
from mtqa_plugin.measures.reference.scorers import SCORERS
from mtqa_plugin.measures.reference.text import SplitText
from mtqa_plugin.scoring.run import score_systems

Pairs = Sequence[tuple[str, str]]


def sample(name: str, count: int) -> list[tuple[str, str]]:
    """Machine translations with their references, no reference twice, so that no cache helps either side."""
    rows = [row for row in read_rows(f"labelled/{name}") if row["reference"] and not row["human"]]
    random.Random(1).shuffle(rows)
    pairs = {" ".join(row["reference"].split()): " ".join(row["target"].split()) for row in rows}
    return [(target, reference) for reference, target in pairs.items()][:count]


def ours(name: str, pairs: Pairs) -> np.ndarray:
    scorer = next(scorer for scorer in SCORERS if name in scorer.names)
    corpus = Corpus(
        [SplitText(target) for target, _ in pairs], [[SplitText(reference)] for _, reference in pairs]
    )
    return scorer.per_segment(scorer.statistics(corpus))[name]


def by_sacrebleu(name: str, pairs: Pairs) -> list[float]:
    from sacrebleu.metrics import BLEU, CHRF, TER

    makers = {"bleu": partial(BLEU, effective_order=True), "chrf++": partial(CHRF, word_order=2), "ter": TER}
    metric = makers[name]()
    return [metric.sentence_score(target, [reference]).score / 100 for target, reference in pairs]


def compare(
    job: str, own: Callable, peer: Callable, peer_name: str, target: str, within: float
) -> Comparison:
    results = {}
    own_time = best_time(lambda: results.update(own=own()))
    peer_time = best_time(lambda: results.update(peer=peer()))
    np.testing.assert_allclose(results["own"], results["peer"], rtol=0, atol=within)
    return Comparison(job, own_time, peer_time, peer_name, target)


def segment_scores(label: str, pairs: Pairs) -> list[Comparison]:
    return [
        compare(
            f"{title} per segment, {len(pairs):,} {label}",
            partial(ours, name, pairs),
            partial(by_sacrebleu, name, pairs),
            "sacrebleu",
            "5 times",
            within=1e-9,
        )
        for name, title in (("bleu", "BLEU"), ("chrf++", "chrF++"), ("ter", "TER"))
    ]


def write_files(folder: Path, pairs: Pairs) -> tuple[Path, Path]:
    paths = folder / "system.txt", folder / "reference.txt"
    for path, lines in zip(paths, zip(*pairs, strict=True), strict=True):
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return paths


def command(folder: Path, pairs: Pairs) -> Comparison:
    system, reference = write_files(folder, pairs)
    own = ["score", "--reference", reference, system]
    peer = [reference, "--input", system, "--metrics", "bleu", "chrf", "ter", "--chrf-word-order", "2"]
    return Comparison(
        f"`mtqa score`, {len(pairs):,} news segments, start-up included",
        best_command_time("mtqa", own),
        best_command_time("sacrebleu", peer),
        "sacrebleu",
    )


def bertscore(folder: Path, pairs: Pairs) -> Comparison:
    """Both models are loaded beforehand, and both sides may use every core."""
    import torch
    from bert_score import BERTScorer
    from huggingface_hub import snapshot_download

    torch.set_num_threads(usable_cores())
    files = ["*.json", "*.model", WEIGHTS_FILE]
    weights = snapshot_download(BASE.repository, revision=BASE.revision, allow_patterns=files)
    peer = BERTScorer(model_type=weights, num_layers=BASE.layers, use_fast_tokenizer=True)
    system, reference = write_files(folder, pairs)

    def own() -> np.ndarray:
        board = score_systems([system], [reference], measures=["bertscore"], resamples=0)
        return board.systems[0].segments["bertscore-f"] / 100

    targets, references = map(list, zip(*pairs, strict=True))
    job = f"BERTScore, {len(pairs):,} news segments"
    return compare(
        job, own, lambda: peer.score(targets, references)[2].numpy(), "bert-score", "3 times", 0.02
    )


def run(quick: bool) -> list[Comparison]:
    news = sample("train/wmt20-news.en-de", 100 if quick else 1400)
    comparisons = [
        *segment_scores("news segments", news),
        *segment_scores("review sentences", sample("train/qrev.en-hr", 100 if quick else 1000)),
    ]
    with TemporaryDirectory() as name:
        folder = Path(name)
        comparisons += [command(folder, news[:40]), command(folder, news)]
        comparisons.append(bertscore(folder, news[: 40 if quick else 150]))
    return comparisons
