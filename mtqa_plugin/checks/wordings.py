"""What is left of a text when the differences that change no word are taken out."""

import re
import unicodedata

from mtqa_plugin.language.placeholders import blank, placeholder_spans
from mtqa_plugin.language.words import words

_STEM = 4
_ACCESS_KEY = re.compile(r"\s?[(（][&_~]\w[)）]|[&_~](?=\w)")
_OPTIONAL_MARKS = re.compile("[\u00ad\u05b0-\u05bd\u064b-\u0652]")  # Soft hyphens; Hebrew and Arabic vowels.
_VOWELS = "aáäeéěiíoóôuúůyýąęаеиоуыэюяй"


def spaced_alike(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def plain_words(text: str) -> list[str]:
    """The words alone: not their case, punctuation, access keys or placeholders."""
    text = _ACCESS_KEY.sub("", blank(text, placeholder_spans(text))).replace("’", "'")
    return [word.text for word in words(unicodedata.normalize("NFKC", text).casefold())]


def wording(text: str, is_label: bool = False) -> str:
    """A label or a counted message also loses its endings, which follow a context that we cannot see."""
    plain = plain_words(text)
    if is_label:
        plain = [word[0] + word[1:_STEM].rstrip(_VOWELS) if word.isalpha() else word for word in plain]
    return _OPTIONAL_MARKS.sub("", "".join(plain))
