"""Misspelt words. That a dictionary lacks a word is not enough: a known word must explain it as a slip."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from mtqa_plugin import files
from mtqa_plugin.checks.base import Check, Context, Option
from mtqa_plugin.language.code import without_access_keys, without_code
from mtqa_plugin.language.codes import name_of, script_of
from mtqa_plugin.language.facts import facts
from mtqa_plugin.language.hunspell_files import HunspellFile, given_file, hunspell_file
from mtqa_plugin.language.identity import stray_word
from mtqa_plugin.language.lemmas import is_known, listed_lemma
from mtqa_plugin.language.scripts import foreign_letters, is_unspaced
from mtqa_plugin.language.speller import Speller, endings, without_accents
from mtqa_plugin.language.syntax import braces
from mtqa_plugin.language.syntax.arguments import BrokenSyntax
from mtqa_plugin.language.syntax.detection import parse, syntaxes
from mtqa_plugin.language.words import Word, words
from mtqa_plugin.segment import Finding, Segment
from mtqa_plugin.terms.glossary import Glossary

# The odds, as logarithms, that a correction needs, and what each sign of a real word adds to that.
_ODDS_NEEDED = 1.0
_FOR_SHORT = 4.0
_FOR_CAPITAL = 2.0
_FOR_COMPOUND = 8.0
_FOR_LOAN = 7.0
_FOR_NAME = 8.0
_MOST_FINDINGS = 8
_MOST_DOUBTS = 30
_MOST_REMEMBERED = 300_000
_LONGEST_WORD = 40
_LONGEST_ABBREVIATION = 5
_LIKENESS = 60  # Per cent.
_LONGEST_ENDING = 5
_PUNCTUATION = ".,:;!?…\"'„“”‘’‚«»‹›()[]{}¿¡*"
_VOWELS = frozenset("aeiouyæøıаеиіоуыэюяєъαεηιουω")
_LETTERS = re.compile(r"[^\W\d_]+")
_PLAIN = re.compile(r"[^\W\d_]+(?:[-–—'’][^\W\d_]+)*")


class Spelling(Check):
    id = "spelling"
    description = "A word is misspelt"
    its_type = "misspelling"
    needs_source = False
    spares_condemned = True
    slip_details = ("word",)
    options = (
        Option("dictionary", "A Hunspell dictionary to check spelling with, such as sk_SK.dic."),
        Option("words", "A list of the project's own words, one a line, which are spelled right."),
    )
    messages = {
        "en": {
            "spelling": '"{word}" seems misspelt; perhaps "{suggestion}"',
            "spelling-borrowed": '"{word}" is {language}; write "{suggestion}"',
            "spelling-foreign": '"{word}" seems to be {language}',
        },
        "sk": {
            "spelling": "„{word}“ je zrejme preklep; možno „{suggestion}“",
            "spelling-borrowed": "„{word}“ je slovo z iného jazyka ({code}); píšte „{suggestion}“",
            "spelling-foreign": "„{word}“ je zrejme slovo z iného jazyka ({code})",
        },
    }

    def __init__(self, dictionary: Sequence[Path] = (), words: Sequence[Path] = ()) -> None:
        self._given = tuple(map(given_file, dictionary))
        self._own_words = _stems(files.read_text(path) for path in words)
        self._files: dict[str, tuple[HunspellFile, int] | None] = {}

    def describe(self, languages: Sequence[str]) -> Iterator[str]:
        found = {language: self._file(language) for language in languages}
        names = dict.fromkeys(
            f"{file.path.stem} (bundled)" if file.origin == "bundled" else str(file.path)
            for file, _ in filter(None, found.values())
        )
        if names:
            yield f"Spelling: {', '.join(names)}"
        if missing := [language or "an unnamed language" for language, file in found.items() if not file]:
            yield f"Spelling was not checked for {', '.join(missing)}: no dictionary (see --dictionary)."

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        if not (file := self._file(segment.target_language)) or segment.target == segment.source:
            return []
        reader = _reader(segment.target_language, *file)
        if not (doubted := reader.doubted(segment.target)):
            return []
        # Most doubts are names, so the costlier search for code comes last.
        places = islice(reader.places(segment.target, doubted), _MOST_DOUBTS)
        findings = (self._judge(word, segment, context, reader) for word in places)
        return list(islice(filter(None, findings), _MOST_FINDINGS))

    def _file(self, language: str) -> tuple[HunspellFile, int] | None:
        """With its time, so that a changed dictionary is loaded again."""
        if language not in self._files:
            file = hunspell_file(language, self._given)
            self._files[language] = file and (file, file.path.stat().st_mtime_ns)
        return self._files[language]

    def _judge(self, word: Word, segment: Segment, context: Context, reader: "_Reader") -> Finding | None:
        language, small, place = segment.target_language, word.text.lower(), (word.start, word.end)
        if _is_name(word, segment):
            return None
        source = _LETTERS.findall(without_access_keys(segment.source))
        if _is_copied(small, source) or self._is_listed(small, segment, context):
            return None
        if " " in without_code(segment.target)[word.start : word.end] or _is_syntax(word, segment):
            return None
        if stray_word(small, language):  # The check of the language reports it.
            return None
        if native := reader.native_for(small):
            native = native if word.text == small else native.capitalize()
            code = facts(language)["identity"]["neighbours"].split()[0]
            details = {"word": word.text, "suggestion": native, "language": name_of(code), "code": code}
            return self.finding("spelling-borrowed", place, replacements=[native], **details)
        if _is_abbreviation(word, segment.target) or reader.speller.is_derived(small):
            return None
        suggestions, odds = reader.speller.correction(word.text)
        has_capital_nouns = facts(language)["terms"]["capital_nouns"]
        needed = (
            _ODDS_NEEDED
            + _FOR_SHORT * (len(small) < 4)
            + _FOR_CAPITAL * (word.text != small and not has_capital_nouns)
        )
        if odds > needed and without_accents(suggestions[0]) != without_accents(word.text):
            needed += _FOR_NAME * (word.text != small and _may_be_name(small, source, segment))
            needed += _FOR_LOAN * _may_be_loan(small, source, segment.source_language)
            if not is_known(suggestions[0], language):  # Hunspell alone may have made it of two words.
                needed += _FOR_COMPOUND * reader.speller.is_compound(small)
        if odds <= needed:
            is_loan = _may_be_loan(small, source, segment.source_language)
            return None if is_loan or word.text != small else self._of_neighbour(word, language)
        details = {"word": word.text, "suggestion": suggestions[0]}
        return self.finding("spelling", place, replacements=suggestions, **details)

    def _of_neighbour(self, word: Word, language: str) -> Finding | None:
        """Only a language that is known to borrow by mistake has its neighbour's dictionary asked."""
        known = facts(language)
        if known["prose"]["borrowed"] and len(word.text) > _LONGEST_ABBREVIATION:
            code = known["identity"]["neighbours"].split()[0]
            if is_known(word.text, code):
                details = {"word": word.text, "language": name_of(code), "code": code}
                return self.finding("spelling-foreign", (word.start, word.end), **details)
        return None

    def _is_listed(self, word: str, segment: Segment, context: Context) -> bool:
        """Among the project's words or its terms, in any form."""
        stems = [self._own_words]
        if context.termbase:
            stems.append(
                _term_stems(context.termbase.glossary(segment.source_language, segment.target_language))
            )
        possible = endings(segment.target_language)
        return any(word.removesuffix(ending) in each for each in stems if each for ending in possible)


