"""What a family of predictors is given, and what it offers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from mtqa_plugin.encoder.alignment import Piece, pieces_of, word_links
from mtqa_plugin.encoder.loading import load_encoder
from mtqa_plugin.encoder.pairs import ScoredPiece, read_pairs
from mtqa_plugin.encoder.runtime import Encoded
from mtqa_plugin.encoder.spec import BASE, LARGE, EncoderSpec
from mtqa_plugin.segment import Link, Segment, Suspect


@dataclass
class Batch:
    """Segments, and the encoders' views of them. Each view is made once, when a family first asks for it."""

    segments: Sequence[Segment]
    encoder_folder: Path | None = None
    with_references: bool = False
    suspects: dict[int, tuple[Suspect, ...]] = field(default_factory=dict)  # By index; families add to it.
    # Not cached properties: in Python 3.11 those share one lock, so threads would encode in turn.
    _encoded: Mapping[str, Encoded] = field(default_factory=dict)
    _pieces: Sequence[Sequence[Piece]] = ()
    _pairs: Sequence[Sequence[ScoredPiece]] = ()

    @property
    def encoded(self) -> Mapping[str, Encoded]:
        """Each text, as the base encoder reads it alone."""
        if not self._encoded:
            texts = [text for segment in self.segments for text in (segment.source, segment.target)]
            texts += [segment.reference or "" for segment in self.segments if self.with_references]
            self._encoded = load_encoder(BASE, self.encoder_folder).encode(texts)
        return self._encoded

    @property
    def pieces(self) -> Sequence[Sequence[Piece]]:
        """Each segment's source and target from `encoded`, side by side."""
        if not self._pieces:
            self._pieces = [
                pieces_of(self.encoded[each.source], self.encoded[each.target]) for each in self.segments
            ]
        return self._pieces

    @property
    def pairs(self) -> Sequence[Sequence[ScoredPiece]]:
        """Each segment's source and target, as the large encoder reads them together."""
        if not self._pairs:
            texts = [(segment.source, segment.target) for segment in self.segments]
            self._pairs = read_pairs(load_encoder(LARGE, self.encoder_folder), texts)
        return self._pairs

    def links(self, at: int) -> tuple[Link, ...]:
        """The words of a segment that translate each other, by whichever view was made."""
        segment, pieces = self.segments[at], self._pieces[at] if self._pieces else ()
        if self._pairs:
            pieces = [each.piece for each in self._pairs[at]]
        return tuple(link for piece in pieces for link in word_links(segment.source, segment.target, piece))


@dataclass(frozen=True)
class Family:
    """Predictors that are computed together. A segment's values never depend on the rest of its batch."""

    name: str
    version: str  # Changes whenever any value would.
    predictors: Mapping[str, str]  # Each name, with what it measures in plain words.
    measure: Callable[[Batch], np.ndarray]  # A finite row a segment, a column a predictor.
    encoders: tuple[EncoderSpec, ...] = ()  # Those that must be fetched and loaded first.
    needs_reference: bool = False

    @property
    def signature(self) -> str:
        """What a model file records, so that it is never given other values than it was fitted on."""
        return "|".join([self.version, *(encoder.build for encoder in self.encoders)])
