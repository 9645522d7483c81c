"""Finding one term in a text.

An alarm needs a sure match, while a likely one is enough to accept a translation. So a source or forbidden
term may inflect, be the last part of a compound and, where word order is free, swap its words or have one
between. A translation may also be a form that another word shares, any part of a compound, a derived word,
or its words in any order with up to two between.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

from mtqa_plugin.language.scripts import is_unspaced
from mtqa_plugin.terms import compounds
from mtqa_plugin.terms.matches import Place, Reach, TermMatch, match_of
from mtqa_plugin.terms.morphology import Morphology
from mtqa_plugin.terms.text import COMMA, HYPHEN, SPACE, STOP, TermText
from mtqa_plugin.terms.unspaced import find_unspaced

_MOST_WORDS_BETWEEN = 2
_MOST_LINKING_WORDS = 4
_LONGEST_CLAUSE = 40


def find(words: tuple[str, ...], text: TermText, reach: Reach) -> list[TermMatch]:
    """Every occurrence of the term, in order."""
    if not words:
        return []
    if any(map(is_unspaced, words)):
        return list(find_unspaced(words, text, reach))
    # In a phrase, the other words vouch for a form that could also belong to another word.
    places = [_places(word, text, reach, lenient=len(words) > 1) for word in words]
    found = list(_in_order(places, text, reach))
    if reach >= Reach.INFLECTED and 1 < len(words) < 4 and _may_be_joined(words, text):
        found += _in_order([_places("".join(words), text, reach)], text, reach)
    if reach >= Reach.CERTAIN:
        if len(words) == 1:
            found += _separated(words[0], text)
        else:
            taken = {index for match in found for index in match.own}
            found += (match for match in _moved(words, places, text, reach) if not match.own <= taken)
    if not found and len(words) == 1 and 0 < text.language.shortest_part <= len(words[0]):
        found += _compounded(words[0], text, reach)
    return sorted(set(found), key=lambda match: (match.first, -match.last, len(match.own)))


def essential(words: tuple[str, ...], language: Morphology) -> tuple[str, ...]:
    """The words without articles, reflexives and the like, which a sentence may drop or move far away."""
    optional = language.listed("optional")
    return tuple([word for word in words if word not in optional]) or words


def separable(word: str, language: Morphology) -> tuple[tuple[str, str], ...]:
    """The ways to read a word as a particle and its verb."""
    if "separable" not in language.words or not language.fits("infinitive", word):
        return ()
    particles = filter(word.startswith, language.listed("separable"))
    return tuple(
        (particle, word[len(particle) :]) for particle in sorted(particles) if len(word) > len(particle) + 3
    )


def _may_be_joined(words: tuple[str, ...], text: TermText) -> bool:
    """Whether some word of the text goes on from the term's first word into its second."""
    return text.has_beginning(words[0] + words[1][0]) or bool(text.language.shortest_part)


def _is_form(language: Morphology, word: str, form: str, reach: Reach, lenient: bool) -> bool:
    if language.inflects(word, form, lenient=lenient or reach >= Reach.LIKELY):
        return True
    return reach >= Reach.LIKELY and bool(
        (language.shortest_part and compounds.contains(language, word, form))
        or (reach >= Reach.DERIVED and language.derives(word, form))
        or (reach >= Reach.ATTRIBUTE and language.qualifies(word, form))
    )


def _places(word: str, text: TermText, reach: Reach, lenient: bool = False) -> list[Place]:
    key = word, reach, lenient
    if key not in text.searched:
        text.searched[key] = _search(word, text, reach, lenient)
    return text.searched[key]


def _search(word: str, text: TermText, reach: Reach, lenient: bool) -> list[Place]:
    if reach == Reach.SURFACE:
        return [(index, index) for index in text.places.get(word, ())]
    language, tokens = text.language, text.tokens
    loosest = SPACE if reach >= Reach.LIKELY or language.loose_spacing else HYPHEN
    forms: Iterable[str] = text.places
    if (reach < Reach.LIKELY or not language.shortest_part) and word[-1] != "*":
        forms = text.forms_like(word)
    places = []
    for form in forms:
        indexes = text.places[form]
        if _is_form(language, word, form, reach, lenient):
            places += [(index, index) for index in indexes]
        elif word.startswith(form):
            places += [
                (index, index + 1)
                for index in indexes
                if index + 1 < len(tokens)
                and tokens[index + 1].gap <= loosest
                and tokens[index + 1].form[0] == word[len(form)]
                and language.inflects(word, form + tokens[index + 1].form)
            ]
    return sorted(places)


