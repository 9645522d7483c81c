"""One source with different translations, or one translation of different sources, in the files of a run.

A file in which a fifth of the segments, and at least 20, depart from the others counts as another version of
them, and is compared only with itself.
"""

import heapq
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter

from mtqa_plugin.checks.base import RunCheck
from mtqa_plugin.checks.contrasts import contrast
from mtqa_plugin.checks.plural_forms import plural_of
from mtqa_plugin.checks.wordings import spaced_alike, wording
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.language.codes import locale_of
from mtqa_plugin.language.words import count_words
from mtqa_plugin.limits import truncated
from mtqa_plugin.segment import Finding, Segment, Severity

_ROWS_AT_ONCE = 2000
_WORDS_IN_LABEL = 3
_WORDS_IN_CAPTION = 2
_LONGEST_QUOTE = 80
_MOST_RIVALS = 8  # The sources of one translation that each other one is held against.
# The ids of interface strings, such as "Menu.Search" and "search_title", and not "unit12" or a GUID.
_STRING_KEY = re.compile(r"[A-Za-z]{3}[._ A-Z][A-Za-z]{3}|^[A-Za-z]+$")

# `question` is equal where one translation is expected, and `answer` where the translation is the same.
_UNITS = """
    CREATE TABLE units (
        position INTEGER PRIMARY KEY, file TEXT, id TEXT, question INTEGER, answer INTEGER,
        source TEXT, target TEXT, language TEXT, is_label
    )
"""
# Of the wordings of one source, the commonest is the usual one, and among equals the first.
_VARIED = """
    CREATE TABLE varied AS
        SELECT position, file, id, question, '' AS apart, target, wording(target, is_label) AS wording
        FROM units
        WHERE question IN (SELECT question FROM units GROUP BY question HAVING min(target) <> max(target));
    CREATE TABLE usual (question INTEGER, apart TEXT, wording, position, file, id, target,
        PRIMARY KEY (question, apart));
"""
_ELECT = """
    DELETE FROM usual;
    INSERT OR IGNORE INTO usual
        SELECT question, apart, wording, min(position), file, id, target FROM varied
        GROUP BY question, apart, wording ORDER BY question, apart, count(*) DESC, min(position);
"""
_DEVIATING = "FROM varied CROSS JOIN usual USING (question, apart) WHERE varied.wording <> usual.wording"
# A file that keeps departing from the others is another version of them: another engine's, or an edited one.
_SET_APART = f"""
    UPDATE varied SET apart = file WHERE file IN (
        SELECT file FROM (
            SELECT varied.file, count(*) AS departures {_DEVIATING} AND varied.file <> usual.file GROUP BY 1
        )
        JOIN (SELECT file, count(*) AS size FROM units GROUP BY 1) USING (file)
        WHERE departures >= 20 AND departures > 0.2 * size
    )
"""
_DEVIATIONS = (
    f"SELECT varied.position, varied.file, usual.file, usual.id, usual.target {_DEVIATING} ORDER BY 1"
)
_SHARED_ANSWERS = """
    SELECT answer, source, language, file, id, min(position) AS first FROM units
    WHERE answer IN (SELECT answer FROM units GROUP BY answer HAVING min(source) <> max(source))
    GROUP BY answer, source ORDER BY answer, first
"""
_CLASHES = """
    SELECT position, units.file, severity, clashes.file, clashes.id, other
    FROM units CROSS JOIN clashes USING (answer, source) ORDER BY 1
"""


class Inconsistent(RunCheck):
    id = "inconsistent"
    description = "One source is translated in different ways, or different sources in one way"
    its_type = "inconsistency"
    spans_files = True
    messages = {
        "en": {
            "inconsistent": 'the same source is translated as "{other}" in segment {id}',
            "inconsistent-target": 'the same translation stands for "{other}" in segment {id}',
        },
        "sk": {
            "inconsistent": "ten istý zdroj je preložený ako „{other}“ v segmente {id}",
            "inconsistent-target": "ten istý preklad má aj „{other}“ v segmente {id}",
        },
    }

    def start(self) -> "Translations":
        return Translations()