class _Reader:
    """Finds the words that a language's dictionaries lack, and remembers the text that has none."""

    def __init__(self, language: str, file: HunspellFile):
        self.speller = Speller(language, file)
        pairs = [pair.replace("_", " ").split("=") for pair in facts(language)["prose"]["borrowed"].split()]
        self._borrowed = {word: native for word, native in pairs if word[-1] != "*"}
        self._borrowed_stems = {word[:-1]: native for word, native in pairs if word[-1] == "*"}
        self._stem_starts = tuple(self._borrowed_stems)
        self._sound: set[str] = set()
        self._unknown = lru_cache(maxsize=20_000)(self._unknown_words)

    def doubted(self, text: str) -> set[str]:
        """The runs between spaces that hold such a word."""
        chunks = text.split()
        if self._sound.issuperset(chunks):
            return set()
        if len(self._sound) > _MOST_REMEMBERED:
            self._sound = set()
        new = set(chunks) - self._sound
        doubted = set(filter(self._unknown, new))
        self._sound |= new - doubted
        return doubted

    def places(self, text: str, doubted: set[str]) -> Iterator[Word]:
        for chunk in re.finditer(r"\S+", text):
            if chunk[0] in doubted:
                for word, start, end in self._unknown(chunk[0]):
                    yield Word(word, chunk.start() + start, chunk.start() + end)

    def native_for(self, word: str) -> str:
        """What to write for a word that is often taken from a neighbouring language."""
        if word.startswith(self._stem_starts):
            for stem, native in self._borrowed_stems.items():
                if word.startswith(stem) and self.speller.in_hunspell(form := native + word[len(stem) :]):
                    return form
        return self._borrowed.get(word, "")

    def _unknown_words(self, chunk: str) -> Sequence[Word]:
        """None in what has digits, inner capitals or the signs of code."""
        bare = chunk.strip(_PUNCTUATION)
        whole = bare if bare.isalpha() else unicodedata.normalize("NFC", without_access_keys(bare))
        if not 2 < len(whole) <= _LONGEST_WORD or (whole == bare and self._is_sound(whole)):
            return ()
        if not _PLAIN.fullmatch(whole) or self._is_sound(whole.replace("’", "'")):
            return ()
        start = chunk.index(bare)
        if whole.isalpha():
            parts = [Word(whole, start, start + len(bare))]
        else:
            # What stands before a hyphen is often a joining form, and what follows a name is its ending.
            last = list(_LETTERS.finditer(bare))[-1]
            is_word = whole == bare and len(last[0]) > _LONGEST_ENDING and not self._is_sound(last[0])
            parts = [Word(last[0], start + last.start(), start + last.end())] if is_word else []
        language = self.speller.language
        return [
            part
            for part in parts
            if not (is_unspaced(part.text) or foreign_letters(part.text, language))
            if part.text[1:] == part.text[1:].lower()
        ]

    def _is_sound(self, word: str) -> bool:
        return word.isupper() or (self.speller.accepts(word) and not self.native_for(word.lower()))


