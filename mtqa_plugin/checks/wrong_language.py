"""A target in the wrong language, such as Czech for Slovak. Words copied from the source do not count.

The severity follows the words that only the other language has: minor for two or three, major for four or
five, critical for more. A word that the stated language cannot spell counts twice.
"""

import re

from mtqa_plugin.checks.base import Check, Context
from mtqa_plugin.language.code import without_access_keys, without_code
from mtqa_plugin.language.codes import name_of
from mtqa_plugin.language.facts import facts
from mtqa_plugin.language.identity import looks_native, other_language, stray_word
from mtqa_plugin.language.lemmas import is_known
from mtqa_plugin.language.lengths import width
from mtqa_plugin.language.placeholders import blank
from mtqa_plugin.language.scripts import foreign_letters, other_han_variant
from mtqa_plugin.language.words import words
from mtqa_plugin.segment import Finding, Segment, Severity

# The evidence that each needs, in words that only the other language has.
_CRITICAL, _MAJOR = 6, 4
_BEYOND_GREEK = re.compile("[\u0400-\u1cff\u3040-\ud7ff]")
_SET_OFF = re.compile(r'[(（\["„“«「][^()（）\[\]"„“”«»「」]{1,200}[)）\]"“”»」]')
_LATIN = re.compile("[A-Za-zÀ-ɏ]")


class WrongLanguage(Check):
    id = "wrong-language"
    description = "The translation is in another language"
    severity = "critical"
    its_type = "mistranslation"
    needs_source = False
    condemning = ("wrong-language", "wrong-script")
    messages = {
        "en": {
            "wrong-language": "the target seems to be in {language}",
            "wrong-script": "the target is written in another language's script",
            "wrong-word": '"{word}" is {language}',
            "wrong-letters": '"{word}" is in the script of another language',
        },
        "sk": {
            "wrong-language": "preklad je zrejme v inom jazyku ({code})",
            "wrong-script": "preklad je napísaný písmom iného jazyka",
            "wrong-word": "„{word}“ je slovo z iného jazyka ({code})",
            "wrong-letters": "„{word}“ je napísané písmom iného jazyka",
        },
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        language, whole = segment.target_language, (0, len(segment.target))
        if not language:
            return []
        other_variant, own_variant = other_han_variant(segment.target, language)
        if len(set(other_variant).difference(segment.source)) > 2 * own_variant:
            return [self._doubt("wrong-script", whole, len(other_variant) + 2)]
        findings = [] if looks_native(segment.target, language) else self._in_words(segment)
        return findings or self._in_other_script(segment)

    def _in_other_script(self, segment: Segment) -> list[Finding]:
        """A word that a model has slipped into, such as Chinese or Russian. A cited one is set off."""
        source, target, language = segment.source, segment.target, segment.target_language
        if not (source and _BEYOND_GREEK.search(target)) or _BEYOND_GREEK.search(source):
            return []
        if not any(map(_BEYOND_GREEK.match, foreign_letters(target, language))):
            return []
        text = blank(target, [match.span() for match in _SET_OFF.finditer(target)])
        found = words(without_code(text))
        for word in found if len(found) > 2 else ():
            letters = list(filter(_BEYOND_GREEK.match, foreign_letters(word.text, language)))
            if len(letters) > len(word.text) / 2 and width(word.text) > 1:
                return [
                    self.finding("wrong-letters", (word.start, word.end), severity="minor", word=word.text)
                ]
        return []

    def _in_words(self, segment: Segment) -> list[Finding]:
        language, whole = segment.target_language, (0, len(segment.target))
        copied = {word.lower() for word in _words(segment.source)}
        own = [word for word in _words(without_code(segment.target)) if word.lower() not in copied]
        if rival := other_language(own, language):
            names = {"language": name_of(rival.language), "code": rival.language}
            return [self._doubt("wrong-language", whole, rival.evidence, **names)]
        if evidence := _wrong_script(own, language):
            return [self._doubt("wrong-script", whole, evidence)]
        for word in words(segment.target):
            if word.text in own and (other := stray_word(word.text, language)):
                details = {"word": word.text, "language": name_of(other), "code": other}
                return [self.finding("wrong-word", (word.start, word.end), severity="major", **details)]
        return []

    def _doubt(self, reason: str, place: tuple[int, int], evidence: int, **details: str) -> Finding:
        severity: Severity = (
            "critical" if evidence >= _CRITICAL else "major" if evidence >= _MAJOR else "minor"
        )
        return self.finding(reason, place, severity=severity, **details)


def _words(text: str) -> list[str]:
    return [word.text for word in words(without_access_keys(text)) if not any(map(str.isdigit, word.text))]


def _wrong_script(own: list[str], language: str) -> int:
    """The evidence that the words are in another script than the language's; 0 if there is too little."""
    own = [word for word in own if not word.isupper()]
    foreign = [word for word in own if len(foreign_letters(word, language)) > len(word) / 2]
    letters = sum(map(len, foreign))
    if letters < 2 or letters <= 0.6 * sum(map(len, own)):
        return 0
    # Serbian words in Latin letters are no loans, where the code asks for Cyrillic.
    is_transliterated = "scripts" in facts(language) and all(
        is_known(word, language) or not word.isascii() for word in foreign
    )
    if is_transliterated or not all(map(_LATIN.match, foreign)):
        return min(2 * len(foreign), letters)
    # Any language borrows names and terms in Latin letters, so it takes running text to show a fault.
    small = sum(word.islower() and len(word) > 1 for word in foreign)
    is_mixed = len(foreign) < len(own)
    return 0 if small < (4 if is_mixed else 2) else small if is_mixed else 2 * small
