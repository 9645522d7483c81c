"""Slips of spacing, punctuation and capitals. What the source does too is taken to be meant."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from operator import eq

from mtqa_plugin.checks.base import Check, Context
from mtqa_plugin.language.addresses import prose, without_script
from mtqa_plugin.language.codes import primary
from mtqa_plugin.language.facts import facts
from mtqa_plugin.language.lemmas import listed_lemma
from mtqa_plugin.segment import Finding, Segment

_DOUBLE_SPACE = re.compile(r"(?<=[^\s\u0336])[ \xa0]{2,}(?=[^\s\u0336])")
_ODD_SPACE = re.compile(r"[ ,(](?:(?<= )[ \xa0,.;:!?)]|(?<=,)[^\s\d]|(?<=\() )")
_SPACE_BEFORE = re.compile(r"(?<=[\w)“”»]) +(?=([,.;:!?)])(?:\s|$|(?<=\))[.,]))|(?<=\() +(?=\w)")
_SMALL, _CAPITAL = "[a-zà-ɏа-я]", "[A-ZÀ-ÞČŠŽĽА-Я]"
_NO_SPACE_AFTER = re.compile(
    rf"(?<={_SMALL}{{2}}),(?={_SMALL}{{2}})|(?<={_SMALL}{{3}})[.!?](?={_CAPITAL}{_SMALL})"
)
_SPACED_BY_RULE = re.compile(r"\. \.|: \d")  # An ellipsis, and a ratio or score.
_RUN_ON = re.compile(f"[.!?]{_CAPITAL}")
_CLOSERS = "\"'”“’‘»«›‹)]}」』）】》 \xa0\u202f\u200e\u200f*_"
_END_MARKS = {"stop": ".。．।॥۔։።။។…", "question": "?？؟;\u037e՞፧", "exclamation": "!！", "colon": ":："}
_END_KINDS = {mark: kind for kind, marks in _END_MARKS.items() for mark in marks}
_DOUBLED_MARK = re.compile(r"(?<=[^\W\d])(?:,,|,\.|;;|\.\.)(?=\s|$)")
_WITHOUT_END_MARKS = ("th", "lo", "bo", "dz", "hy", "my", "km")
_SHORTEST_SENTENCE = 3
_LONGEST_LABEL = 6
_BRACKET = re.compile(r"[()\[\]{}（）【】《》]")
_PAIRS = dict(zip(")]}】》", "([{【《", strict=True))
_LIST_MARK_OR_SMILEY = re.compile(r"(?:^|\s)\w{1,2}\.?$|[:;]-?$")
_QUOTE = re.compile('["„“”«»「」]')
_SINGLE_QUOTE = re.compile(r"(?<!\w)['‘‚]|(?<![\ws])['’]|[^\Ws]['’](?!\w)")
_INCHES = re.compile(r'\d["”]')
_TWICE = re.compile(r"(?<![^\s(„“\"«])([^\W\d_]+)[ \xa0](\1)(?![^\s.,;:!?)“”\"»])", re.IGNORECASE)
_OPENERS = "\"'„“‘‚«»([¿¡ \xa0"


class Typography(Check):
    group = "typography"
    its_type = "typographical"
    spares_condemned = True
    slip_details = ()


class Spacing(Typography):
    id = "spacing"
    description = "A space is doubled, misplaced or lost"
    its_type = "whitespace"
    needs_source = False
    messages = {
        "en": {
            "spacing-double": 'two spaces after "{near}"',
            "spacing-mark": 'a space too many after "{near}"',
            "spacing-lost": 'no space after "{near}"',
            "spacing-start": "the spaces at the start differ from the source",
            "spacing-end": "the spaces at the end differ from the source",
        },
        "sk": {
            "spacing-double": "dve medzery za „{near}“",
            "spacing-mark": "nadbytočná medzera za „{near}“",
            "spacing-lost": "chýba medzera za „{near}“",
            "spacing-start": "medzery na začiatku sa líšia od zdroja",
            "spacing-end": "medzery na konci sa líšia od zdroja",
        },
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        source, target = segment.source, segment.target
        findings = []
        if source and (len(source.strip()) != len(source) or len(target.strip()) != len(target)):
            findings += self._at_ends(segment)
        if _ODD_SPACE.search(target) or _RUN_ON.search(target):
            findings += self._inside(segment)
        return findings

    def _at_ends(self, segment: Segment) -> Iterator[Finding]:
        source, target = segment.source, without_script(segment.target)
        if not (source.strip() and target.strip()):
            return
        # Beside a tag, the space may rightly have moved to its other side.
        places = [(tag.position, len(source)) for tag in segment.source_tags]
        places += [(tag.position, len(target)) for tag in segment.target_tags]
        wanted, found = (text[: len(text) - len(text.lstrip())] for text in (source, target))
        if bool(wanted) != bool(found) and not any(at <= len(wanted + found) for at, _ in places):
            first = target[len(found)]
            yield self.finding("spacing-start", (0, len(found) + 1), replacements=[wanted + first])
        wanted, found = (text[len(text.rstrip()) :] for text in (source, target))
        has_own_space = not found and target[-1] >= "\u2e80"  # As full-width characters do.
        is_at_tag = any(size - at <= len(wanted + found) for at, size in places)
        if bool(wanted) != bool(found) and not (has_own_space or is_at_tag):
            last = len(target) - len(found) - 1
            yield self.finding("spacing-end", (last, len(target)), replacements=[target[last] + wanted])

    def _inside(self, segment: Segment) -> Iterator[Finding]:
        spaced_marks = facts(segment.target_language)["prose"]["spaced_marks"]
        target, text = segment.target, prose(segment.target)
        tags = {tag.position for tag in segment.target_tags}
        faults = ("double", _DOUBLE_SPACE, " "), ("mark", _SPACE_BEFORE, ""), ("lost", _NO_SPACE_AFTER, None)
        for name, pattern, replacement in faults:
            if pattern.search(segment.source) or (name == "double" and "\n" in target.strip()):
                continue
            for match in pattern.finditer(target):
                start, end = match.span()
                is_meant = match.lastindex and (
                    match[1] in spaced_marks or _SPACED_BY_RULE.match(target, end)
                )
                is_code = name == "lost" and (text[start] == " " or "`" in target or "_" in target)
                if not (is_meant or is_code or tags.intersection(range(start, end + 1))):
                    near = target[max(0, start - 30) : end].split()[-1]
                    better = f"{match[0]} " if replacement is None else replacement
                    yield self.finding(f"spacing-{name}", (start, end), replacements=[better], near=near)
                    break


class Punctuation(Typography):
    id = "punctuation"
    description = "The end punctuation differs from the source, or a mark is doubled"
    messages = {
        "en": {
            "punctuation-lost": 'the source ends with "{mark}" and the target does not',
            "punctuation-added": 'the target ends with "{mark}" and the source does not',
            "punctuation-doubled": 'one mark too many in "{mark}"',
        },
        "sk": {
            "punctuation-lost": "zdroj sa končí znakom „{mark}“, preklad nie",
            "punctuation-added": "preklad sa končí znakom „{mark}“, zdroj nie",
            "punctuation-doubled": "nadbytočné znamienko v „{mark}“",
        },
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        source, target = segment.source, segment.target
        if ".." in target or ",," in target or ",." in target or ";;" in target:
            match = _DOUBLED_MARK.search(target)
            if match and match[0] not in source and "…" not in source:
                return [
                    self.finding("punctuation-doubled", match.span(), replacements=match[0][1], mark=match[0])
                ]
        return [] if source[-1:] == target[-1:] else list(self._at_end(segment))

    def _at_end(self, segment: Segment) -> Iterator[Finding]:
        whole = without_script(segment.target).rstrip()
        source, target = segment.source.rstrip().rstrip(_CLOSERS), whole.rstrip(_CLOSERS)
        if not (source and target):
            return
        wanted, found = _END_KINDS.get(source[-1]), _END_KINDS.get(target[-1])
        languages = primary(segment.source_language), primary(segment.target_language)
        if wanted == found or source[-1] == ";" or any(each in _WITHOUT_END_MARKS for each in languages):
            return
        last = len(target) - 1, len(target)
        if wanted and not found:
            # Another order of words may move the mark, with its quotation or label, into the sentence.
            is_inside = wanted != "stop" and any(mark in target for mark in _END_MARKS[wanted])
            is_sentence = len(source.split()) >= _SHORTEST_SENTENCE and not _ends_in_abbreviation(source)
            if (is_sentence or wanted != "stop" or source.endswith(("...", "…"))) and not is_inside:
                mark = "..." if source.endswith("...") else source[-1]
                # Other scripts have marks of their own, and a closing quote may stand on either side.
                is_known = target[-1] < "\u0530" and whole.rstrip(")") == target
                known = [whole[-1] + mark] if is_known else []
                place = len(whole) - 1, len(whole)
                yield self.finding("punctuation-lost", place, replacements=known, mark=mark)
        elif wanted == "question" and found == "stop" and source == segment.source.rstrip():
            if not any(mark in target for mark in _END_MARKS["question"]) and languages[1] != "ja":
                yield self.finding("punctuation-lost", last, replacements=source[-1], mark=source[-1])
        elif (
            found == "question"
            and target[-1] != ";"
            and wanted == "stop"
            and "?" not in source
            and target == whole
        ):
            yield self.finding("punctuation-added", last, replacements=source[-1], mark=target[-1])
        elif not wanted and found == "stop" and source[-1].isalpha() and source == segment.source.rstrip():
            # A headline may become a sentence, and a label may not.
            is_label = len(source.split()) <= _LONGEST_LABEL and not re.search(r"[.!?] ", source)
            if is_label and not _ends_in_abbreviation(target, segment.target_language):
                yield self.finding("punctuation-added", last, replacements=[""], mark=target[-1])


def _ends_in_abbreviation(text: str, language: str = "") -> bool:
    """Or in an ordinal number, which has a full stop in many languages."""
    word = text[-40:].split()[-1].rstrip(".")
    if language:
        return not word.isalpha() or len(word) <= 4 or listed_lemma(word.lower(), language) is None
    return "." in word[-3:] or word in (
        "etc",
        "Inc",
        "Ltd",
        "Co",
        "Corp",
        "Jr",
        "Sr",
        "St",
        "approx",
        "min",
        "max",
    )


class Brackets(Typography):
    id = "brackets"
    description = "A bracket or quotation mark has no partner"
    needs_source = False
    slip_details = None
    messages = {"en": {"brackets": "{mark} has no partner"}, "sk": {"brackets": "znak {mark} nemá pár"}}

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        source, target = segment.source, segment.target
        places = []
        if _BRACKET.search(target) and (lone := _lone_bracket(target)) is not None:
            places += [lone] if _lone_bracket(source) is None else []
        # A quotation may run over several segments, and languages differ in where they close and reopen it.
        if len(_QUOTE.findall(target)) % 2 and not len(_QUOTE.findall(source)) % 2:
            is_inches = _INCHES.search(target) and not _QUOTE.search(source)
            if source and not is_inches and not len(_SINGLE_QUOTE.findall(source)) % 2:
                places.append([*_QUOTE.finditer(target)][-1].start())
        return [self.finding("brackets", (at, at + 1), mark=target[at]) for at in places]


def _lone_bracket(text: str) -> int | None:
    opened: list[tuple[str, int]] = []
    for match in _BRACKET.finditer(text):
        mark, at = unicodedata.normalize("NFKC", match[0]), match.start()
        if mark not in _PAIRS:
            opened.append((mark, at))
        elif opened and opened[-1][0] == _PAIRS[mark]:
            opened.pop()
        elif opened or mark != ")" or not _LIST_MARK_OR_SMILEY.search(text[max(0, at - 4) : at]):
            return at
    return opened[0][1] if opened else None


class RepeatedWord(Typography):
    id = "repeated-word"
    description = "A word stands twice in a row"
    its_type = "duplication"
    needs_source = False
    slip_details = ("word",)
    messages = {
        "en": {"repeated-word": '"{word}" stands twice'},
        "sk": {"repeated-word": "slovo „{word}“ je dvakrát"},
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        doubles = _doubles(segment.target_language)
        if "*" in doubles:
            return []
        chunks = segment.target.lower().replace(",", " ,").replace(".", " .").split()
        if not any(map(eq, chunks, chunks[1:])) or _TWICE.search(
            segment.source.replace(",", "").replace("-", " ")
        ):
            return []
        for match in _TWICE.finditer(segment.target):
            has_tag = any(match.end(1) <= tag.position <= match.start(2) for tag in segment.target_tags)
            # With a capital, one of the two is a name or a noun: "Bora Bora", "essen Essen".
            is_first = not segment.target[: match.start()].strip(_OPENERS)
            is_same = match[2].islower() and (match[1].islower() or is_first)
            if is_same and match[2] not in doubles and not has_tag:
                return [self.finding("repeated-word", match.span(), replacements=[match[1]], word=match[2])]
        return []


@lru_cache(maxsize=256)
def _doubles(language: str) -> frozenset[str]:
    return frozenset(facts(language)["prose"]["doubles"].split())


class Capital(Typography):
    id = "capital"
    description = "The translation starts with a small letter and the source with a capital"
    messages = {
        "en": {"capital": 'start with a capital: "{word}"'},
        "sk": {"capital": "začnite veľkým písmenom: „{word}“"},
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        target = segment.target.lstrip(_OPENERS)
        if not target[:1].islower() or "\u10a0" <= target[0] <= "\u10ff":  # Georgian has no use for capitals.
            return []
        word, source = re.split(r"[\s,.:;!?]", target, maxsplit=1)[0], segment.source.lstrip(_OPENERS)
        first = next(iter(source.split()), "").rstrip(",.:;!?")
        if (
            not first[:1].isupper()
            or not word.islower()
            or (re.search(rf"\b{re.escape(word)}\b", source[1:]) and len(word) > 3)
        ):
            return []
        if any(tag.kind == "empty" and not tag.position for tag in segment.target_tags):
            return []
        # In a label, a capital may belong to the word itself, as to "Monday", "English" and German nouns.
        if not _END_KINDS.get(source.rstrip().rstrip(_CLOSERS)[-1:]) or len(source.split()) < 2:
            language = segment.source_language
            is_common = (
                listed_lemma(first.lower(), language) is not None and listed_lemma(first, language) is None
            )
            if (
                not is_common
                or facts(language)["terms"]["capital_nouns"]
                or len(source.split()) < _SHORTEST_SENTENCE
            ):
                return []
        start = len(segment.target) - len(target)
        dotted = word[0] == "i" and primary(segment.target_language) in ("tr", "az")
        better = ("İ" if dotted else word[0].title()) + word[1:]
        return [self.finding("capital", (start, start + len(word)), replacements=[better], word=better)]
