"""What kinds of change a post-editor made.

- predication: another form of a verb, an auxiliary, the future tense.
- modality: a negation, modal verb, conditional or question mark added or lost.
- correlativeness: another form of any other word, a moved word, a word of up to three letters.
- compound: a clause link added, lost or changed.
- lexical: any other word replaced, added or deleted.

All five need a language whose data tells verbs from other words. These rules have not been checked against
people's labels, and an edit may be a matter of taste.
"""

import unicodedata

from rapidfuzz.distance import Prefix

from mtqa_plugin.language.lemmas import has_lemmas
from mtqa_plugin.language.marks import LINKS, MODALS, MarkReader, count_table, mark_reader
from mtqa_plugin.measures.reference.lemma_errors import find_errors
from mtqa_plugin.measures.reference.text import SplitText, tokenizer_name
from mtqa_plugin.segment import CATEGORIES

_GRAMMAR = {
    "modality": ("negation", *MODALS, "would"),
    "compound": (*LINKS, "clause"),
    "predication": ("future",),
}
_SHORT_WORD = 3  # Up to this length a word is mostly a preposition, a pronoun or an auxiliary.
_ENDING = 3


def kinds_of_edits(raw: str, edited: str, language: str) -> list[str]:
    """One for each change: a category of error, "word form", or "other" where no word was changed."""
    raw, edited = _tidy(raw), _tidy(edited)
    if raw == edited:
        return []
    return _changes(mark_reader(language), SplitText(raw, language), SplitText(edited, language)) or ["other"]


def categories_told(language: str) -> tuple[str, ...]:
    """The categories that edits in this language can be sorted into."""
    # Without lemmas a new ending cannot be told from a new word, unless words have no endings.
    if not has_lemmas(language) and tokenizer_name(language) == "13a":
        return ()
    facts = mark_reader(language).facts
    if facts.get("classes"):
        return CATEGORIES
    return ("modality", "compound", "lexical") if facts.get("marks") else ("lexical",)


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _changes(reader: MarkReader, raw: SplitText, edited: SplitText) -> list[str]:
    labels = sorted(_grammar_changes(reader, raw.raw, edited.raw))
    for kind, old, new in find_errors(raw, edited):
        words = [text.words[place] for text, place in ((raw, old), (edited, new)) if place is not None]
        # Whether a marker word was lost or only put another way shows in the whole segment's count.
        if not _grammar_changes(reader, *[*words, ""][:2]):
            labels.append(_label(reader, kind, words))
    return labels


def _grammar_changes(reader: MarkReader, raw: str, edited: str) -> set[str]:
    """The categories whose marker words are more or fewer than before."""
    sure, _ = count_table([reader.read(raw), reader.read(edited)])
    changed = {name for name, marks in _GRAMMAR.items() if any(sure[m][0] != sure[m][1] for m in marks)}
    return changed | ({"modality"} if ("?" in raw) != ("?" in edited) else set())


def _label(reader: MarkReader, kind: str, words: list[str]) -> str:
    if kind == "order":
        return "correlativeness"
    classes = set(map(reader.word_class, words))
    short = all(len(word) <= _SHORT_WORD and word.isalpha() and word < "\u0e00" for word in words)
    if kind != "inflection" and not short and not _share_stem(words):
        return "lexical"
    if "verb" in classes:
        return "predication"
    return "correlativeness" if short or any(classes) else "word form"


def _share_stem(words: list[str]) -> bool:
    """Two forms of a word that the dictionary lacks."""
    stem = Prefix.similarity(*words) if len(words) == 2 else 0
    return stem > _SHORT_WORD and all(word.isalpha() and len(word) - stem <= _ENDING for word in words)
