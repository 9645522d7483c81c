"""Misspelt words. That a dictionary lacks a word is not enough: a known word must explain it as a slip."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

from rapidfuzz import fuzz

from mtqa_plugin import files
from mtqa_plugin.checks.base import Check, Context, Option
from mtqa_plugin.language.code import without_access_keys, without_code
from mtqa_plugin.language.codes import name_of, script_of
from mtqa_plugin.language.facts import facts
from mtqa_plugin.language.hunspell_files import HunspellFile, given_file, hunspell_file
from mtqa_plugin.language.identity import stray_word
from mtqa_plugin.language.lemmas import is_known, listed_lemma
from mtqa_plugin.language.scripts import foreign_letters, is_unspaced
from mtqa_plugin.language.speller import Speller, without_accents
from mtqa_plugin.language.words import Word, words
from mtqa_plugin.segment import Finding, Segment
from mtqa_plugin.terms.glossary import Glossary

# The odds, as logarithms, that a correction needs, and what each sign of a real word adds to that.
_ODDS_NEEDED = 3.0
_FOR_SHORT = 2.0
_FOR_CAPITAL = 2.0
_FOR_COMPOUND = 5.0
_FOR_LOAN = 5.0
_MOST_FINDINGS = 8
_MOST_DOUBTS = 30
_MOST_REMEMBERED = 300_000
_LONGEST_WORD = 40
_LONGEST_ABBREVIATION = 5
_SHORTEST_SURE = 6
_LONGEST_ENDING = 5
_PUNCTUATION = ".,:;!?…\"'„“”‘’‚«»‹›()[]¿¡*"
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
        places = islice(reader.places(without_code(segment.target), doubted), _MOST_DOUBTS)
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
        source = without_access_keys(segment.source)
        copied = set(_LETTERS.findall(source.lower()))
        if small in copied or _is_form(small, self._own_words, language) or stray_word(small, language):
            return None
        if context.termbase:
            glossary = context.termbase.glossary(segment.source_language, language)
            if _is_form(small, _term_stems(glossary), language):
                return None
        is_capital = word.text != small
        if is_capital and _may_be_name(word, segment, source):
            return None
        neighbour = next(iter(facts(language)["identity"].get("neighbours", "").split()), "")
        details = {"word": word.text, "language": name_of(neighbour) if neighbour else "", "code": neighbour}
        if native := reader.native_for(small):
            native = native.capitalize() if is_capital else native
            return self.finding(
                "spelling-borrowed", place, replacements=[native], suggestion=native, **details
            )
        if any(
            len(name) > 4 and name.istitle() and small.startswith(name.lower()) for name in source.split()[1:]
        ):
            return None
        if _is_abbreviation(word, segment.target) or reader.speller.is_derived(small):
            return None
        suggestions, odds = reader.speller.correction(word.text)
        needed = _ODDS_NEEDED + _FOR_SHORT * (len(small) < 4) + _FOR_CAPITAL * is_capital
        if odds > needed:
            needed += _FOR_LOAN * _may_be_loan(small, copied, segment.source_language)
            needed += _FOR_COMPOUND * reader.speller.is_compound(small)
        if odds > needed:
            details = {"word": word.text, "suggestion": suggestions[0]}
            return self.finding("spelling", place, replacements=suggestions, **details)
        return None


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


def _may_be_name(word: Word, segment: Segment, source: str) -> bool:
    """A capital marks a name inside a sentence; at its start or on a noun, if the source has its like."""
    language = segment.target_language
    before = segment.target[max(0, word.start - 8) : word.start].rstrip(" \"'„“‘«»(¿¡")
    if before and not facts(language)["terms"]["capital_nouns"] and not re.search(r"\w{3}[.!?]$", before):
        return True
    names = [each for each in _LETTERS.findall(source) if not each.islower()]
    if names and script_of(segment.source_language) != script_of(language):
        return (
            len(word.text) < _SHORTEST_SURE or listed_lemma(names[0].lower(), segment.source_language) is None
        )
    bare = without_accents(word.text.lower())
    return not source or any(fuzz.ratio(bare, without_accents(name.lower())) >= 60 for name in names)


def _is_abbreviation(word: Word, text: str) -> bool:
    if len(word.text) < _LONGEST_ABBREVIATION and _VOWELS.isdisjoint(without_accents(word.text.lower())):
        return True
    after = text[word.end : word.end + 3]
    if after.startswith(("...", "…")):
        return len(word.text) <= _LONGEST_ABBREVIATION
    return (
        len(word.text) <= _LONGEST_ABBREVIATION
        and after[:1] == "."
        and len(after) > 1
        and not after[-1].isupper()
    )


def _may_be_loan(word: str, source_words: set[str], source_language: str) -> bool:
    """Whether it is a word of the source's language, or one of the source with an ending."""
    bare = without_accents(word)
    stems = (each.removesuffix("s").removesuffix("e") for each in source_words if len(each) > 2)
    if any(len(stem) > 2 and bare.startswith(stem) for stem in stems):
        return True
    return bool(source_language) and is_known(word, source_language)


def _stems(texts: Iterable[str]) -> frozenset[str]:
    """The words of the texts, each also without a last vowel."""
    listed = {word.text.lower() for text in texts for word in words(unicodedata.normalize("NFC", text))}
    return frozenset(listed | {word[:-1] for word in listed if without_accents(word)[-1] in _VOWELS})


@lru_cache(maxsize=8)
def _term_stems(glossary: Glossary) -> frozenset[str]:
    return _stems(
        term.text for concept in glossary.concepts for term in (*concept.allowed, *concept.forbidden)
    )


def _is_form(word: str, stems: frozenset[str], language: str) -> bool:
    return bool(stems) and any(word.removesuffix(ending) in stems for ending in _endings(language))


@lru_cache(maxsize=64)
def _endings(language: str) -> frozenset[str]:
    terms = facts(language)["terms"]
    return frozenset(" ".join([*terms["paradigms"], *terms["sure_paradigms"], "-"]).split())
