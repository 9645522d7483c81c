"""What the checks of typography share, and the two that look at words."""

import re
from collections.abc import Sequence
from functools import lru_cache
from operator import eq
from typing import ClassVar

from mtqa_plugin.checks.base import Check, Context
from mtqa_plugin.language.codes import primary
from mtqa_plugin.language.facts import facts
from mtqa_plugin.language.lemmas import listed_lemma
from mtqa_plugin.language.scripts import foreign_letters
from mtqa_plugin.segment import Finding, Segment

_AROUND_WORD = '.,;:!?()„“”"«»'
_LONGEST_NAME = 3
_TWICE = re.compile(r"(?<![^\s(„“\"«])([^\W\d_]+)[ \xa0](\1)(?![^\s.,;:!?)“”\"»])", re.IGNORECASE)
_ELIDED = re.compile(r"['‘]\w[ -]")
_OPENERS = "\"'„“‘‚«»([¿¡ \xa0"


class Typography(Check):
    group = "typography"
    its_type = "typographical"
    spares_condemned = True
    slip_details: ClassVar[Sequence[str] | None] = ()


class RepeatedWord(Typography):
    id = "repeated-word"
    description = "A word stands twice in a row"
    its_type = "duplication"
    needs_source = False
    slip_details = ("word",)
    messages = {
        "en": {"repeated-word": '"{word}" stands twice'},
        "sk": {"repeated-word": "slovo „{word}“ je dvakrát"},
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        doubles = _doubles(segment.target_language)
        if "*" in doubles or " " not in segment.target.strip():
            return []
        chunks = [chunk.strip(_AROUND_WORD) for chunk in segment.target.lower().split()]
        if not any(map(eq, chunks, chunks[1:])):
            return []
        for match in _TWICE.finditer(segment.target):
            has_tag = any(match.end(1) <= tag.position <= match.start(2) for tag in segment.target_tags)
            # With a capital, one of the two is a name or a noun: "Bora Bora", "essen Essen".
            is_first = not segment.target[: match.start()].strip(_OPENERS)
            is_same = match[2].islower() and (match[1].islower() or is_first)
            is_noun = match[1] == match[2] and facts(segment.target_language)["terms"]["capital_nouns"]
            if has_tag or match[2].lower() in doubles or not (is_same or is_noun):
                continue
            if not _TWICE.search(segment.source.replace(",", "").replace("-", " ")):
                return [self.finding("repeated-word", match.span(), replacements=[match[1]], word=match[2])]
        return []


@lru_cache(maxsize=256)
def _doubles(language: str) -> frozenset[str]:
    return frozenset(facts(language)["prose"]["doubles"].split())


class Capital(Typography):
    id = "capital"
    description = "The translation starts with a small letter and the source with a capital"
    messages = {
        "en": {"capital": 'start with a capital: "{word}"'},
        "sk": {"capital": "začnite veľkým písmenom: „{word}“"},
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        target = segment.target.lstrip(_OPENERS)
        if not target[:1].islower() or "\u10a0" <= target[0] <= "\u10ff":  # Georgian has no use for capitals.
            return []
        word, source = re.split(r"[^\w'’-]", target, maxsplit=1)[0], segment.source.lstrip(_OPENERS)
        # "iPhone", "e-Shop" and "ssh" keep their small letter.
        first = word.split("-")[0]
        is_name = not first.islower() or (len(first) > 2 and first in re.findall(r"\w+", source))
        # Dutch puts the capital after an elided word: "'s Ochtends".
        is_name = is_name or bool(_ELIDED.match(segment.target) and target[2:3].isupper())
        is_after_tag = any(tag.kind == "empty" and not tag.position for tag in segment.target_tags)
        is_aside = segment.source.lstrip().startswith("(")
        if is_name or is_after_tag or is_aside or foreign_letters(word, segment.target_language):
            return []
        if not _opens_with_capital(source, segment.source_language):
            return []
        start = len(segment.target) - len(target)
        dotted = word[0] == "i" and primary(segment.target_language) in ("tr", "az")
        better = ("İ" if dotted else word[0].title()) + word[1:]
        return [self.finding("capital", (start, start + len(word)), replacements=[better], word=better)]


def _opens_with_capital(source: str, language: str) -> bool:
    """In a short label, a capital may belong to the word itself, as to "Monday" and to German nouns."""
    words = source.split()
    if len(words) < 2 or not words[0][0].isupper():
        return False
    if len(words) > _LONGEST_NAME or source.rstrip().endswith((".", "!", "?", "…")):
        return True
    is_common = listed_lemma(words[0].lower(), language) and not listed_lemma(words[0], language)
    return bool(is_common) and words[1].islower() and not facts(language)["terms"]["capital_nouns"]
