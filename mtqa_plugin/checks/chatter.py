"""What a language model puts around or into its translation: remarks of its own, and Markdown."""

import re

from mtqa_plugin.checks.base import Check, Context
from mtqa_plugin.language.codes import cldr_locale, name_of, primary
from mtqa_plugin.segment import Finding, Segment

# "Translation" and "translated" in the languages that a model is likely to answer in.
_TRANSLATION = (
    r"translat|prekla|prelož|překla|přelož|übersetz|tradu[ciztç]|tłumacz|przekład|перев[ео]д|перекла|превод"
    r"|pr(?:ij)?evod|prevede|vertal|översätt|oversæt|oversett|käännö|fordít|çeviri|μετάφρασ|tõlge|\bvertim"
    r"|tulkoj|翻译|翻譯|译文|翻訳|번역|ترجم|תרגום|अनुवाद|terjemah|bản dịch"
)
_ON_TRANSLATION = re.compile(_TRANSLATION, re.IGNORECASE)
_SOURCE_ON_TRANSLATION = re.compile(
    rf"{_TRANSLATION}|interpret|render|build|compil|locali[sz]|transfer", re.IGNORECASE
)
_ASSENT = (
    r"(?:sure|certainly|of course|okay|samozrejme|samozřejmě|iste|jistě|natürlich|gerne?|bien sûr|claro"
    r"|por supuesto)"
)
_OPENING = re.compile(rf"\s*(?:{_ASSENT}[!,.] *)?[^:：\n.!?]{{2,80}}[:：][*_]*\s*(?=\S)", re.IGNORECASE)
_OPENING_SENTENCE = re.compile(
    rf"\s*(?:{_ASSENT}[!,.] *[^\n.!?]{{2,80}}[.!]\s+|[^\n.!?]{{2,80}}[.!] *\n\s*)(?=\S)", re.IGNORECASE
)
_TOKEN = re.compile(r"<(?:unk|pad|eos|end_of_turn|\|\w+\|)>|<think>.*?</think>\s*|\[/INST\]", re.DOTALL)
_ENGLISH_OPENING = re.compile(rf"\W*(?:{_ASSENT}[!,.] *)?here(?: is|['’]s| are| you go)\b", re.IGNORECASE)
_AFTERWORD = re.compile(
    r"\s*(?:\n|[(\[]|(?<=[.!?] ))[(\[*]*"
    r"(?:(?:translator['’]s )?note|poznámka|pozn\.|hinweis|anmerkung|remarque|nota)"
    r"[^:\n]{0,20}:[^\n]*\s*\Z",
    re.IGNORECASE,
)
_ENGLISH_REMARK = re.compile(
    r"(?:Let me know if|I hope (?:this|that) helps|As an AI\b|I(?:['’]m| am) sorry, (?:but )?I can"
    r"|I can(?:not|['’]t) (?:help|assist|translate))[^\n]*"
)
_MARKDOWN = {
    "```": re.compile(r"\A\s*```\w*\s*(.+?)\s*```\s*\Z", re.DOTALL),
    "**": re.compile(r"\*\*([^\s*](?:[^*\n]{0,300}[^\s*])?)\*\*"),
    "*": re.compile(r"(?<![\w*])\*(\w(?:[^*\n]{0,300}[^\s*])?)\*(?![\w*])"),
    "__": re.compile(r"(?<!\w)__([^\W_][^_\n]{0,300})__(?!\w)"),
    "`": re.compile(r"(?<!\w)`([^`'\n]{1,300})`(?!\w)"),
    "#": re.compile(r"\A#{1,6} ([^\s\d]\S*)"),
    "](": re.compile(r"\[([^\[\]\n]{1,300})\]\((?:https?:|/|#)[^\s()]*\)"),
}
_MAY_BE_MARKDOWN = re.compile(r"[*_`#\]]")


class Preamble(Check):
    id = "preamble"
    description = 'The translation holds a model\'s own remark, such as "Here is the translation:"'
    severity = "major"
    its_type = "addition"
    messages = {
        "en": {"preamble": '"{found}" is no part of the translation'},
        "sk": {"preamble": "„{found}“ nie je súčasťou prekladu"},
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        source, target = segment.source, segment.target
        found = []
        if (":" in target or "：" in target) and _colons(target) > _colons(source):
            is_about_it = bool(_SOURCE_ON_TRANSLATION.search(source))
            if match := _OPENING.match(target):
                is_english = _ENGLISH_OPENING.match(match[0]) and not segment.target_language.startswith("en")
                if (
                    (is_english and "here" not in source.lower())
                    or (_ON_TRANSLATION.search(match[0]) and not is_about_it)
                    or _is_language_label(match[0], segment)
                ):
                    found.append(match)
            if not (found or is_about_it) and (match := _AFTERWORD.search(target, max(1, len(target) - 400))):
                is_apart = "\n" in match[0] and "\n" not in source
                found += [match] if is_apart or _ON_TRANSLATION.search(match[0]) else []
        if not found and ("\n" in target or "!" in target or len(target) > len(source) + 20):
            match = _OPENING_SENTENCE.match(target)
            if match and _ON_TRANSLATION.search(match[0]) and not _SOURCE_ON_TRANSLATION.search(source):
                found.append(match)
        if not found and ("<" in target or "[" in target) and (match := _TOKEN.search(target)):
            found += [match] if match[0][:5] not in source else []
        if not found and ("I " in target or "I'" in target or "I’" in target or "Let me" in target):
            match = _ENGLISH_REMARK.search(target)
            if match and match[0][:10] not in source and not segment.target_language.startswith("en"):
                found.append(match)
        return [self.finding("preamble", m.span(), replacements=[""], found=m[0].strip()[:80]) for m in found]


def _is_language_label(opening: str, segment: Segment) -> bool:
    """As "Slovak:" and "Slovenčina:" are, where the source does not name the language."""
    label, language = opening.strip(" *_:：\n").lower(), primary(segment.target_language)
    if " " in label or not (locale := cldr_locale(language)):
        return False
    names = name_of(language).lower(), (locale.language_name or "").lower()
    return label in names and not re.search(f"(?i){re.escape(names[0])}|english|language", segment.source)


def _colons(text: str) -> int:
    return text.count(":") + text.count("：")


class Markdown(Check):
    id = "markdown"
    description = "The translation has Markdown that the source lacks"
    its_type = "markup"
    slip_details = ()
    messages = {
        "en": {"markdown": 'the Markdown in "{found}" is not in the source'},
        "sk": {"markdown": "Markdown v „{found}“ nie je v zdroji"},
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        if not _MAY_BE_MARKDOWN.search(segment.target):
            return []
        for sign, pattern in _MARKDOWN.items():
            if (
                sign in segment.target
                and sign not in segment.source
                and (match := pattern.search(segment.target))
            ):
                return [self.finding("markdown", match.span(), replacements=[match[1]], found=match[0][:60])]
        return []
