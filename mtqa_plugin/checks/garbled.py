"""Characters that an encoding or a keyboard has spoilt."""

import re
from collections.abc import Iterator
from contextlib import suppress

from mtqa_plugin.checks.base import Check, Context
from mtqa_plugin.language.addresses import prose
from mtqa_plugin.language.words import words
from mtqa_plugin.segment import Finding, Segment

_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "latin-1")
_LATIN, _CYRILLIC = "aceijopsxyABCEHIJKMOPSTXY", "асеіјорѕхуАВСЕНІЈКМОРЅТХУ"
_TO_LATIN = str.maketrans(_CYRILLIC + "οΑΒΕΗΙΚΜΝΟΡΤΧ", _LATIN + "oABEHIKMNOPTX")
_TO_CYRILLIC = str.maketrans(_LATIN + "ëï", _CYRILLIC + "ёї")
_LATIN_LETTER, _CYRILLIC_LETTER = "[A-Za-zÀ-ÖØ-öø-ž]", "[Ѐ-ӿ]"
_LOOKALIKE_SCRIPT = re.compile("[Α-ӿ]")
_MIXED = re.compile(f"{_LATIN_LETTER}[οЀ-ӿ]|[οЀ-ӿ]{_LATIN_LETTER}|[ΑΒΕΗΙΚΜΝΟΡΤΧ][a-z]{{3}}")


def _shown(first: int, last: int, pages: tuple[str, ...]) -> str:
    """A class of the characters that code pages show for these bytes."""
    return f"[{re.escape(''.join(bytes(range(first, last + 1)).decode(page, 'ignore') for page in pages))}]"


# UTF-8 read in a code page: a first byte of Latin, Cyrillic or punctuation, then its following bytes.
_WESTERN = ("cp1252", "cp1250", "latin-1")
_FOLLOWING = _shown(0x80, 0xBF, _WESTERN)
_FIRST = f"{_shown(0xC2, 0xC5, _WESTERN)[:-1]}ÐÑ]"
_MISREAD = re.compile(
    f"(?:{_FIRST}(?:{_FOLLOWING}|\ufffd)|[âã]{_FOLLOWING}[\ufffd{_FOLLOWING[1:]}|[äåæçèé]{_FOLLOWING}{{2}}(?=[ãäåæçèéï]))+"
    f"|(?:[РС]{_shown(0x80, 0xBF, ('cp1251',))}){{3,}}|[\ufffd\x80-\x9f]+"
)
_MAY_BE_SPOILT = re.compile(f"{_FIRST[:-1]}âãåæ\ufffd\x80-\x9fΑ-ӿ]")


class Garbled(Check):
    id = "garbled"
    description = "Characters are spoilt by a wrong encoding, or a word mixes two alphabets"
    its_type = "characters"
    needs_source = False
    messages = {
        "en": {
            "garbled-encoding": '"{found}" comes of a wrong encoding',
            "garbled-scripts": '"{found}" mixes letters of two alphabets',
        },
        "sk": {
            "garbled-encoding": "„{found}“ vzniklo nesprávnym kódovaním",
            "garbled-scripts": "v slove „{found}“ sú písmená dvoch abecied",
        },
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        if not _MAY_BE_SPOILT.search(segment.target):
            return []
        return list(filter(None, (next(self._misread(segment), None), next(self._mixed(segment), None))))

    def _misread(self, segment: Segment) -> Iterator[Finding]:
        for match in _MISREAD.finditer(segment.target):
            found, meant = match[0], _meant(match[0])
            # "PÄŤ" and "MÄŠ" are letters of a word in capitals.
            around = segment.target[max(0, match.start() - 1) : match.end() + 1]
            is_word = found[1:].isalpha() and found[0] in "ÄÅĂÂĹ" and around.isupper()
            is_quoted = (
                len(found) == 2
                and found[1] in "“”»«…’–—\xa0"
                and around[:2].isupper()
                and around[0].isalpha()
            )
            is_lost = "\ufffd" in found or "\x80" <= found[0] <= "\x9f"
            if (meant or is_lost) and not (
                is_word or (is_quoted and around[0] != found[0]) or found in segment.source
            ):
                yield self.finding(
                    "garbled-encoding", match.span(), severity="major", replacements=meant, found=found
                )

    def _mixed(self, segment: Segment) -> Iterator[Finding]:
        if not (_LOOKALIKE_SCRIPT.search(segment.target) and _MIXED.search(segment.target)):
            return
        text = re.sub(r"\\[nrt]", "  ", prose(segment.target))
        for word, start, end in words(text):
            if not word.isalpha() or not _MIXED.search(word) or word in segment.source:
                continue
            if word[1:] not in (word[1:].lower(), word[1:].upper()):  # Two words or symbols, as in "AaБб".
                continue
            latin, cyrillic = word.translate(_TO_LATIN), word.translate(_TO_CYRILLIC)
            whole = {latin: _LATIN_LETTER, cyrillic: _CYRILLIC_LETTER}
            meant = [each for each, letter in whole.items() if re.fullmatch(f"{letter}+", each)]
            if len(re.findall(_CYRILLIC_LETTER, word)) > len(word) / 2:
                meant.reverse()
            # A Latin name with a Cyrillic ending has no such reading, and is meant so.
            if meant or re.search(f"{_CYRILLIC_LETTER}{_LATIN_LETTER}{{1,3}}{_CYRILLIC_LETTER}", word):
                yield self.finding("garbled-scripts", (start, end), replacements=meant[:1], found=word)


def _meant(found: str) -> list[str]:
    for page in _CODE_PAGES:
        with suppress(UnicodeError):
            # Windows shows the bytes that a page lacks as control characters.
            data = b"".join(each.encode("latin-1" if each < "\xa0" else page) for each in found)
            return [data.decode()]
    return []
