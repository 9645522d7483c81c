"""Source text left in the target. Names, codes, addresses and words that both languages have are spared.

A whole copy is minor with one word, major with two and critical with more; one that may be a name or
notation is minor. Four or more words of running
text copied into a translation are major.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, starmap, zip_longest
from operator import eq

from mtqa_plugin.checks.base import Check, Context
from mtqa_plugin.checks.terms import is_kept_whole
from mtqa_plugin.language.code import is_code_line, without_access_keys, without_code
from mtqa_plugin.language.codes import same_language
from mtqa_plugin.language.identity import (
    common_words,
    everyday_words,
    naming_words,
    telling_words,
)
from mtqa_plugin.language.lemmas import has_lemmas, listed_lemma
from mtqa_plugin.language.scripts import foreign_letters
from mtqa_plugin.language.words import Word, count_words, words
from mtqa_plugin.segment import Finding, Segment, Severity

_SHORTEST_RUN = 4
_LONGEST_TITLE = 8  # In words. A title or a screen text in quotation marks may stay as it is.
_LONGEST_NAME = 5
_MOST_RESPACING = 6
_SYNOPSIS = re.compile(r"[A-Z-]+(?: \[[^\s]+\]| <[^<>]+>)+")
_COPYRIGHT = re.compile(r"\s*(?:(?:Copyright|©|\([Cc]\)) ?)+[\d%{][^.\n]{0,80}\.?\s*")
_OPENING_QUOTES = tuple("\"'“„‚‘«»‹(（「『《")


class Untranslated(Check):
    id = "untranslated"
    description = "The source text was left untranslated"
    severity = "critical"
    its_type = "untranslated"
    condemning = ("untranslated",)
    messages = {
        "en": {
            "untranslated": "the text is not translated",
            "untranslated-part": '"{text}" is not translated',
        },
        "sk": {
            "untranslated": "text nie je preložený",
            "untranslated-part": "časť „{text}“ nie je preložená",
        },
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        if not _may_be_copied(segment) or same_language(segment.source_language, segment.target_language):
            return []
        protected = [segment.source[start:end] for start, end in segment.protected]
        texts = segment.source, segment.target
        source, target = (_prose_words(without_access_keys(text), protected) for text in texts)
        if [word.text.lower() for word in source] == [word.text.lower() for word in target]:
            if (
                target
                and not _COPYRIGHT.fullmatch(segment.source)
                and not is_code_line(segment.source, common_words(segment.source_language))
                and _needs_translating(target, segment)
                and not _is_kept(segment, context)
            ):
                return [
                    self.finding(
                        "untranslated", (0, len(segment.target)), severity=_severity(target, segment)
                    )
                ]
            return []
        # With the access keys, so that offsets hold.
        source, target = (_prose_words(text, protected) for text in texts)
        for run in _copied_runs(source, target, segment.target):
            start, end = run[0].start, run[-1].end
            quoted = segment.target[:start].rstrip().endswith(_OPENING_QUOTES) and len(run) <= _LONGEST_TITLE
            spaced = len(segment.target[start:end].split()) >= _SHORTEST_RUN
            if spaced and not quoted and _is_phrase(run, segment) and not _is_kept(segment, context):
                text = segment.target[start:end]
                return [self.finding("untranslated-part", (start, end), severity="major", text=text)]
        return []


def _severity(copied: Sequence[Word], segment: Segment) -> Severity:
    """Languages borrow single words and short labels, as Italian does "Account", but not sentences."""
    count = count_words(" ".join(word.text for word in copied))
    if _may_be_notation(copied, segment):
        return "minor"
    return "minor" if count == 1 else "major" if count == 2 else "critical"


def _may_be_notation(copied: Sequence[Word], segment: Segment) -> bool:
    """An identifier, a command's synopsis, or a few words around a name that make no order or sentence."""
    text, language = segment.target.strip(), segment.source_language
    if not text.isascii() and foreign_letters(text, "en"):
        return False
    if " " not in text or _SYNOPSIS.fullmatch(text):
        return True
    if len(copied) > _LONGEST_NAME or text.endswith((".", "?", "!")) or text.isupper():
        return False
    first, *rest = (word.text.lower() for word in copied)
    if first in everyday_words(language) or not common_words(language).isdisjoint(
        telling_words(language).intersection(rest)
    ):
        return False
    return any(
        word.text[1:] != word.text[1:].lower() or (word.text.istitle() and _is_name(word.text, language))
        for word in copied
    )


def _is_kept(segment: Segment, context: Context) -> bool:
    return context.termbase is not None and is_kept_whole(segment, context.termbase)


