"""End marks that differ from the source, and brackets and quotation marks without a partner."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from mtqa_plugin.checks.base import Context
from mtqa_plugin.checks.typography import Typography
from mtqa_plugin.language.addresses import without_script
from mtqa_plugin.language.code import without_code
from mtqa_plugin.language.codes import primary
from mtqa_plugin.language.facts import facts
from mtqa_plugin.language.lemmas import listed_lemma
from mtqa_plugin.segment import Finding, Segment

_CLOSERS = "\"'”“’‘»«›‹)]}」』）】》 \xa0\u2009\u200b\u202f\u3000\u200e\u200f*_"
_END_MARKS = {"stop": ".。．।॥۔։።။។…", "question": "?？؟;\u037e՞፧", "exclamation": "!！", "colon": ":："}
_END_KINDS = {mark: kind for kind, marks in _END_MARKS.items() for mark in marks}
_DOUBLED_MARK = re.compile(r"(?<=[^\W\d])(?:,,|,\.|;;|\.\.)(?=\s|$)|(?<=[\w\s])(?:\?\?|。。|，，)(?![?。，])")
_MAY_BE_DOUBLED = ("..", ",,", ",.", ";;", "??", "。。", "，，")
_IN_QUOTES = re.compile(r'["„“«]([^"„“”«»]+)["“”»]')
_ANY_QUOTE = re.compile("[\"„“”«»「『‘—]|(?<!\\w)'")
_AFTER_OWN_LETTER = r"(?<=[^\W\d\0-ɏ])[{}](?![.\dA-Za-z*])"
_WITHOUT_END_MARKS = ("th", "lo", "bo", "dz", "hy", "my", "km")
_SHORTEST_SENTENCE = 3
_INDIRECT_QUESTION = ("Whether ", "If ")
_LONGEST_LABEL = 6
_BRACKET = re.compile(r"[()\[\]{}（）【】《》]")
_PAIRS = dict(zip(")]}】》", "([{【《", strict=True))
_LIST_MARK_OR_SMILEY = re.compile(r"(?:^|\s)\w{1,2}\.?$|[:;]-?$")
_QUOTE = re.compile('["„“”«»「」](?<![א-ת]"(?=[א-ת]))')  # Hebrew abbreviates with one.
_SINGLE_QUOTE = re.compile(r"(?<!\w)['‘‚]|(?<![\ws])['’]|[^\Ws]['’](?!\w)")
_INCHES = re.compile(r'\d["”]')


class Punctuation(Typography):
    id = "punctuation"
    description = "The end punctuation differs from the source, or a mark is doubled or not the language's"
    messages = {
        "en": {
            "punctuation-lost": 'the source ends with "{mark}" and the target does not',
            "punctuation-added": 'the target ends with "{mark}" and the source does not',
            "punctuation-doubled": 'one mark too many in "{mark}"',
            "punctuation-quoted": "the whole target is in quotation marks and the source is not",
            "punctuation-foreign": 'write "{own}", not "{mark}"',
            "punctuation-unopened": '"{mark}" needs an opening "{own}"',
        },
        "sk": {
            "punctuation-lost": "zdroj sa končí znakom „{mark}“, preklad nie",
            "punctuation-added": "preklad sa končí znakom „{mark}“, zdroj nie",
            "punctuation-doubled": "nadbytočné znamienko v „{mark}“",
            "punctuation-quoted": "celý preklad je v úvodzovkách, zdroj nie",
            "punctuation-foreign": "píšte „{own}“, nie „{mark}“",
            "punctuation-unopened": "k znaku „{mark}“ chýba úvodný znak „{own}“",
        },
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        source, target = segment.source, segment.target
        if any(map(target.__contains__, _MAY_BE_DOUBLED)):
            match = _DOUBLED_MARK.search(target)
            if match and match[0] not in source and "…" not in source:
                return [
                    self.finding("punctuation-doubled", match.span(), replacements=match[0][1], mark=match[0])
                ]
        findings = [] if source[-1:] == target[-1:] else list(self._at_end(segment))
        return findings or list(islice(self._against_habit(segment), 1))

    def _against_habit(self, segment: Segment) -> Iterator[Finding]:
        target = segment.target
        # With a full stop inside, the marks wrap a whole answer and do not name something.
        quoted = _IN_QUOTES.fullmatch(target)
        if quoted and quoted[1][-1] in ".!?" and not _ANY_QUOTE.search(segment.source):
            yield self.finding("punctuation-quoted", quoted.span(), replacements=[quoted[1]])
        own_marks, openers = _habits(segment.target_language)
        match = own_marks and re.search(_AFTER_OWN_LETTER.format("".join(own_marks)), target)
        if match and without_code(target)[match.start()] != " ":
            own = own_marks[match[0]]
            yield self.finding("punctuation-foreign", match.span(), replacements=own, mark=match[0], own=own)
        opener = openers.get(target[-1:])
        is_whole = target[:1].isupper() and target != segment.source  # Not the end of a split sentence.
        if opener and opener not in target and is_whole and target[-2:-1].isalpha():
            last = len(target) - 1, len(target)
            yield self.finding("punctuation-unopened", last, mark=target[-1], own=opener)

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
            # Japanese has no full stop after a noun.
            is_sentence = is_sentence and (languages[1] != "ja" or "ぁ" <= target[-1] <= "ゟ")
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
            if not source.startswith(_INDIRECT_QUESTION):
                yield self.finding("punctuation-added", last, replacements=source[-1], mark=target[-1])
        elif not wanted and found == "stop" and source[-1].isalpha() and source == segment.source.rstrip():
            # A headline may become a sentence, and a label may not.
            is_label = len(source.split()) <= _LONGEST_LABEL and not re.search(r"[.!?] ", source)
            if is_label and not _ends_in_abbreviation(target, segment.target_language):
                yield self.finding("punctuation-added", last, replacements=[""], mark=target[-1])


@lru_cache(maxsize=256)
def _habits(language: str) -> tuple[dict[str, str], ...]:
    """The language's own mark for each Latin one, and the mark that opens what each one ends."""
    known = facts(language)["prose"]
    return tuple(
        dict(pair.split("=") for pair in known[name].split()) for name in ("own_marks", "opening_marks")
    )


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
