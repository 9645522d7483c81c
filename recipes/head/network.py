"""One member of the word head, in torch."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from mtqa_plugin.measures.word_evidence import FACTS, VECTORS
from mtqa_plugin.measures.word_head import CHANNELS, REACH

FIRST_WIDTH, CONTEXT_WIDTH, SECOND_WIDTH = 384, 96, 256
WINDOW = 2 * REACH + 1


class Member(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.vectors = nn.Linear(VECTORS, FIRST_WIDTH, bias=False)
        self.facts = nn.Linear(FACTS, FIRST_WIDTH)
        self.context = nn.Linear(FIRST_WIDTH, CONTEXT_WIDTH)
        self.second = nn.Linear(FIRST_WIDTH + WINDOW * CONTEXT_WIDTH, SECOND_WIDTH)
        self.output = nn.Linear(SECOND_WIDTH, len(CHANNELS))
        nn.init.constant_(self.output.bias, -4.0)

    def forward(self, vectors: Tensor, facts: Tensor, present: Tensor) -> Tensor:
        first = self.vectors(self.dropped(vectors.bfloat16(), 0.3)) + self.facts(facts)
        first = self.dropped(functional.gelu(first), 0.1)
        context = functional.pad(self.context(first) * present[..., None], (0, 0, REACH, REACH))
        around = [context[:, at : at + first.shape[1]] for at in range(WINDOW)]
        return self.output(functional.gelu(self.second(torch.cat([first, *around], dim=-1)))).float()

    def dropped(self, x: Tensor, share: float) -> Tensor:
        """Dropout with one mask a text, which costs far less on a processor than one a token."""
        return x * functional.dropout(torch.ones_like(x[:, :1]), share, self.training)