class Translations:
    """The sources and translations of a run. Memory stays flat."""

    def __init__(self) -> None:
        self._file = ""
        self._last_unit: object = None
        self._pending: list[tuple[object, ...]] = []
        # Without a name, SQLite spills into a private file that it removes itself.
        self._store = sqlite3.connect("", check_same_thread=False)
        self._store.create_function("wording", 2, wording, deterministic=True)
        self._store.execute(_UNITS)

    def close(self) -> None:
        self._store.close()

    def begin(self, name: str) -> None:
        self._file, self._last_unit = _storable(name), None

    def add(self, index: int, segment: Segment) -> None:
        if segment.skip or segment.target.strip() in ("", segment.source.strip()):
            return  # A copy is no translation, and has no vote.
        source, locale, plural = (
            spaced_alike(segment.source),
            locale_of(segment.target_language),
            plural_of(segment),
        )
        # Xcode puts a device or a plural case behind this mark.
        question = hash(
            (locale, source, segment.variant, plural and plural.form, segment.id.partition("|==|")[2])
        )
        # A TMX unit may offer several translations.
        unit = question, segment.id, segment.line, segment.part
        if not source or (segment.id and segment.line and unit == self._last_unit):
            return
        self._last_unit = unit
        length = source.count(" ") + 1
        is_free = length <= _WORDS_IN_CAPTION and _follows_context(segment)
        answer = segment.target.casefold().replace("&", "").replace("_", "").strip(" \n.:!…。")
        self._pending.append(
            (
                index,
                self._file,
                segment.id or str(index + 1),
                None if is_free else question,
                hash((locale, segment.source_language, answer)) if answer else None,
                _storable(source),
                _storable(segment.target),
                segment.source_language,
                length <= _WORDS_IN_LABEL or "%" in source or "{" in source,
            )
        )
        if len(self._pending) >= _ROWS_AT_ONCE:
            self._flush()

    def findings(self) -> Iterator[tuple[int, Finding]]:
        self._flush()
        with _temporary_space():
            self._store.executescript(_VARIED + _ELECT)
            if self._spans_files() and self._store.execute(_SET_APART).rowcount:
                self._store.executescript(_ELECT)
            self._store.execute(
                "CREATE TABLE clashes (answer INTEGER, source TEXT, severity, file, id, other)"
            )
            self._store.executemany("INSERT INTO clashes VALUES (?, ?, ?, ?, ?, ?)", self._clashes())
            self._store.execute("CREATE INDEX by_answer ON clashes (answer, source)")
        deviations = (
            (index, _finding("inconsistent", "minor", *other))
            for index, *other in self._store.execute(_DEVIATIONS)
        )
        clashes = (
            (index, _finding("inconsistent-target", level, file, *other))
            for index, file, level, *other in self._store.execute(_CLASHES)
        )
        return heapq.merge(deviations, clashes, key=itemgetter(0))

    def _spans_files(self) -> bool:
        return bool(self._store.execute("SELECT min(file) <> max(file) FROM varied").fetchone()[0])

    def _clashes(self) -> Iterator[tuple[object, ...]]:
        """Both sides of each, since nothing shows which of them has the wrong translation."""
        for answer, rows in groupby(self._store.execute(_SHARED_ANSWERS), itemgetter(0)):
            sources = list(rows)
            for _, source, language, *_ in sources:
                for _, other, _, file, name, _ in sources[:_MOST_RIVALS]:
                    if other != source and (kind := contrast(source, other, language)):
                        yield answer, source, "major" if kind == "opposite" else "minor", file, name, other
                        break

    def _flush(self) -> None:
        with _temporary_space():
            self._store.executemany("INSERT INTO units VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", self._pending)
        self._pending.clear()


def _finding(reason: str, level: Severity, file: str, other_file: str, other_id: str, other: str) -> Finding:
    name = other_id if other_file == file else f"{other_id} ({other_file})"
    return Inconsistent.finding(reason, severity=level, id=name, other=truncated(other, _LONGEST_QUOTE))


def _storable(text: str) -> str:
    return text if text.isascii() else text.encode(errors="replace").decode()


def _follows_context(segment: Segment) -> bool:
    """Whether its place decides its translation: "Search" is a verb on a button and a noun above it."""
    if segment.source.rstrip().endswith((".", "!", "?", "。")) and ".." not in segment.source:
        return False
    return count_words(segment.source) <= (_WORDS_IN_CAPTION if _STRING_KEY.search(segment.id) else 1)


@contextmanager
def _temporary_space() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise MtqaError(f"cannot write a temporary file: {error}") from error
