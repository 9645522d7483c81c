"""Which language a text is in. Letters and common words raise a suspicion, and dictionaries confirm it.

bench/accuracy_language.py compares this with fastText and lingua.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from mtqa_plugin.language.codes import primary
from mtqa_plugin.language.facts import described_languages, facts
from mtqa_plugin.language.lemmas import has_lemmas, is_known
from mtqa_plugin.language.scripts import HAN, KANA, foreign_letters

_LONGEST_JAPANESE_WITHOUT_KANA = 14
_MOST_WORDS = 60
_LEAST_EVIDENCE = 2
_LEAST_LETTERS = 12  # Short words and abbreviations are in any dictionary by chance.


class _Profile(NamedTuple):
    name: str  # Empty for a language whose data has no [identity].
    neighbours: list[str]
    odd_letter: re.Pattern[str]  # Finds a letter that is not in the alphabet.
    own_letter: re.Pattern[str]  # Finds one that is in no other language's alphabet.


class Rival(NamedTuple):
    """Another language that a text seems to be in."""

    language: str
    evidence: int  # A point for each word that only it has, more for telling ones, less what speaks against.


def looks_native(text: str, language: str) -> bool:
    """A quick test that most sound sentences pass. False only means that a closer look is needed."""
    profile = _profile(language)
    small = text.lower()
    if not profile.name:
        if foreign_letters(text, language) or _lacks_kana(text, language):
            return False
        return max(_votes(small.split()).values(), default=0) < 3
    if profile.odd_letter.search(small):
        return False
    common = _by_word().keys() & small.split()
    own = len(common & common_words(language)) + 2 * bool(profile.own_letter.search(small))
    if own < 2 or own > len(common):
        return own >= 2
    return all(own > count for name, count in _votes(common).items() if name != profile.name)


def other_language(words: Sequence[str], language: str) -> Rival | None:
    """The language that fits the words best, if one fits clearly better than the given one."""
    text = "".join(words)
    if _lacks_kana(text, language):
        return Rival("zh", sum(not letter.encode("cp932", "ignore") for letter in HAN.findall(text)) + 2)
    if primary(language) == "zh" and (kana := len(KANA.findall(text))) > max(1, 0.2 * len(text)):
        return Rival("ja", kana)
    profile = _profile(language)
    # A capital inside a sentence mostly marks a name, which tells nothing.
    plain = [
        word.lower() for index, word in enumerate(words) if word.islower() or (not index and word.istitle())
    ]
    plain = list(dict.fromkeys(plain))[:_MOST_WORDS]
    if not has_lemmas(language):
        return None
    unknown = [word for word in plain if not _is_word(word, language)]
    odd_letters = sorted(set(profile.odd_letter.findall("".join(unknown))))
    if len(unknown) < max(1 if odd_letters else _LEAST_EVIDENCE, 0.15 * len(plain)):
        return None
    votes = _votes(plain)
    own_votes = votes.pop(profile.name, 0)
    for names in filter(None, map(_by_letter().get, odd_letters)):
        # A letter of one or two alphabets is suspicion enough.
        votes.update(names * 2 if len(names) <= 2 else names)
    voted = [name for name, count in votes.most_common(3) if count > max(1, own_votes)]
    rivals: list[Rival] = []
    for name in dict.fromkeys([*profile.neighbours, *voted]):
        # A dictionary's first use takes seconds, so one that could not win with every word stays shut.
        at_most = len(unknown) + len(_telling(unknown, name, language))
        if all(rival.evidence <= at_most for rival in rivals):
            rivals.append(Rival(name, _evidence(name, language, plain, unknown, words)))
    best = max(rivals, key=lambda rival: (rival.evidence, votes[rival.language]), default=None)
    return best if best and best.evidence >= _LEAST_EVIDENCE else None


def stray_word(word: str, language: str) -> str:
    """The neighbouring language that a single word belongs to, if its spelling rules out the given one."""
    profile = _profile(language)
    if word.islower() and len(word) > 2 and profile.odd_letter.search(word) and not is_known(word, language):
        for neighbour in profile.neighbours:
            if not _profile(neighbour).odd_letter.search(word) and is_known(word, neighbour):
                return neighbour
    return ""


@lru_cache(maxsize=256)
def common_words(language: str) -> frozenset[str]:
    """The language's commonest function words."""
    return frozenset(facts(language)["identity"].get("common", "").split())


