"""A translation or a reference, split once for all measures.

A signature's `tok:` names the split: `13a` for BLEU, NIST, precision, recall and F; `spaces` for the edit
rates; `words`, in lower case without punctuation, for ROUGE, METEOR and the error counts. In place of the
first two, Chinese gets sacrebleu's `zh` and other unspaced scripts its `char`. Korean keeps `13a`.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, cached_property

from mtqa_plugin.language.facts import facts
from mtqa_plugin.language.lemmas import lemma
from mtqa_plugin.language.words import words

# mteval-v13a in one pass: ASCII punctuation is a token, but for an apostrophe, a point or comma
# between digits, and a hyphen after anything other than a digit.
_PUNCTUATION = re.compile(r"([!-&(-/:-@\[-`{-~](?<![0-9][.,](?=[0-9]))(?<![^0-9]-))")
# What its several passes treat in ways of their own.
_IRREGULAR = re.compile(r"[.,&<\n](?:(?<=[.,])[.,][0-9]|(?<=&)(?:quot|amp|lt|gt);|(?<=-\n)|skipped>)")


def tokenizer_name(language: str) -> str:
    """Which of sacrebleu's tokenizers suits the language."""
    return facts(language)["tokenizer"]


@cache
def _sacrebleu_tokenizer(name: str) -> Callable[[str], str]:
    from sacrebleu.metrics import BLEU

    return BLEU(tokenize=name).tokenizer


def tokenize(text: str, tokenizer: str) -> list[str]:
    if tokenizer != "13a" or _IRREGULAR.search(text):
        return _sacrebleu_tokenizer(tokenizer)(text.rstrip()).split()
    return " ".join(_PUNCTUATION.split(" " + text)).split()


class SplitText:
    """A text split into tokens, words and lemmas, each as the measures' usual implementations split it."""

    def __init__(self, raw: str, language: str = "") -> None:
        self.raw, self.language, self.tokenizer = raw, language, tokenizer_name(language)

    @cached_property
    def tokens(self) -> list[str]:
        """Words and punctuation marks, as BLEU sees them."""
        return tokenize(self.raw, self.tokenizer)

    @cached_property
    def pieces(self) -> list[str]:
        """What stands between spaces; the tokens in a language that has no spaces."""
        return self.raw.split() if self.tokenizer == "13a" else self.tokens

    @cached_property
    def words(self) -> list[str]:
        """Words in lower case, without punctuation."""
        return [unicodedata.normalize("NFC", word.text.lower()) for word in words(self.raw)]

    @cached_property
    def lemmas(self) -> list[str]:
        # From the lower-case form, so that a capital cannot give one word two lemmas.
        return [lemma(word, self.language) for word in self.words]
