"""How a word is used in its sentence, as far as its neighbours tell."""

from typing import Literal

from mtqa_plugin.language.lemmas import is_known
from mtqa_plugin.terms.matches import TermMatch
from mtqa_plugin.terms.text import HYPHEN, STOP, TermText

Use = Literal["noun", "verb", "adjective", "unsure"]


def use_of(words: tuple[str, ...], text: TermText, match: TermMatch) -> Use:
    """Whether an occurrence of a term is a noun, a verb or an adjective."""
    language = text.language
    first, last = text.tokens[match.first], text.tokens[match.last]
    if language.capital_nouns and len(words) == 1 and first.gap != STOP and first.text.istitle():
        return "noun"
    if any(language.fits("verb_form", t.form) and t.form not in words for t in (first, last)):
        return "verb"
    before, after = text.neighbour(match.first, -1), text.neighbour(match.last, 1)
    earlier = text.neighbour(match.first - 1, -1) if before else ""
    if before in language.listed("before_nouns"):
        return "noun"
    if first.form == words[0] and len(words) == 1 and not language.fits("own_word", first.form):
        if before in language.listed("before_adjectives") and not is_attribute(text, match):
            return "adjective"
        if before in language.listed("before_verbs") and earlier not in language.listed("before_nouns"):
            return "verb"
        if before in language.listed("infinitive_marks") and earlier in language.listed("before_infinitives"):
            return "verb"
        opens = not before or before in language.listed("openers") | language.listed("infinitive_marks")
        following = text.neighbour(match.last + 1, 1) if after in language.listed("particles") else after
        if opens and following in language.listed("objects"):
            return "verb"
    elif (
        len(words) == 1
        and (before in language.listed("subjects") or _parts_subject_from_object(text, match))
        and not language.fits("own_word", first.form)
    ):
        return "verb"
    if len(words) == 1 and _ends_noun_phrase(text, before, after, is_plural=first.form != words[0]):
        return "noun"
    if earlier in language.listed("articles") and after not in language.listed("objects"):
        return "noun"
    return "unsure"


def _parts_subject_from_object(text: TermText, match: TermMatch) -> bool:
    """Whether the word stands between a subject and an object, as in "the app records your calls"."""
    language, at = text.language, match.first
    if text.neighbour(match.last, 1) not in language.listed("objects") or not text.neighbour(at, -1):
        return False
    opens = text.neighbour(at - 1, -1) in language.listed("articles") and not text.neighbour(at - 2, -1)
    return opens and language.fits("singular", text.neighbour(at, -1))


def _ends_noun_phrase(text: TermText, before: str, after: str, is_plural: bool) -> bool:
    """Whether the word closes a run such as "this issue", "site issue" or "technical issues"."""
    language = text.language
    if "singular" not in language.patterns:
        return False
    is_closed = not after or any(
        after in language.listed(name) for name in ("linking", "auxiliaries", "infinitive_marks")
    )
    if is_plural:
        return is_closed or not before
    # After a singular, a verb would have its ending.
    follows_singular = language.fits("singular", before) and not _is_grammar(text, before)
    return before in language.listed("singular_pointers") or (is_closed and follows_singular)


def _is_grammar(text: TermText, word: str) -> bool:
    return any(word in listed for listed in text.language.words.values())


def is_attribute(text: TermText, match: TermMatch) -> bool:
    """Whether the term describes a noun, as in "valve cover", where other languages use an adjective."""
    language = text.language
    if text.neighbour(match.first, -1) in language.listed("attribute_marks"):
        return True
    after = text.neighbour(match.last, 1)
    is_noun = after.isalpha() and not _is_grammar(text, after) and not language.fits("verb_form", after)
    return is_noun or after in language.listed("possessives")


def is_in_copied_name(source: TermText, match: TermMatch, target: str) -> bool:
    """Whether the term is, or is part of, a name that the target keeps: "Windows", "Firefox Relay"."""
    if not source.tokens[match.first].text[0].isupper() or source.text == target:
        return False
    token = source.tokens[match.first]
    if (
        token.form in source.language.listed("products")
        and match.first == match.last
        and token.text in target
    ):
        return True
    for edge, step in ((match.first, -1), (match.last, 1)):
        if source.neighbour(edge, step) in source.language.listed("optional"):
            edge += step
        word, other = source.neighbour(edge, step), edge + step
        is_name = word and not _is_grammar(source, word) and source.tokens[other].text[0].isupper()
        if is_name and source.quote(min(match.first, other), max(match.last, other)) in target:
            return True
    return False


def is_part_of_other_word(text: TermText, match: TermMatch, use: Use) -> bool:
    """Whether a prefix or particle makes it another word: "non-stop", "sign-up", "sign out"."""
    language, tokens = text.language, text.tokens
    before, after = text.neighbour(match.first, -1), text.neighbour(match.last, 1)
    if before in language.listed("prefix_words"):
        return True
    if before and tokens[match.first].gap == HYPHEN:
        whole = text.quote(match.first - 1, match.last)
        if before in language.listed("affixes") or ("-" in whole and is_known(whole, language.language)):
            return True
    if after and tokens[match.last + 1].gap == HYPHEN:
        return after in language.listed("particles") | language.listed("affixes")
    if use == "verb" and after in language.listed("objects"):
        after = text.neighbour(match.last + 1, 1)
    opens = use != "noun" and not before
    return (use == "verb" or opens) and after in language.listed("changing_particles")
