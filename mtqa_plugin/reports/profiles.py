"""Profiles of texts, as a table and as JSON."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mtqa_plugin.guard import guarded
from mtqa_plugin.reports.output import to_json, write_text
from mtqa_plugin.tables.sheets import Cell, write_rows

FORMAT_VERSION = 1
LONG_FROM = 10

TAG_LABELS = {
    "NOUN": "Nouns",
    "ADJ": "Adjectives",
    "VERB": "Verbs",
    "DET": "Determiners",
    "ADP": "Adpositions",
    "PROPN": "Proper nouns",
    "CCONJ": "Coordinating conjunctions",
    "SCONJ": "Subordinating conjunctions",
    "INTJ": "Interjections",
    "ADV": "Adverbs",
    "PRON": "Pronouns",
    "AUX": "Auxiliaries",
    "NUM": "Numerals",
    "PART": "Particles",
    "X": "Other words",
}
_FEATURE_LABELS = {
    "sentences": "Sentences",
    "words": "Words",
    "mean_sentence_length": "Mean sentence length (words)",
    "mean_word_length": "Mean word length (characters)",
    "long_sentences": f"Long sentences ({LONG_FROM} words or more)",
    "short_sentences": "Short sentences",
}


class Profile(NamedTuple):
    name: str
    sentences: int
    words: int
    letters: int
    long_sentences: int
    tags: Mapping[str, int] | None

    def features(self) -> dict[str, Any]:
        means = round(self.words / self.sentences, 2), round(self.letters / (self.words or 1), 2)
        values = self.sentences, self.words, *means, self.long_sentences, self.sentences - self.long_sentences
        return dict(zip(_FEATURE_LABELS, values, strict=True))


class Profiles(NamedTuple):
    texts: Sequence[Profile]
    notes: Sequence[str]

    def rows(self) -> Iterator[list[Cell]]:
        yield ["Feature", *(text.name for text in self.texts)]
        for key, label in _FEATURE_LABELS.items():
            yield [label, *(text.features()[key] for text in self.texts)]
        if any(text.tags for text in self.texts):
            for tag, label in TAG_LABELS.items():
                yield [label, *(text.tags[tag] if text.tags else None for text in self.texts)]

    def write(self, path: Path, *, force: bool = False) -> None:
        texts = [{"name": text.name, **text.features(), "parts_of_speech": text.tags} for text in self.texts]
        with guarded(force=force):
            if path.suffix.lower() == ".json":
                record = {"version": FORMAT_VERSION, "texts": texts, "notes": self.notes}
                write_text(path, [to_json(record), "\n"])
            else:
                write_rows(path, self.rows())
