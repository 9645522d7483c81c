"""Writing systems: which ones put no space between words, and which a language is written in."""

from functools import cache, lru_cache

import regex

from mtqa_plugin.language.codes import normalise, primary, script_of
from mtqa_plugin.language.facts import facts

# Character classes for `regex.V1`.
_CLUSTERED_SCRIPTS = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_KANA = r"\p{Hiragana}\p{Katakana}ーｰﾞﾟ"
# A letter that carries vowel and tone marks, in a script without spaces.
CLUSTERED = rf"[{_CLUSTERED_SCRIPTS}&&\p{{L}}]"
# A letter of any script without spaces.
UNSPACED = rf"[\p{{Han}}{_KANA}{CLUSTERED}]"
# A letter, mark or digit of any other script.
SPACED = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED}--[\uFE00-\uFE0F\u20E3]]"

HAN = regex.compile(r"\p{Han}")
KANA = regex.compile(f"[{_KANA}]")
_UNSPACED = regex.compile(UNSPACED, regex.V1)
_UNSPACED_LANGUAGES = {"ja": KANA, "th": regex.compile(f"[{_CLUSTERED_SCRIPTS}]"), "zh": HAN}
_UNSPACED_SHARE = 0.2
# ISO 15924 codes that are not one Unicode script.
_UNICODE_SCRIPTS = {"Jpan": "Han Hira Kana", "Kore": "Hang", "Hans": "Han", "Hant": "Han"}


def is_unspaced(word: str) -> bool:
    """Whether the word begins with a letter of a script without spaces."""
    return word >= "\u0e00" and _UNSPACED.match(word) is not None


def unspaced_language(sample: str) -> str:
    """If the sample is written without spaces, a language that is split into words the same way."""
    for language, script in _UNSPACED_LANGUAGES.items():
        if len(script.findall(sample)) > _UNSPACED_SHARE * len(sample):
            return language
    return ""


def foreign_letters(text: str, language: str) -> list[str]:
    """The letters of the text in other scripts than the language's; none if its script is unknown."""
    pattern = _foreign_script(language)
    return pattern.findall(text) if pattern else []


def other_han_variant(text: str, language: str) -> tuple[list[str], int]:
    """The characters that only the other Chinese script has, and how many only the language's own has."""
    # A bare "zh" may mean either script.
    script = script_of(language) if "-" in normalise(language) else ""
    if script not in ("Hans", "Hant"):
        return [], 0
    letters = HAN.findall(text)
    variants = list(map(_han_variant, letters))
    other = [letter for letter, variant in zip(letters, variants, strict=True) if variant not in ("", script)]
    return other, variants.count(script)


@cache
def _han_variant(letter: str) -> str:
    """By the national character sets: "Hans" or "Hant" where only one of them has the character."""
    simplified, traditional = (bool(letter.encode(name, "ignore")) for name in ("gb2312", "cp950"))
    return "" if simplified == traditional else "Hans" if simplified else "Hant"


@lru_cache(maxsize=256)
def _foreign_script(language: str) -> regex.Pattern[str] | None:
    script = script_of(language) if primary(language) not in ("", "und", "mul", "zxx") else ""
    scripts = _UNICODE_SCRIPTS.get(script, script)
    if script not in normalise(language).split("-"):
        scripts = facts(language).get("scripts", scripts)
    native = "".join(rf"\p{{Script={name}}}" for name in [*scripts.split(), "Common"])
    try:
        return regex.compile(rf"[\p{{L}}--[{native}]]", regex.V1) if scripts else None
    except regex.error:
        return None
