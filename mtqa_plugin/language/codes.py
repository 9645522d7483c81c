"""Language codes and names as people write them: `sk_SK`, `SLK`, `Slovak (Slovakia)`, `slovenčina`."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale

LanguagePair = tuple[str, str]  # Source and target.
_SAME_LANGUAGE = {"no": "nb", "cmn": "zh", "tl": "fil"}
_TAG = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{1,8})*")
_NAMING_LANGUAGES = ("en", "sk", "cs", "de", "fr", "es")


@lru_cache(maxsize=1024)
def normalise(code: str) -> str:
    """The standard spelling of a code (`SK_sk` gives `sk-SK`, `slk` gives `sk`); any other text, trimmed."""
    from langcodes import LanguageTagError, standardize_tag

    code = code.strip()
    if not _TAG.fullmatch(code):
        return code
    try:
        return standardize_tag(code)
    except LanguageTagError:
        return code.replace("_", "-").lower()


@lru_cache(maxsize=1024)
def primary(code: str) -> str:
    """The language without its region or script: `sk` for `sk-SK`, `SK_sk`, `slk` and `Slovak`."""
    if not code.strip():
        return ""
    tag = normalise(code) if _TAG.fullmatch(code.strip()) else recognise(code) or code
    language = re.split(r"[-_@.]", tag.strip().lower())[0]
    return _SAME_LANGUAGE.get(language, language)


def same_language(first: str, second: str) -> bool:
    """Whether two codes name one language, whatever their regions. Slovak is not Czech."""
    return primary(first) == primary(second) != ""


def best_matches(wanted: str, offered: Iterable[str]) -> list[str]:
    """The offered codes that serve `wanted`, in their order. More than one means that it is ambiguous.

    The same code wins, then the bare language, then another region that writes the same script.
    """
    related = [code for code in dict.fromkeys(offered) if same_language(code, wanted)]
    tag = normalise(wanted).lower()
    exact = [code for code in related if normalise(code).lower() == tag]
    if exact or len(related) < 2:
        return exact or related
    related = [code for code in related if script_of(code) == script_of(wanted)] or related
    return [code for code in related if "-" not in normalise(code)] or related


@lru_cache(maxsize=1024)
def script_of(code: str) -> str:
    """The script that a code states or implies, such as `Hant` for `zh-TW`; empty when unknown."""
    from langcodes import Language, LanguageTagError

    try:
        return Language.get(normalise(code)).maximize().script or ""
    except LanguageTagError:
        return ""


@lru_cache(maxsize=1024)
def cldr_locale(code: str) -> "Locale | None":
    """CLDR's data for the code, or else for its bare language."""
    from babel import Locale, UnknownLocaleError

    for tag in normalise(code), primary(code):
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse(tag, sep="-")
    return None


@lru_cache(maxsize=1024)
def locale_of(code: str) -> str:
    """A code with the script and region that it implies, so that `sk` and `sk-SK` are one."""
    from langcodes import Language, LanguageTagError

    try:
        # CLDR takes plain `pt` for Brazil's, and catalogues for Portugal's.
        return code if normalise(code) == "pt" else Language.get(normalise(code)).maximize().to_tag()
    except LanguageTagError:
        return code


@lru_cache(maxsize=1024)
def recognise(label: str) -> str | None:
    """The code of the language that a column heading or field names, or None if it names none.

    A heading such as `ID` or `No` is a valid code too: rule out your own headings first.
    """
    label = label.strip()
    if _TAG.fullmatch(label):
        language, *rest = normalise(label).split("-")
        plausible = all(len(part) in (2, 4) or part.isdigit() for part in rest)
        if language in _names_in("en") and plausible and (len(language) == 2 or _has_locale(language)):
            return normalise(label)
    bracketed = re.search(r"[(\[]\s*([a-z]{2}(?:[-_][A-Za-z0-9]{2,4})*)\s*[)\]]", label)
    if bracketed and (code := recognise(bracketed[1])):
        return code
    return _named(re.findall(r"[^\W\d_]+", label.casefold()))


def name_of(code: str, in_language: str = "en") -> str:
    """What a language is called, such as `Slovak`; the code itself where there is no name."""
    return _names_in(in_language).get(primary(code), code)


def _named(parts: list[str]) -> str | None:
    for naming in _NAMING_LANGUAGES:
        for length in range(min(len(parts), 3), 0, -1):
            language = _codes_by_name(naming).get(" ".join(parts[:length]))
            if language and (variety := _variety(" ".join(parts[length:]))) is not None:
                return normalise(f"{language}-{variety}" if variety else language)
    return None


def _variety(name: str) -> str | None:
    """The region or script that follows a language's name; None if the words are neither."""
    from babel import Locale

    if not name:
        return ""
    english = Locale("en")
    varieties = {"us": "US", "usa": "US", "uk": "GB", "prc": "CN"}
    varieties |= {
        text.casefold(): code for code, text in (*english.territories.items(), *english.scripts.items())
    }
    return varieties.get(name)


def _has_locale(language: str) -> bool:
    from babel import localedata

    return localedata.exists(language)


@cache
def _names_in(language: str) -> dict[str, str]:
    from babel import Locale

    return dict(Locale(language).languages)


@cache
def _codes_by_name(language: str) -> dict[str, str]:
    names = _names_in(language).items()
    return {" ".join(re.findall(r"[^\W\d_]+", name.casefold())): code for code, name in names}