def _in_order(places: list[list[Place]], text: TermText, reach: Reach) -> Iterator[TermMatch]:
    if not all(places):
        return
    ends = [dict(choices) for choices in places[1:]]
    loosest = STOP if len(places) > 2 else COMMA if reach >= Reach.LIKELY else SPACE
    for first, last in places[0]:
        for following in ends:
            if last + 1 not in following or (
                text.tokens[last + 1].gap > loosest and not text.is_abbreviation(last)
            ):
                break
            last = following[last + 1]
        else:
            yield match_of([(first, last)])


def _moved(
    words: tuple[str, ...], places: list[list[Place]], text: TermText, reach: Reach
) -> Iterator[TermMatch]:
    language = text.language
    needed = essential(words, language)
    kept = [choices for word, choices in zip(words, places, strict=True) if word in needed]
    if reach >= Reach.LIKELY:
        yield from _scattered(kept, text, _MOST_WORDS_BETWEEN, share=bool(language.shortest_part))
    elif language.free_order and (len(kept) > 1 or all(places)):
        found = _scattered(kept, text, 1, linking=len(words) - len(needed))
        yield from (match for match in found if _unbroken(text, match.first, match.last, COMMA))
    elif len(words) == 2 and words[1] in language.listed("particles"):
        # A phrasal verb around its object: "turn the pump off".
        for first, _ in places[0]:
            for last, _ in places[1][bisect_left(places[1], (first + 2, 0)) :][:1]:
                is_object = text.neighbour(first, 1) in language.listed("objects")
                ends = (
                    last == first + 2
                    or not text.neighbour(last, 1)
                    or text.neighbour(last, 1) in language.listed("linking")
                )
                if last <= first + 4 and is_object and ends and _unbroken(text, first, last, COMMA):
                    yield TermMatch(first, last, frozenset({first, last}))


def _scattered(
    places: list[list[Place]],
    text: TermText,
    between: int,
    linking: int = _MOST_LINKING_WORDS,
    share: bool = False,
) -> Iterator[TermMatch]:
    """The term's words close together, in any order. With `share`, one compound may hold several."""
    if not all(places):
        return
    small = text.language.listed("linking") | text.language.listed("optional")
    for anchor in min(places, key=len):
        chosen: list[Place] = []
        for choices in places:
            at = bisect_left(choices, anchor)
            near = [place for place in choices[max(0, at - 2) : at + 2] if share or place not in chosen]
            near = [place for place in near if _unbroken(text, place[0], anchor[0], STOP)]
            if not near:
                break
            chosen.append(min(near, key=lambda place: abs(place[0] - anchor[0])))
        else:
            match = match_of(chosen)
            others = [index for index in range(match.first, match.last) if index not in match.own]
            links = sum(text.tokens[index].form in small for index in others)
            if len(others) - links <= between and links <= linking and _one_phrase(text, match, others):
                yield match


def _one_phrase(text: TermText, match: TermMatch, others: list[int]) -> bool:
    """Whether the words are one phrase: yes in "safety and check valve", no in "safety ring and valve"."""
    joiners = text.language.listed("conjunctions")
    for index in range(match.first + 1, match.last + 1):
        if text.tokens[index].gap == COMMA or text.tokens[index].form in joiners:
            beside = index - 1 in match.own or (
                text.tokens[index].form in joiners and index + 1 in match.own and text.language.head_first
            )
            if not (beside and others):
                return False
    return True


def _unbroken(text: TermText, one: int, other: int, gap: int) -> bool:
    first, last = sorted((one, other))
    return last - first <= _LONGEST_CLAUSE and all(
        token.gap < gap for token in text.tokens[first + 1 : last + 1]
    )


def _compounded(word: str, text: TermText, reach: Reach) -> Iterator[TermMatch]:
    """The term as the head of a compound, or a compound term taken apart."""
    language = text.language
    if reach == Reach.CERTAIN:
        for form, indexes in text.places.items():
            if compounds.ends_in(language, word, form):
                yield from (
                    TermMatch(index, index, frozenset({index}), in_compound=True) for index in indexes
                )
    elif reach > Reach.CERTAIN and not separable(word, language):
        for halves in compounds.halves(language, word):
            yield from _scattered([_places(half, text, reach) for half in halves], text, _MOST_WORDS_BETWEEN)


def _separated(word: str, text: TermText) -> Iterator[TermMatch]:
    """A verb whose particle closes the clause: "schalten Sie die Pumpe ein"."""
    language = text.language
    for particle, verb in separable(word, language):
        closing = [
            index
            for index in text.places.get(particle, ())
            if not (after := text.neighbour(index, 1))
            or after in language.listed("linking")
            or (language.fits("infinitive", after) and not language.capital_nouns)
        ]
        for first, _ in _places(verb, text, Reach.INFLECTED) if closing else ():
            for last in closing[bisect_left(closing, first) :][:1]:
                if _unbroken(text, first, last, STOP):
                    yield TermMatch(first, last, frozenset({first, last}))