@lru_cache(maxsize=12)
def _reader(language: str, file: HunspellFile, version: int) -> _Reader:
    return _Reader(language, file)


def _is_copied(word: str, source: Sequence[str]) -> bool:
    """A word of the source, or what is made of a name in it."""
    names = (name.lower() for name in source[1:] if len(name) > 4 and name.istitle())
    return word in map(str.lower, source) or word.startswith(tuple(names))


def _is_syntax(word: Word, segment: Segment) -> bool:
    """Whether it is inside a placeholder, as a Fluent term's parameter is, or the key of a branch."""
    parsers = syntaxes(segment)
    with suppress(BrokenSyntax):
        for parser in (each for each in (braces.ICU, braces.FLUENT) if each in parsers):
            if not any(
                start <= word.start < end for start, end in braces.texts_in(parser.parts(segment.target))
            ):
                return True
        arguments = chain.from_iterable(parse(segment.target, parsers))
        return any(each.start <= word.start < each.end for each in arguments)
    return False


def _is_name(word: Word, segment: Segment) -> bool:
    """By a capital inside a sentence, unless nouns have one too."""
    if not word.text[0].isupper() or facts(segment.target_language)["terms"]["capital_nouns"]:
        return False
    before = segment.target[max(0, word.start - 8) : word.start].rstrip(" \"'„“‘«»(¿¡")
    return bool(before) and not re.search(r"\w{3}[.!?]$", before)


def _may_be_name(word: str, source: Sequence[str], segment: Segment) -> bool:
    """Whether the source has a word with a capital that it could stand for."""
    from rapidfuzz import fuzz

    names = [each.lower() for each in source if not each.islower()]
    if not source or script_of(segment.source_language) != script_of(segment.target_language):
        return len(names) != 1 or listed_lemma(names[0], segment.source_language) is None
    return any(fuzz.ratio(without_accents(word), without_accents(name)) >= _LIKENESS for name in names)


def _is_abbreviation(word: Word, text: str) -> bool:
    """A short word before a full stop that ends no sentence, or one without a vowel at a number or stop."""
    after = text[word.end : word.end + 3]
    if len(word.text) > _LONGEST_ABBREVIATION:
        return False
    if _VOWELS.isdisjoint(without_accents(word.text.lower())):
        return after[:1] == "." or any(map(str.isdigit, text[max(0, word.start - 2) : word.end + 2]))
    return after[:1] == "…" or (after[:1] == "." and len(after) > 1 and not after[-1].isupper())


def _may_be_loan(word: str, source: Sequence[str], source_language: str) -> bool:
    """Whether it is a word of the source's language, or one of the source with an ending."""
    stems = (each.lower().removesuffix("s").removesuffix("e") for each in source)
    if without_accents(word).startswith(tuple(stem for stem in stems if len(stem) > 3)):
        return True
    return len(word) > 4 and is_known(word, source_language)


def _stems(texts: Iterable[str]) -> frozenset[str]:
    """The words of the texts, each also without its last vowels."""
    listed = {word.text.lower() for text in texts for word in words(unicodedata.normalize("NFC", text))}
    cut = (word[:-n] for word in listed for n in (1, 2) if _VOWELS.issuperset(without_accents(word[-n:])))
    return frozenset(listed.union(filter(None, cut)))


@lru_cache(maxsize=8)
def _term_stems(glossary: Glossary) -> frozenset[str]:
    return _stems(
        term.text for concept in glossary.concepts for term in (*concept.allowed, *concept.forbidden)
    )