def _may_be_copied(segment: Segment) -> bool:
    """A quick test that nearly all sound segments fail."""
    shared = set(segment.source.split()).intersection(segment.target.split())
    if len(shared) > 1 and sum(len(word) > 2 and word.islower() for word in shared) >= 2:
        return True
    if abs(len(segment.source) - len(segment.target)) > _MOST_RESPACING:
        return False
    letters = (filter(str.isalpha, text.lower()) for text in (segment.source, segment.target))
    return all(starmap(eq, zip_longest(*letters)))


def _prose_words(text: str, protected: Sequence[str]) -> list[Word]:
    for kept in protected:
        text = text.replace(kept, " " * len(kept))
    return [word for word in words(without_code(text)) if not any(map(str.isdigit, word.text))]


def _copied_runs(source: Sequence[Word], target: Sequence[Word], text: str) -> Iterator[Sequence[Word]]:
    """Runs of target words that follow one another in the source too, within one line of `text`."""
    neighbours = set(pairwise(word.text for word in source))
    start = 0
    for end in range(1, len(target) + 1):
        if (
            end == len(target)
            or (target[end - 1].text, target[end].text) not in neighbours
            or "\n" in text[target[end - 1].end : target[end].start]
        ):
            if end - start >= _SHORTEST_RUN:
                yield target[start:end]
            start = end


def _is_source_word(word: str, segment: Segment) -> bool:
    """Whether this is an ordinary word of the source's language, and none of the target's."""
    word, source, target = word.lower(), segment.source_language, segment.target_language
    if len(word) < 2 or word in common_words(target):
        return False
    if word in common_words(source) and len(word) <= 3:
        return True
    if has_lemmas(source) and word not in everyday_words(source) and not _is_listed(word, source):
        return False
    return not _is_listed(word, target) and not listed_lemma(word.capitalize(), target)


def _is_listed(word: str, language: str) -> bool:
    return listed_lemma(word, language) is not None


def _is_phrase(run: Sequence[Word], segment: Segment) -> bool:
    """Whether the words read as running text, unlike "Bank of the West" or "ad hoc et cetera"."""
    small = [word.text for word in run if word.text.islower()]
    foreign = [word for word in small if _is_source_word(word, segment)]
    common = common_words(segment.source_language)
    has_grammar = not common or any(word in common for word in small)
    return len(foreign) >= 3 and any(len(word) > 3 for word in foreign) and (has_grammar or len(foreign) > 4)


def _needs_translating(text: Sequence[Word], segment: Segment) -> bool:
    written = " ".join(word.text for word in text)
    # Latin letters prove nothing: every language keeps some names in them.
    foreign_script = "" if written.isascii() else "".join(foreign_letters(written, segment.target_language))
    if len(foreign_letters(foreign_script, "en")) > len(text) / 2 + 1:
        return True
    foreign = [word.text for word in text if _is_source_word(word.text, segment)]
    language = segment.source_language
    small = [word for word in foreign if word.islower()]
    meaningful = set(small) - common_words(language)
    if len(small) > 1 or (meaningful and text[0].text in foreign and text[0].text.istitle()):
        # Without a word such as "the", unknown words in small letters make a command or filler text.
        unlisted = sum(word.text.islower() and not _is_listed(word.text, language) for word in text)
        return len(meaningful) < len(set(small)) or unlisted < len(text) / 4 or not has_lemmas(language)
    # No name has a word such as "is" or "connected" in small letters.
    is_prose = text[0].text[0].isupper() or text[0].text in small
    if is_prose and len(text) > 1 and not telling_words(language).isdisjoint(small):
        return True
    return len(foreign) >= max(6, 0.7 * len(text)) or _is_label(text, foreign, language)


def _is_label(text: Sequence[Word], foreign: Sequence[str], language: str) -> bool:
    """With capitals, only everyday or inflected words tell "Save Changes" from "Google Drive"."""
    if not naming_words(language).isdisjoint(word.text.lower() for word in text):
        return False
    # "The" and "of" stand in names as well.
    everyday = everyday_words(language) - (common_words(language) if len(text) > 1 else frozenset())
    lemmas = {word: listed_lemma(word.lower(), language) or word.lower() for word in foreign}
    if any(_is_name(word.text, language) for word in text):
        listed = [word for word in foreign if word.lower() in everyday]
        return len(listed) > 1 or (text[0].text in listed and len(text) > 1)
    inflected = sum(len(word) > len(lemma) + 1 for word, lemma in lemmas.items())
    telling = [word for word in foreign if len(word) > 3 or not word.isupper()]
    return inflected >= min(2, len(text)) or any({word.lower(), lemmas[word]} & everyday for word in telling)


def _is_name(word: str, language: str) -> bool:
    if word.lower() in everyday_words(language):
        return False
    return not _is_listed(word.lower(), language) or (listed_lemma(word, language) or "").istitle()
