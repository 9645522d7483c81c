"""`profile_texts`: lengths and parts of speech, as in the corpus table of "From scores to insights".

Each segment that is not empty is a sentence, and a long one has 10 words or more. Punctuation is not
counted.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mtqa_plugin.engine.progress import Advance, Progress, no_progress
from mtqa_plugin.engine.settings import Settings, StrPath, as_paths
from mtqa_plugin.engine.workers import Workers, result_of
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.language.words import count_words, words
from mtqa_plugin.measures.reference import tagger
from mtqa_plugin.reports.profiles import LONG_FROM, Profile, Profiles
from mtqa_plugin.scoring.counting import batches, encode
from mtqa_plugin.scoring.reading import TextUnit, distinct_names, read_text_file


class _Column(NamedTuple):
    name: str
    language: str
    units: list[TextUnit]


def profile_texts(
    paths: StrPath | Iterable[StrPath],
    *,
    use_tagger: bool = True,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Profiles:
    """A profile for each text. A bilingual file has two texts, and a source that files share counts once."""
    settings, progress = settings or Settings(), progress or no_progress
    remarks: list[str] = []
    columns = list(_columns(as_paths(paths), settings, remarks))
    untagged = [column for column in columns if use_tagger and column.units[0].tags is None]
    profiles = []
    with progress("Tagging", sum(len(column.units) for column in untagged)) as advance:
        for column in columns:
            tags = None
            if column.units[0].tags is not None:
                tags = Counter(tag for unit in column.units for tag in unit.tags or () if tag in tagger.TAGS)
            elif use_tagger:
                tags = _count_tags([unit.text for unit in column.units], settings, advance)
            profiles.append(_profile(column, tags))
    caveats = tagger.caveats(column.language for column in untagged)
    return Profiles(profiles, [*(f"{remark}." for remark in remarks), *caveats])


def _columns(paths: Sequence[Path], settings: Settings, remarks: list[str]) -> Iterator[_Column]:
    options = settings.read_options
    sources_seen = []
    for path, name in zip(paths, distinct_names(paths), strict=True):
        side = read_text_file(path, options, remarks)
        sources = [TextUnit(unit.source, None) for unit in side.units if unit.source and unit.source.strip()]
        targets = [unit for unit in side.units if unit.text.strip()]
        if not sources and not targets:
            raise MtqaError("holds no text", path)
        if sources and sources not in sources_seen:
            sources_seen.append(sources)
            yield _Column(f"{name} (source)", side.source_language, sources)
        if targets:
            yield _Column(name, side.target_language or settings.target_language or "", targets)


def _tags_of(folder: Path | None, texts: Sequence[str]) -> Counter[str]:
    encoded = encode(texts, folder)
    return Counter(tag for text in texts for tag in tagger.tag(text, encoded[text]))


def _count_tags(texts: Sequence[str], settings: Settings, advance: Advance) -> Counter[str]:
    folder = settings.encoder_folder
    encode([], folder)
    counts: Counter[str] = Counter()
    with closing(Workers(partial(_tags_of, folder), settings.workers)) as workers:
        for batch, future in [(b, workers.submit(b, True)) for b in batches(texts, len, for_encoder=True)]:
            counts += result_of(future)
            advance(len(batch))
    return counts


def _profile(column: _Column, tags: Counter[str] | None) -> Profile:
    lengths, letters = [], 0
    for unit in column.units:
        lengths.append(count_words(unit.text))
        letters += sum(len(word.text) for word in words(unit.text))
    return Profile(
        column.name,
        sentences=len(lengths),
        words=sum(lengths),
        letters=letters,
        long_sentences=sum(length >= LONG_FROM for length in lengths),
        tags=None if tags is None else {tag: tags[tag] for tag in tagger.TAGS},
    )
