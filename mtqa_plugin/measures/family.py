"""What a family of predictors is given, and what it offers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from mtqa_plugin.segment import Segment, Suspect

if TYPE_CHECKING:
    from mtqa_plugin.encoder.alignment import Piece
    from mtqa_plugin.encoder.runtime import Encoded


@dataclass
class Batch:
    """Segments, and the encoder's view of their texts when a family in use needs it."""

    segments: Sequence[Segment]
    encoded: Mapping[str, "Encoded"] = field(default_factory=dict)  # By text.
    pieces: Sequence[Sequence["Piece"]] = ()  # Each segment's source and target side by side.
    suspects: dict[int, tuple[Suspect, ...]] = field(default_factory=dict)  # By index; families add to it.

    @classmethod
    def of_states(cls, segments: Sequence[Segment], encoded: Mapping[str, "Encoded"]) -> "Batch":
        from mtqa_plugin.encoder.alignment import pieces_of

        return cls(
            segments, encoded, [pieces_of(encoded[each.source], encoded[each.target]) for each in segments]
        )


@dataclass(frozen=True)
class Family:
    """Predictors that are computed together. A segment's values never depend on the rest of its batch."""

    name: str
    signature: str  # Changes whenever any value would.
    predictors: Mapping[str, str]  # Each name, with what it measures in plain words.
    measure: Callable[[Batch], np.ndarray]  # A finite row a segment, a column a predictor.
    needs_encoder: bool = False
    needs_reference: bool = False
