"""Which encoder mtqa uses, and the files that a build of it consists of."""

from pathlib import Path

import numpy as np

REPOSITORY = "FacebookAI/xlm-roberta-base"
REVISION = "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
LAYERS = 8
WIDTH = 768
HEADS = 12
VOCABULARY = 250_002
WINDOW = 510  # Tokens in one pass, besides the two that open and close it.
OPEN, CLOSE, UNKNOWN = 0, 2, 3

# Raise the last number whenever a build would give other states.
BUILD = f"xlm-roberta-base-{REVISION[:8]}-{LAYERS}-layers-1"

WEIGHTS_FILE = "model.safetensors"
TOKENIZER_FILE = "sentencepiece.bpe.model"
GRAPH_FILE = "encoder.onnx"
EMBEDDINGS_FILE = "embeddings.int8"
EMBEDDING_ROW = np.dtype([("scale", "<f4"), ("values", "i1", WIDTH)])
EMBEDDINGS_SHA256 = "23acaf6bb4a63bba3103cf6f82ebfe974a4060abc8830d81a683fdc786ceee7b"

CALIBRATION = Path(__file__).with_name("calibration.json")
PROBES = Path(__file__).with_name("probes.json")
STATE_MOMENTS = Path(__file__).with_name("state_moments.npy")  # Each channel's mean and deviation.
EMBEDDING_MEAN = Path(__file__).with_name("embedding_mean.npy")  # Of the commoner tokens.
