"""The checks of spelling, typography, carried-over text and a model's habits: alarms, recall, and Hunspell.

python -m bench.accuracy_prose [ntrex]

The checks are tuned on NTREX, on the development catalogues and on no FLORES text, which is the default.
"""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from random import Random

from bench.accuracy_rules import LANGUAGES, RULES, findings, parallel
from bench.harness import read_rows
from bench.prose_faults import INJECTORS
from bench.publishing import publish, table
from mtqa_plugin.language.hunspell_files import hunspell_file
from mtqa_plugin.language.speller import Speller
from mtqa_plugin.language.words import Word, words
from mtqa_plugin.segment import Segment

SPELLED = LANGUAGES[:8]
FAULTS_OF_A_KIND = 100
MISSPELLINGS = 300
READING = (
    "In an earlier run, a model read 100 of the 491 FLORES segments with a finding and labelled 13 false (8 "
    "of 20 of spelling), which makes about 0.6% of all segments. Most of the rest are stray spaces. That "
    "reading prompted one fix: a rare space before a closing quotation mark is spared."
)
KINDS = {*INJECTORS, "name"}


def faults(name: str, language: str, kind: str, count: int) -> Iterator[list[Segment]]:
    """In segments that have no finding to begin with, so that each hit is the fault's."""
    random = Random(f"{name} {language} {kind}")
    segments = random.sample(parallel(name, language), len(parallel(name, language)))
    made = ((segment, INJECTORS[kind](segment, random)) for segment in segments)
    return islice((document for segment, document in made if document and not RULES.find(segment)), count)


def is_found(document: Sequence[Segment], kind: str) -> bool:
    found = findings(document)[-1] if len(document) > 1 else RULES.find(document[0])
    return any(finding.kind == kind for finding in found)


@cache
def _hunspell(language: str) -> Speller:
    file = hunspell_file(language)
    assert file
    return Speller(language, file)


def rejected(segment: Segment) -> list[Word]:
    """The words that plain Hunspell rejects, with the same dictionary."""
    spell = _hunspell(segment.target_language).in_hunspell
    return [word for word in words(segment.target) if word.text.isalpha() and not spell(word.text)]


def share(hits: Sequence[object]) -> str:
    return f"{sum(map(bool, hits)) / len(hits):.1%}" if hits else ""


def alarm_rows(name: str) -> Iterator[Sequence[object]]:
    for language in LANGUAGES:
        found = [{finding.kind for finding in each} for each in findings(parallel(name, language))]
        ours = [kinds & KINDS for kinds in found]
        counts = Counter(kind for kinds in ours for kind in sorted(kinds)).most_common()
        yield (language, share(found), share(ours), ", ".join(f"{kind} {count}" for kind, count in counts))


def recall_rows(name: str) -> Iterator[Sequence[object]]:
    for kind in list(INJECTORS)[1:]:
        documents = (faults(name, language, kind, FAULTS_OF_A_KIND) for language in SPELLED)
        yield (kind, *(share([is_found(document, kind) for document in each]) for each in documents))


def spelling_rows(name: str) -> Iterator[Sequence[object]]:
    for language in SPELLED:
        sound = {segment.source: segment for segment in parallel(name, language)}
        ours, theirs, first = [], [], []
        for (faulty,) in faults(name, language, "spelling", MISSPELLINGS):
            before = {word.text for word in words(sound[faulty.source].target)}
            found = [finding for finding in RULES.find(faulty) if finding.kind == "spelling"]
            ours.append(bool(found))
            theirs.append(any(word.text not in before for word in rejected(faulty)))
            first += [not before.isdisjoint(finding.replacements[:1]) for finding in found]
        alarms = [is_found([segment], "spelling") for segment in sound.values()]
        unknown = [(segment.source.lower(), rejected(segment)) for segment in sound.values()]
        small = [any(w.text.islower() and w.text not in source for w in each) for source, each in unknown]
        non_words = [hit for hit, is_non_word in zip(ours, theirs, strict=True) if is_non_word]
        yield (
            language,
            *map(share, (ours, theirs, non_words, first, alarms, [each for _, each in unknown], small)),
        )


def real_error_rows(folder: str) -> Iterator[Sequence[object]]:
    for name in ("mt-flores.en-sk", "mt-course.en-sk") if folder == "judge" else ("mt-flores.en-sk",):
        hits, in_word, theirs, confirmed = [], [], [], []
        for each in read_rows(f"model-labelled/{folder}/{name}")[:1500]:
            segment = Segment(each["source"], each["target"], "en", "sk")
            found = [finding for finding in RULES.find(segment) if finding.kind in KINDS]
            errors = [error for error in each["errors"] if error["start"] is not None]
            spans = [Word("", error["start"], error["end"]) for error in errors]
            confirmed += [_touches(spans, f.start, f.end) for f in found if f.kind == "spelling"]
            for error in (error for error in errors if error["category"] == "orthography"):
                place = error["start"], error["end"]
                hits.append(_touches(found, *place))
                if segment.target[slice(*place)].isalpha():
                    in_word.append(hits[-1])
                    theirs.append(_touches(rejected(segment), *place))
        counts = len(hits), share(hits), len(in_word), share(in_word), share(theirs)
        yield (f"{folder}/{name}", *counts, len(confirmed), share(confirmed))


def _touches(spans: Sequence, start: int | None, end: int | None) -> bool:
    return any(span.start < end and start < span.end for span in spans)


def main(name: str = "flores") -> None:
    os.environ["DICPATH"] = ""  # The bundled dictionaries, whatever the system has.
    alarms = "Into", "Any check", "These checks", "Segments"
    spelling = "Slips found", "by Hunspell", "Non-words found", "Right word first", "Alarms", "of Hunspell"
    real = (
        "Errors",
        "Found",
        "In one word",
        "found",
        "by Hunspell",
        "Spelling findings",
        "on any labelled error",
    )
    publish(
        "prose" if name == "flores" else f"prose-{name}",
        f"Spelling, typography and a language model's habits, on {name.upper()}",
        "bench.accuracy_prose",
        table(alarms, alarm_rows(name), "People's translations with a finding, true or false"),
        READING,
        table(("Kind", *SPELLED), recall_rows(name), f"Injected faults found, of up to {FAULTS_OF_A_KIND}"),
        "The `formality` faults are made of five model-written sentences, which the check was developed on.",
        table(("Language", *spelling, "without names"), spelling_rows(name), "Spelling beside Hunspell"),
        f"Of {MISSPELLINGS} injected slips, some make another word; non-words are those that Hunspell "
        "rejects. Alarms are shares of people's segments. Hunspell has the same dictionary, and its last "
        "column leaves out words with a capital and words of the source.",
        table(
            ("Set", *real), real_error_rows("judge" if name == "flores" else "train"), "Engines' real errors"
        ),
        "These are the model-labelled `orthography` errors. Most are commas, capitals of names and foreign "
        "spellings; those in one word include wrong capitals.",
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
