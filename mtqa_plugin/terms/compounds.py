"""Terms inside compounds: "Ventil" is in "Sicherheitsventil" and "Ventildeckel", but not in "Ventilator"."""

from collections.abc import Iterator
from functools import lru_cache

from mtqa_plugin.language.lemmas import has_lemmas, is_known
from mtqa_plugin.terms.morphology import Morphology, unaccented

_LONGEST_WORD = 80
# So many letters beside a term are a word of their own, whether or not the dictionary has it.
_SURELY_A_WORD = 7


def contains(language: Morphology, term: str, word: str) -> bool:
    """Whether a form of `term` is one part of the compound `word`."""
    shortest = language.shortest_part if has_lemmas(language.language) else 1
    if not shortest <= len(term) < len(word) <= _LONGEST_WORD:
        return False
    # The end of a term may change inside a compound, so look for its beginning.
    beginning = unaccented(term[: max(language.shortest_part - 1, min(len(term) - 2, 5))])
    return beginning in unaccented(word) and _contains(language, term, word, beginning)


@lru_cache(maxsize=20_000)
def _contains(language: Morphology, term: str, word: str, beginning: str) -> bool:
    plain = unaccented(word)
    for start in (at for at in range(len(word)) if plain.startswith(beginning, at)):
        if start and not _may_split(language, word, start):
            continue
        if start and language.inflects(term, word[start:], lenient=True):
            return True
        for end in range(start + max(len(beginning), len(term) - 3), min(len(word), start + len(term) + 4)):
            if _combines(language, term, word[start:end]) and _is_head(language, word[end:]):
                return True
    return False


def heads(language: Morphology, word: str) -> Iterator[str]:
    """The dictionary forms that a compound may end in."""
    for form in language.read(word).lemmas if len(word) <= _LONGEST_WORD else ():
        for at in range(language.shortest_part, len(form) - language.shortest_part + 1):
            yield form[at:]


def ends_in(language: Morphology, term: str, word: str) -> bool:
    """Whether `word` is surely a kind of `term`: a known word, then the term."""
    return any(
        form.endswith(term) and _is_modifier(language, form.removesuffix(term))
        for form in language.read(word).lemmas
    )


@lru_cache(maxsize=20_000)
def halves(language: Morphology, term: str) -> tuple[tuple[str, str], ...]:
    """The ways to read a term as two words, as in "Brems- und Kupplungsbelag" for "Bremsbelag"."""
    shortest = language.shortest_part
    return tuple(
        (modifier, term[at:])
        for at in range(shortest, min(len(term), _LONGEST_WORD) - shortest + 1)
        if _is_word(language, term[at:])
        for modifier in _whole_words(language, term[:at])
    )


def _combines(language: Morphology, term: str, part: str) -> bool:
    """Whether `part` is the form that `term` takes before another word."""
    stems = {term, *(term.removesuffix(ending) for ending in language.listed("dropped_in_compounds"))}
    return any(part == stem + joint for stem in stems for joint in language.listed("joints")) or (
        not language.listed("dropped_in_compounds") and language.inflects(term, part, lenient=True)
    )


def _whole_words(language: Morphology, part: str) -> list[str]:
    """The words that could have become `part` before another word."""
    stems = {part.removesuffix(joint) for joint in language.listed("joints")} | {part}
    words = stems | {stem + ending for stem in stems for ending in language.listed("dropped_in_compounds")}
    return sorted(word for word in words if _is_word(language, word))


def _is_word(language: Morphology, part: str) -> bool:
    if len(part) < min(language.shortest_part, 3) and part not in language.listed("short_parts"):
        return False
    if part in language.listed("affixes"):
        return False
    return is_known(part, language.language) or not has_lemmas(language.language)


@lru_cache(maxsize=20_000)
def _is_modifier(language: Morphology, part: str) -> bool:
    """Whether `part` is made of known words, in the form that they take before another."""
    shortest = min(language.shortest_part, 3)
    if part in language.listed("affixes") or (
        len(part) < shortest and part not in language.listed("short_parts")
    ):
        return False
    return bool(_whole_words(language, part)) or any(
        _whole_words(language, part[at:]) and _is_modifier(language, part[:at])
        for at in range(2, len(part) - 3)
    )


def _may_split(language: Morphology, word: str, at: int) -> bool:
    """Whether the word may be cut here. "Lichtschalter" divides better elsewhere, so it has no "Halter"."""
    if _is_modifier(language, word[:at]):
        return True
    is_long = at >= 4 and len(word) - at >= 5 and word[:at] not in language.listed("affixes")
    return is_long and not any(
        _is_word(language, word[other:]) and _is_modifier(language, word[:other]) for other in range(2, at)
    )


def _is_head(language: Morphology, part: str) -> bool:
    if language.read(part).lemmas & language.listed("affixes") or language.fits("suffix", part):
        return False
    if not has_lemmas(language.language):
        return all(len(stem) >= language.shortest_part for _, stem in language.read(part).stems)
    return len(part) >= _SURELY_A_WORD or _is_word(language, part)
