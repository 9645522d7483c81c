"""A target in the wrong language, such as Czech for Slovak. Words copied from the source do not count."""

from mtqa_plugin.language.addresses import prose
from mtqa_plugin.language.codes import name_of
from mtqa_plugin.language.identity import foreign_letters, looks_native, other_language, stray_word
from mtqa_plugin.language.words import Word, words
from mtqa_plugin.segment import Finding, Segment


def check(segment: Segment) -> list[Finding]:
    language = segment.target_language
    if not language or looks_native(segment.target, language):
        return []
    copied = {word.text.lower() for word in words(segment.source)}
    own = [
        word
        for word in words(prose(segment.target))
        if word.text.isalpha() and word.text.lower() not in copied
    ]
    if other := other_language([word.text for word in own], language):
        return [_finding("wrong-language", segment, other)]
    text = " ".join(word.text for word in own if not word.text.isupper())
    foreign = len(foreign_letters(text, language))
    if foreign >= 2 and foreign > 0.6 * sum(map(str.isalpha, text)) and _is_more_than_names(own):
        return [_finding("wrong-script", segment, "")]
    for word in own:
        if other := stray_word(word.text, language):
            details = {"word": word.text, "language": name_of(other), "code": other}
            return [
                Finding(
                    "wrong-language",
                    "major",
                    start=word.start,
                    end=word.end,
                    reason="wrong-word",
                    details=details,
                )
            ]
    return []


def _is_more_than_names(own: list[Word]) -> bool:
    return any(not word.text.isascii() for word in own) or sum(word.text.islower() for word in own) >= 2


def _finding(reason: str, segment: Segment, other: str) -> Finding:
    details = {"language": name_of(other), "code": other} if other else {}
    return Finding(
        "wrong-language", "critical", start=0, end=len(segment.target), reason=reason, details=details
    )
