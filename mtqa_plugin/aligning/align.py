"""Two plain texts in, pairs of sentences out."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from mtqa_plugin.aligning.beads import BY_LENGTH, BY_MEANING, LONGEST, Bead, SentenceSums, find_beads
from mtqa_plugin.engine.progress import Advance, Progress, no_advance, no_progress
from mtqa_plugin.engine.settings import StrPath
from mtqa_plugin.engine.workers import usable_cores
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.aligned_text import parse_name
from mtqa_plugin.formats.lines import read_lines
from mtqa_plugin.formats.writers import WRITERS, Written, format_for, write_assessments
from mtqa_plugin.formats.xml.languages import side_language
from mtqa_plugin.guard import guarded, require_writable
from mtqa_plugin.jobs.scanning import DEFAULT_OUTPUT
from mtqa_plugin.language.codes import recognise
from mtqa_plugin.language.sentences import split_sentences
from mtqa_plugin.limits import MAX_SEGMENT_CHARACTERS
from mtqa_plugin.segment import Assessment, Segment

BATCH = 64
SHORT_TEXT_TOKENS = 100
_UNSPACED_END = re.compile(r"[。！？」』]$")


def align_files(
    source: StrPath,
    target: StrPath,
    output: StrPath | None = None,
    *,
    to: str | None = None,
    source_language: str | None = None,
    target_language: str | None = None,
    encoding: str | None = None,
    split: bool = True,
    length_only: bool = False,
    pairs_only: bool = False,
    encoder: StrPath | None = None,
    force: bool = False,
    progress: Progress = no_progress,
) -> tuple[list[Bead], Written]:
    """Align two plain texts and write the pairs in the format of `output`'s extension."""
    paths = Path(source), Path(target)
    suffix = WRITERS[to].suffixes[0] if to in WRITERS else ".tmx"
    output = Path(output) if output else DEFAULT_OUTPUT / paths[1].with_suffix(suffix).name
    format_for(output, to)
    require_writable(output)
    remarks: list[str] = []
    lines = [read_lines(path, encoding, remarks) for path in paths]
    languages = _language("source", paths[0], source_language), _language("target", paths[1], target_language)
    texts = [_sentences(*side, split) for side in zip(paths, lines, languages, strict=True)]
    with progress("Reading sentences", sum(map(len, texts))) as advance:
        folder = Path(encoder) if encoder else None
        vectors_of = partial(
            sentence_vectors, encoder_folder=folder, workers=usable_cores(), progress=advance
        )
        beads = align_sentences(texts[0], texts[1], None if length_only else vectors_of)
    segments = bead_segments(beads, texts[0], texts[1], languages, pairs_only)
    with guarded(paths, force=force):
        written = write_assessments(output, list(map(Assessment, segments)), to)
    return beads, written._replace(remarks=tuple(remarks))


def _language(side: str, path: Path, given: str | None) -> str:
    name = parse_name(path)
    return side_language(side, given or (name and recognise(name.side) and name.side), None, True, path, 0)


def _sentences(path: Path, lines: Sequence[str], language: str, split: bool) -> list[str]:
    sentences = split_sentences(lines, language) if split else list(filter(None, map(str.strip, lines)))
    if not sentences:
        raise MtqaError("there is no text to align", path)
    if max(map(len, sentences)) > MAX_SEGMENT_CHARACTERS // LONGEST:
        raise MtqaError(f"a sentence is longer than {MAX_SEGMENT_CHARACTERS // LONGEST:,} characters", path)
    return sentences


def sentence_vectors(
    sentences: Sequence[str],
    encoder_folder: Path | None = None,
    workers: int = 1,
    progress: Advance = no_advance,
) -> np.ndarray:
    """The sum of each sentence's token directions, so that two rows add up to the two sentences joined."""
    from mtqa_plugin.encoder.alignment import directions
    from mtqa_plugin.encoder.loading import load_encoder
    from mtqa_plugin.encoder.spec import BASE

    encoder = load_encoder(BASE, encoder_folder)

    def pool(start: int) -> list[tuple[np.ndarray, int]]:
        batch = sentences[start : start + BATCH]
        encoded = encoder.encode(batch)
        return [(directions(encoded[text].states).sum(axis=0), len(encoded[text])) for text in batch]

    pooled = []
    with ThreadPoolExecutor(workers) as threads:
        for batch in threads.map(pool, range(0, len(sentences), BATCH)):
            pooled += batch
            progress(len(batch))
    sums, tokens = (np.array(column, np.float32) for column in zip(*pooled, strict=True))
    # What the whole text shares is mostly its language. A short one is centred less, or nothing remains.
    return sums - np.outer(tokens, sums.sum(axis=0) / (tokens.sum() + SHORT_TEXT_TOKENS))


def align_sentences(
    source: Sequence[str],
    target: Sequence[str],
    vectors_of: Callable[[Sequence[str]], np.ndarray] | None = sentence_vectors,
) -> list[Bead]:
    """Pair the sentences by meaning and length, or by length alone when `vectors_of` is None."""
    if not source or not target:
        vectors_of = None
    sides = [
        SentenceSums([len(s) for s in text], vectors_of(text) if vectors_of else None)
        for text in (source, target)
    ]
    return find_beads(sides[0], sides[1], BY_MEANING if vectors_of else BY_LENGTH)


def bead_segments(
    beads: Sequence[Bead],
    source: Sequence[str],
    target: Sequence[str],
    languages: tuple[str, str],
    pairs_only: bool,
) -> list[Segment]:
    """A segment for each bead. A sentence without a partner keeps its place, with the other side empty."""
    kept = [bead for bead in beads if not pairs_only or (bead.source and bead.target)]
    return [
        Segment(
            _join(source[bead.source.start : bead.source.stop]),
            _join(target[bead.target.start : bead.target.stop]),
            *languages,
            id=str(number),
            skip="no-source" if not bead.source else "not-translated" if not bead.target else None,
        )
        for number, bead in enumerate(kept, 1)
    ]


def _join(sentences: Sequence[str]) -> str:
    spaced = (text if _UNSPACED_END.search(before) else f" {text}" for before, text in pairwise(sentences))
    return "".join([*sentences[:1], *spaced])