@lru_cache(maxsize=256)
def everyday_words(language: str) -> frozenset[str]:
    """The common words, and those that are no names even with a capital, as on a button."""
    return common_words(language).union(facts(language)["identity"].get("everyday", "").split())


def naming_words(language: str) -> frozenset[str]:
    """Words such as "Street" and "Ltd", which make capitalised text a name."""
    return frozenset(facts(language)["identity"].get("naming", "").split())


def telling_words(language: str) -> frozenset[str]:
    """The everyday words that no name has in small letters; none where that is not known."""
    inside = facts(language)["identity"].get("inside_names")
    return everyday_words(language).difference(inside.split()) if inside else frozenset()


def _evidence(rival: str, language: str, plain: list[str], unknown: list[str], written: Sequence[str]) -> int:
    profile, cannot_spell = _profile(language), _profile(rival).odd_letter.search

    def is_spelled_their_way(word: str) -> bool:
        # With a capital it may be a name.
        return word in written and bool(profile.odd_letter.search(word)) and not cannot_spell(word)

    theirs = [
        word for word in unknown if len(word) > 1 and (_is_word(word, rival) or is_spelled_their_way(word))
    ]
    # One word from a distant language is a loan or a name.
    if len(theirs) < max(0.15 * len(plain), 1 if rival in profile.neighbours else 2):
        return 0
    telling = _telling(theirs, rival, language)
    if not telling and sum(map(len, theirs)) < _LEAST_LETTERS:
        return 0
    weight = len(theirs) + len(telling)
    # Small dictionaries lack many words, so the words that both lack must be outweighed too.
    against = [word for word in plain if len(word) > 1 and word not in theirs and not _is_word(word, rival)]
    ours = sum(word not in unknown for word in against)
    unspellable = sum(bool(cannot_spell(word)) for word in against)
    return weight - 2 * ours - unspellable - (len(against) - ours) // 2


def _telling(words: list[str], rival: str, language: str) -> list[str]:
    """Strong evidence: words that our alphabet cannot spell, and their commonest ones if we know our own."""
    profile = _profile(language)
    common = common_words(rival) if profile.name else ()
    return [word for word in words if profile.odd_letter.search(word) or word in common]


def _is_word(word: str, language: str) -> bool:
    return word in everyday_words(language) or is_known(word, language)


def _lacks_kana(text: str, language: str) -> bool:
    if primary(language) != "ja" or KANA.search(text):
        return False
    han = "".join(HAN.findall(text))
    # Simplified Chinese characters are not in the Japanese character set.
    return len(han) > _LONGEST_JAPANESE_WITHOUT_KANA or b"?" in han.encode("cp932", "replace")


def _votes(words: Iterable[str]) -> Counter[str]:
    by_word = _by_word()
    return Counter([name for word in sorted(by_word.keys() & words) for name in by_word[word]])


@cache
def _table() -> dict[str, dict[str, str]]:
    return {code: known for code in described_languages() if (known := facts(code)["identity"])}


@cache
def _by_word() -> dict[str, list[str]]:
    return _index({name: known["common"].split() for name, known in _table().items()})


@cache
def _by_letter() -> dict[str, list[str]]:
    return _index({name: known["letters"] for name, known in _table().items()})


def _index(lists: dict[str, Iterable[str]]) -> dict[str, list[str]]:
    index = defaultdict(list)
    for name, items in lists.items():
        for item in items:
            index[item].append(name)
    return dict(index)


@lru_cache(maxsize=256)
def _profile(language: str) -> _Profile:
    name = primary(language)
    if name not in _table():
        return _Profile("", [], re.compile("(?!)"), re.compile("(?!)"))
    letters = _table()[name]["letters"]
    latin = "" if letters.startswith("а") else "a-z"
    own = "".join(letter for letter in letters if len(_by_letter()[letter]) == 1)
    neighbours = _table()[name].get("neighbours", "").split()
    return _Profile(
        name, neighbours, re.compile(rf"[^\W\d_{latin}{letters}]"), re.compile(f"[{own}]" if own else "(?!)")
    )
