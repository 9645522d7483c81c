"""The encoders that mtqa uses, and the files that a build of one consists of."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mtqa_plugin.encoder.tokens import VOCABULARY

WINDOW = 510  # Tokens in one pass, besides the two that open and close it.
HEAD_WIDTH = 64  # Channels in one attention head.

WEIGHTS_FILE = "model.safetensors"
TOKENIZER_FILE = "sentencepiece.bpe.model"
EMBEDDINGS_FILE = "embeddings.int8"


@dataclass(frozen=True)
class EncoderSpec:
    """The first layers of a published XLM-R model. What mtqa ships for it lies in `data/<name>/`."""

    name: str
    model: str  # The shipped model that users know it by.
    repository: str
    revision: str
    layers: int
    width: int
    embeddings_sha256: str
    version: int  # Raise it whenever a build would give other results.
    aligning_layer: int  # The layer whose states tell which words translate each other.
    # onnxruntime's fused layer norm is six times slower than its plain one, and rounds differently.
    fused_norm: bool = False

    @property
    def build(self) -> str:
        """The name of the built folder, which is also part of the signatures in model files."""
        return f"{self.name}-{self.revision[:8]}-{self.layers}-layers-{self.version}"

    @property
    def embedding_row(self) -> np.dtype:
        return np.dtype([("scale", "<f4"), ("values", "i1", self.width)])

    @property
    def layer_bytes(self) -> int:
        return 4 * 12 * self.width**2

    @property
    def download_bytes(self) -> int:
        return 4 * self.width * VOCABULARY + self.layers * self.layer_bytes

    def data(self, name: str) -> Path:
        return Path(__file__).with_name("data") / self.name / name


# It reads each text alone, as published.
BASE = EncoderSpec(
    name="xlm-roberta-base",
    model="fast",
    repository="FacebookAI/xlm-roberta-base",
    revision="e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    layers=8,
    width=768,
    embeddings_sha256="23acaf6bb4a63bba3103cf6f82ebfe974a4060abc8830d81a683fdc786ceee7b",
    version=1,
    aligning_layer=8,
    fused_norm=True,  # Users' model files rest on the values that it gives.
)
# It reads a source and its target together, with our adapters merged in and our head on top.
LARGE = EncoderSpec(
    name="xlm-roberta-large",
    model="default",
    repository="FacebookAI/xlm-roberta-large",
    revision="c23d21b0620b635a76227c604d44e43a9f0ee389",
    layers=20,
    width=1024,
    embeddings_sha256="bdc98c1697f13d02a8131489fefe38e562bd0080f7fd0116b9c3e9ad710c2873",
    version=2,
    aligning_layer=10,
)

CALIBRATION = "calibration.json"  # The int8 scales, and the channels that stay in fp32.
PROBES = "probes.json"  # A few texts with their fp32 states, to check a build.
STATE_MOMENTS = "state_moments.npy"  # Each channel's mean and deviation in the aligning layer.
EMBEDDING_MEAN = "embedding_mean.npy"  # Of the commoner tokens.
ADAPTERS = "adapters.npz"  # Low-rank changes to the published matrices, and the head.
