"""A target in the wrong language, such as Czech for Slovak. Words copied from the source do not count."""

from mtqa_plugin.checks.base import Check, Context
from mtqa_plugin.language.addresses import prose
from mtqa_plugin.language.codes import name_of
from mtqa_plugin.language.identity import foreign_letters, looks_native, other_language, stray_word
from mtqa_plugin.language.words import Word, words
from mtqa_plugin.segment import Finding, Segment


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
        },
        "sk": {
            "wrong-language": "preklad je zrejme v inom jazyku ({code})",
            "wrong-script": "preklad je napísaný písmom iného jazyka",
            "wrong-word": "„{word}“ je slovo z iného jazyka ({code})",
        },
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        language = segment.target_language
        if not language or looks_native(segment.target, language):
            return []
        whole = 0, len(segment.target)
        copied = {word.text.lower() for word in words(segment.source)}
        own = [
            word
            for word in words(prose(segment.target))
            if word.text.isalpha() and word.text.lower() not in copied
        ]
        if other := other_language([word.text for word in own], language):
            return [self.finding("wrong-language", whole, language=name_of(other), code=other)]
        text = " ".join(word.text for word in own if not word.text.isupper())
        foreign = len(foreign_letters(text, language))
        if foreign >= 2 and foreign > 0.6 * sum(map(str.isalpha, text)) and _is_more_than_names(own):
            return [self.finding("wrong-script", whole)]
        for word in own:
            if other := stray_word(word.text, language):
                details = {"word": word.text, "language": name_of(other), "code": other}
                return [self.finding("wrong-word", (word.start, word.end), severity="major", **details)]
        return []


def _is_more_than_names(own: list[Word]) -> bool:
    return any(not word.text.isascii() for word in own) or sum(word.text.islower() for word in own) >= 2
