"""What a translation must carry over letter for letter: addresses, product codes and people's names.

A difference is major only where it is sure: a bare host may be a sample or a brand, and a lost code a word.
Other digits in a code are left to the number check. A surname counts only where one vowel has changed.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from operator import ne
from typing import ClassVar

from mtqa_plugin.checks.base import Check, Context
from mtqa_plugin.checks.changes import changes, difference
from mtqa_plugin.language.addresses import prose
from mtqa_plugin.language.codes import primary
from mtqa_plugin.language.facts import facts
from mtqa_plugin.language.lemmas import is_known, listed_lemma
from mtqa_plugin.language.speller import without_accents
from mtqa_plugin.language.words import Word
from mtqa_plugin.segment import Finding, Segment, Severity

_MAY_HOLD_ADDRESS = re.compile(r"[@.:/](?:(?<=@)\w|(?<=[./])[a-z]{2}|//)")
_IN_URL = r"[^\s<>\"'`„“”‘’«»()\[\]{}|\\\u2e80-\uffff]"
_ADDRESS = re.compile(
    rf"(?<![A-Za-z0-9.+@/_-])(?:(?:(?i:https?|ftps?)://|www\.)\w{_IN_URL}*"
    r"|[A-Za-z0-9À-ɏ._+-]{1,64}@[A-Za-z0-9À-ɏ-]+(?:\.[A-Za-z0-9-]+)+"
    rf"|(?:[A-Za-z0-9-]{{2,63}}\.){{1,4}}(?:com|org|net|edu|gov|eu|io|info|sk|cz|de|fr|uk)(?![A-Za-z0-9_]|\.[a-z])(?:/{_IN_URL}*)?)"
)
_RELATIVE_LINK = re.compile(r"""(?:\]\(|\b(?:href|src)=["'])(?!\w+:|www\.)([\w./-]*[/.][\w./-]*)[#?"')\s]""")
_SURELY_ADDRESS = re.compile("@|://|^www")
_SAMPLE = re.compile(
    r"(?i)\b(?:e\.?g\.?|i\.?e\.?|ex\.?|examples?(?!\.)|such as|like|form|format)[:,]?\s+\W?\S*\w[@.:]\S"
    r"|\b(?:user|username|name|you|your\w*|someone|foo|my\w+)(?:@|\.\w)"
)
_CODE = re.compile(
    r"(?<![A-Za-z0-9])(?=[A-Z0-9-]{0,30}\d)(?=[\d-]{0,30}[A-Z])[A-Z0-9]{1,30}(?:[-‑][A-Z0-9]{1,30}){0,8}(?![A-Za-z0-9])"
)
_MAY_HOLD_CODE = re.compile(r"\d(?:-?[A-Z]|(?<=[A-Z]\d)|(?<=[A-Z]-\d))")
_OPTION = re.compile(r"(?<![^\s\[(\"'`“„‘«|])--[a-zà-ɏ]{2,}(?:-[a-zà-ɏ0-9]+)*")
_QUANTITY = re.compile(r"\d+-?[A-Z]+|(?:US|USD|EUR|GBP|CHF|AUD|CAD|Q|H|FY|COVID-?)\d+[A-Z]{0,2}")
_FULL_NAME = re.compile(r"[A-Z][a-z]+ (?=([A-Z][a-z]{4,})\b)")
_CAPITALISED = re.compile(r"[A-ZÀ-Ž][a-zà-ž]{4,}")
_LONGEST_ENDING = 5
_VOWELS = "aeiou"


class _CarryOver(Check):
    group = "carry-over"
    severity: ClassVar[Severity] = "major"
    its_type = "mistranslation"
    spares_condemned = True


def _restoring(finding: Finding) -> Finding:
    """With what the source has as the replacement for what the target has."""
    return finding if finding.start is None else replace(finding, replacements=(finding.details["source"],))


class Address(_CarryOver):
    id = "address"
    description = "A web or mail address differs from the source"
    messages = {
        "en": {
            "address-changed": 'the address "{source}" became "{target}"',
            "address-missing": 'the address "{source}" is missing',
            "address-added": 'the address "{target}" is not in the source',
        },
        "sk": {
            "address-changed": "adresa „{source}“ sa zmenila na „{target}“",
            "address-missing": "chýba adresa „{source}“",
            "address-added": "adresa „{target}“ nie je v zdroji",
        },
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        source, target = segment.source, segment.target
        if not (_MAY_HOLD_ADDRESS.search(source) or _MAY_HOLD_ADDRESS.search(target)):
            return []
        languages = primary(segment.source_language), primary(segment.target_language)
        old, new = _addresses(source, languages), _addresses(target, languages)
        missing = [old[key] for key in old if key not in new and not _is_inflected(old[key].text, target)]
        added = [
            new[key]
            for key in new
            if key not in old and not any(_is_inflected(each.text, new[key].text) for each in old.values())
        ]
        # A made-up address may be translated, and a catalogue's credits hold the translators' own.
        if _SAMPLE.search(source) or not (old or (len(source.split()) > 4 and prose(source) == source)):
            return []
        if not missing:
            added = [each for each in added if _SURELY_ADDRESS.search(each.text)]
        return [
            _restoring(
                each if _SURELY_ADDRESS.search(each.details["source"]) else replace(each, severity="minor")
            )
            for each in changes(self, segment, missing, added)
            if not _is_localised(each.details["source"], each.details["target"], languages[1])
        ]


def _language_part(*languages: str) -> str:
    code = f"(?:{'|'.join(re.escape(each) or '(?!)' for each in languages)})"
    return rf"(?i)(?<=[/=]){code}(?:[-_][a-z]{{2,4}})?(?![\w.-])|(?<=//){code}(?=\.)"


def _is_localised(old: str, new: str, language: str) -> bool:
    """Whether the site's page in the target language has taken the address's place, under its own name."""
    sites = {tuple(re.sub(r"^\w+://", "", each).partition("/")[0].split(".")[-2:]) for each in (old, new)}
    own = _language_part(language)
    return bool(old and len(sites) == 1 and re.search(own, new) and not re.search(own, old))


def _addresses(text: str, languages: tuple[str, str]) -> dict[str, Word]:
    """By what identifies each: not its scheme, the case of its host, or a part that names the language."""
    own_language = _language_part(*languages)
    found = {}
    places = [match.span() for match in _ADDRESS.finditer(text)]
    for start, end in places + [match.span(1) for match in _RELATIVE_LINK.finditer(text)]:
        address = text[start:end].rstrip(".,;:!?*_…")
        host, _, path = re.sub(r"^(?:\w+://)?(?:www\.)?", "", re.sub(own_language, "", address)).partition(
            "/"
        )
        key = "/".join(filter(None, [host.lower().lstrip("."), *path.split("/")]))
        found[key] = Word(address, start, start + len(address))
    return found


def _is_inflected(address: str, text: str) -> bool:
    """As in "Amazon.comu" and "example.org/help-ről". After a path, the ending must be set off."""
    joint = "[-:'’]" if "/" in address else "[-:'’]?"
    return bool(re.search(rf"(?<![\w.-]){re.escape(address)}{joint}[^\W\d]{{1,4}}(?![\w/@-]|\.\w)", text))


class ProductCode(_CarryOver):
    id = "code"
    description = "A product code or a command's option differs from the source"
    messages = {
        "en": {
            "code-changed": 'the code "{source}" became "{target}"',
            "code-missing": 'the code "{source}" is missing',
        },
        "sk": {
            "code-changed": "kód „{source}“ sa zmenil na „{target}“",
            "code-missing": "chýba kód „{source}“",
        },
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        findings = list(self._changed(segment))[:4] if _MAY_HOLD_CODE.search(segment.source) else []
        return findings + self._options(segment) if "--" in segment.source else findings

    def _options(self, segment: Segment) -> list[Finding]:
        """A command's long options. One that is only lost may have been said in words."""
        old, new = (
            {match[0]: Word(match[0], *match.span()) for match in _OPTION.finditer(text)}
            for text in (segment.source, segment.target)
        )
        missing = [word for option, word in old.items() if option not in segment.target]
        added = [word for option, word in new.items() if not option.startswith(tuple(old))]
        findings = changes(self, segment, missing, added[: len(missing)])
        return [
            replace(each, severity="minor") if each.start is None else _restoring(each) for each in findings
        ]

    def _changed(self, segment: Segment) -> Iterator[Finding]:
        old, new = (_codes(text) for text in (segment.source, segment.target))
        lost = [
            code
            for code in old
            if code not in new and len(code) > 2 and not _QUANTITY.fullmatch(old[code].text)
        ]
        # "FILE1" is a word, which is translated.
        lost = [code for code in lost if len(code) < 5 or not is_known(code[:-1], segment.source_language)]
        bare = _bare(segment.target) if lost else ""
        others = [code for code in new if code not in old][:50]
        for code in lost[:50]:
            from rapidfuzz.distance import Levenshtein

            near = min(others, key=lambda other: Levenshtein.distance(code, other), default="")
            if near and Levenshtein.distance(code, near) <= max(1, len(code) // 3):
                if _digits(code) == _digits(near):  # Other digits are the number check's finding.
                    yield _restoring(difference(self, "changed", segment, old[code], new[near]))
            elif (
                code not in bare
                and len(code) > 4
                and not re.search(rf"[^\0-ɏ\W][- ]?{_digits(code)[:2]}", segment.target)
            ):
                yield replace(difference(self, "missing", segment, old[code], None), severity="minor")


def _codes(text: str) -> dict[str, Word]:
    return {_bare(match[0]): Word(match[0], *match.span()) for match in _CODE.finditer(prose(text))}


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).upper()


def _digits(code: str) -> str:
    return re.sub(r"\D", "", code)


class Name(_CarryOver):
    id = "name"
    description = "A surname is spelled otherwise than in the source"
    severity = "minor"
    slip_details = ("source",)
    messages = {
        "en": {"name-changed": 'the name "{source}" became "{target}"'},
        "sk": {"name-changed": "meno „{source}“ sa zmenilo na „{target}“"},
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        """Only another vowel inside it counts: endings inflect, and consonants are respelled by rule."""
        source, target, language = segment.source, segment.target, segment.target_language
        lost = [match for match in _FULL_NAME.finditer(source) if match[1][:-1] not in target]
        if not lost or not facts(language)["prose"]["keeps_names"]:
            return []
        for match in lost[:8]:
            name = match[1]
            for other in _CAPITALISED.finditer(target):
                if (
                    other[0][0] != name[0]
                    or other[0][:-1] in source
                    or not 0 <= len(other[0]) - len(name) <= _LONGEST_ENDING
                ):
                    continue
                stem = without_accents(other[0])[: len(name)]
                if sum(map(ne, name, stem)) != 1 or name[-2:] != stem[-2:]:
                    continue
                is_vowel = all(
                    a == b or (a in _VOWELS and b in _VOWELS) for a, b in zip(name, stem, strict=True)
                )
                follows_name = re.search(
                    rf"\b{match[0][:2]}\w+ $", target[max(0, other.start() - 30) : other.start()]
                )
                if is_vowel and follows_name and listed_lemma(other[0].lower(), language) is None:
                    old, new = Word(name, *match.span(1)), Word(other[0], *other.span())
                    return [difference(self, "changed", segment, old, new)]
        return []
