"""What int8 costs the default model: its ranking beside that of the same weights in fp32."""

import numpy as np
import torch

from bench.accuracy_model import MAPPING, machine_rows
from bench.publishing import publish, table
from mtqa_plugin.encoder.loading import load_encoder
from mtqa_plugin.encoder.pairs import head_scores, read_pairs
from mtqa_plugin.encoder.spec import LARGE
from mtqa_plugin.encoder.tokens import sequence_of
from mtqa_plugin.segment import OUTCOMES
from mtqa_plugin.training.ranking import auc
from mtqa_plugin.training.rows import outcomes_of
from recipes.calibrate_encoder import fp32_model

SAMPLE = 3  # Every third row.


def main() -> None:
    rows = machine_rows("model-labelled/judge/mt-flores.en-sk")[::SAMPLE]
    pairs, labels = [(row.segment.source, row.segment.target) for row in rows], outcomes_of(rows, MAPPING)
    encoder, model = load_encoder(LARGE), fp32_model(LARGE, adapted=True)
    int8, fp32 = np.array([scored.whole for (scored,) in read_pairs(encoder, pairs)]), []
    for pair in pairs:
        ids = torch.tensor(sequence_of(*(encoder.tokenise(text).ids for text in pair)))
        scores = head_scores(model(ids[None]).last_hidden_state[0].numpy(), LARGE)
        fp32.append(np.logaddexp.reduce(scores[:, len(OUTCOMES) :]))
    lines = [
        [name, *(f"{auc(labels[:, at], each[:, at]):.4f}" for each in (np.array(fp32), int8))]
        for at, name in enumerate(OUTCOMES[:2])
    ]
    title = f"The head's AUC on {len(rows)} model-labelled Slovak translations"
    publish("int8", "What int8 costs", "bench.accuracy_int8", table(["Error", "fp32", "int8"], lines, title))


if __name__ == "__main__":
    main()
