"""What the planting knows of a language's words: their forms, near misses and synonyms."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
from simplemma.strategies import DefaultDictionaryFactory

from mtqa_plugin.encoder.alignment import directions, unit_rows, word_membership
from mtqa_plugin.language.facts import facts
from mtqa_plugin.language.words import Word, words
from mtqa_plugin.segment import Link
from recipes.states import StateStore

# The order feeds the random choices.
MISTAKES = {code: facts(code)["planting"] for code in ("sk", "cs", "pl", "hr", "ru", "de", "es", "fr", "en")}
NEAR_MISSES = 12
SURE_LINK = 0.6
SHORTEST_CONTENT_WORD = 4


@cache
def listed(text: str) -> tuple[str, ...]:
    return tuple(word.replace("_", " ") for word in text.split())


@dataclass(frozen=True)
class LinkedText:
    """A text to edit, with its translation. `links` go from `other` to `text`."""

    text: str
    other: str
    links: tuple[Link, ...] = ()

    def turned(self) -> "LinkedText":
        links = tuple(Link(*link[2:4], *link[:2], link.strength) for link in self.links)
        return LinkedText(self.other, self.text, links)

    def counterparts(self, start: int, end: int, strength: float = SURE_LINK) -> list[tuple[int, int]]:
        inside = (link for link in self.links if link.target_start < end and link.target_end > start)
        return [link[:2] for link in inside if link.strength >= strength]

    def translation(self, word: Word) -> str:
        spans = self.counterparts(word.start, word.end)
        return self.other[slice(*spans[0])] if spans else ""


class Lexicon:
    def __init__(self, language: str, sides: Iterable[LinkedText], store: StateStore):
        self.mistakes = MISTAKES[language]
        dictionary = facts(language).get("dictionary", language)
        self.lemmas = dict(DefaultDictionaryFactory().get_dictionary(dictionary))
        self.vectors: dict[str, np.ndarray] = {}
        self.meanings: dict[str, Counter[str]] = defaultdict(Counter)
        self.endings: Counter[tuple[str, str]] = Counter()
        for side in sides:
            self.learn(side, store)
        self.forms = defaultdict(list)
        for form, lemma in self.lemmas.items():
            self.forms[lemma].append(form)
        self.alike = defaultdict(list)
        for word in self.vectors:
            self.alike[self.shape(word)].append(word)
        self.alike_vectors = {
            shape: unit_rows(np.stack([self.vectors[word] for word in group]))
            for shape, group in self.alike.items()
        }

    def learn(self, side: LinkedText, store: StateStore) -> None:
        encoded = store[side.text]
        inside, membership = word_membership(side.text, encoded.offsets)
        for word, vector in zip(
            inside, membership.astype(np.float32) @ directions(encoded.states), strict=True
        ):
            self.endings[self.word_class(word.text), word.text[-3:]] += 1
            if len(word.text) >= SHORTEST_CONTENT_WORD and word.text in self.lemmas:
                self.vectors[word.text] = self.vectors.get(word.text, 0) + vector
                if translation := side.translation(word):
                    self.meanings[word.text][translation.lower()[:5]] += 1

    def listed(self, key: str) -> tuple[str, ...]:
        return listed(self.mistakes.get(key, ""))

    def word_class(self, word: str) -> str:
        lemma = self.lemmas.get(word, "")
        if (
            lemma.islower()
            and lemma.endswith(self.listed("verb"))
            and not lemma.endswith(self.listed("not_verb"))
        ):
            return "verb"
        return "adjective" if lemma.endswith(self.listed("adjective")) else "other"

    def shape(self, word: str) -> tuple[str, str, bool]:
        return self.word_class(word), word[-2:], word.islower()

    def other_forms(self, word: str) -> dict[str, float]:
        """Forms of the same word, weighted by how usual their ending is: a machine writes usual ones."""
        kind = self.word_class(word)
        forms = self.forms.get(self.lemmas.get(word, ""), [])
        related = (
            form for form in forms if form != word and form[:3] == word[:3] and abs(len(form) - len(word)) < 4
        )
        return {form: weight**0.5 for form in related if (weight := self.endings[kind, form[-3:]]) >= 3}

    def neighbours(self, word: str) -> list[str]:
        """Other words with the same ending, the closest in meaning first."""
        if word not in self.vectors:
            return []
        group = self.alike[self.shape(word)]
        order = np.argsort(-self.alike_vectors[self.shape(word)] @ self.vectors[word])[: 3 * NEAR_MISSES]
        return [group[at] for at in order if group[at][:4] not in word and word[:4] not in group[at]]

    def near_misses(self, word: str) -> list[str]:
        meanings = self.meanings[word].keys()
        # The very closest may be a synonym that the alignment has not shown.
        return [other for other in self.neighbours(word) if meanings.isdisjoint(self.meanings[other])][
            1:NEAR_MISSES
        ]

    def synonyms(self, word: str, translation: str) -> list[str]:
        meaning = translation.lower()[:5]
        usual = (other for other in self.neighbours(word)[:3] if self.meanings[other])
        return [other for other in usual if self.meanings[other].most_common(1)[0][0] == meaning]

    def imperative(self, infinitive: str) -> str:
        """The polite order: a form in -te that is not the present tense's."""
        forms = self.forms.get(infinitive, []) if "present_ending" in self.mistakes else []
        plural = (form for form in forms if form.endswith("te") and form[:3] == infinitive[:3])
        return next((form for form in plural if form[:-2] + self.mistakes["present_ending"] not in forms), "")


def content_words(text: str) -> list[Word]:
    return [word for word in words(text) if len(word.text) >= SHORTEST_CONTENT_WORD and word.text.isalpha()]
