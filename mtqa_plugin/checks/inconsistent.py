"""The same source translated in different ways within one document."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import blake2b

from mtqa_plugin.checks.base import RunCheck
from mtqa_plugin.checks.plural_forms import plural_of
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.language.placeholders import blank, placeholder_spans
from mtqa_plugin.language.words import count_words, words
from mtqa_plugin.limits import truncated
from mtqa_plugin.segment import Finding, Segment

_ROWS_AT_ONCE = 2000
_WORDS_IN_LABEL = 3
_WORDS_IN_CAPTION = 2
_LONGEST_QUOTE = 80
_STEM = 4
_ACCESS_KEY = re.compile(r"\s?[(（][&_~]\w[)）]|[&_~](?=\w)")
# The ids of interface strings, such as "Menu.Search" and "search_title", and not "unit12" or a GUID.
_STRING_KEY = re.compile(r"[A-Za-z]{3}[._ A-Z][A-Za-z]{3}|^[A-Za-z]+$")
_OPTIONAL_MARKS = re.compile("[\u00ad\u05b0-\u05bd\u064b-\u0652]")  # Soft hyphens; Hebrew and Arabic vowels.
_VOWELS = "aáäeéěiíoóôuúůyýąęаеиоуыэюяй"

# Of the wordings of one source, the commonest is the usual one, and among equals the first.
_COMPARE = """
    CREATE TABLE varied AS
        SELECT position, source, id, target, wording(target, is_label) AS wording FROM units
        WHERE source IN (SELECT source FROM units GROUP BY source HAVING min(target) <> max(target));
    CREATE TABLE usual (source BLOB PRIMARY KEY, wording TEXT, position INTEGER, id TEXT, target TEXT);
    INSERT OR IGNORE INTO usual
        SELECT source, wording, min(position), id, target FROM varied
        GROUP BY source, wording ORDER BY source, count(*) DESC, min(position);
"""
_DEVIATIONS = """
    SELECT varied.position, usual.id, usual.target FROM varied CROSS JOIN usual USING (source)
    WHERE varied.wording <> usual.wording ORDER BY varied.position
"""


class Inconsistent(RunCheck):
    id = "inconsistent"
    description = "The same source is translated in different ways"
    its_type = "inconsistency"
    messages = {
        "en": {"inconsistent": 'the same source is translated as "{other}" in segment {id}'},
        "sk": {"inconsistent": "ten istý zdroj je preložený ako „{other}“ v segmente {id}"},
    }

    def start(self) -> "Translations":
        return Translations()


class Translations:
    """The translations of each source. Memory stays flat."""

    def __init__(self) -> None:
        self._last_unit: object = None
        self._pending: list[tuple[int, bytes, str, str, bool]] = []
        # Without a name, SQLite spills into a private file that it removes itself.
        self._store = sqlite3.connect("", check_same_thread=False)
        self._store.create_function("wording", 2, _wording, deterministic=True)
        self._store.execute(
            "CREATE TABLE units (position INTEGER, source BLOB, id TEXT, target TEXT, is_label)"
        )

    def close(self) -> None:
        self._store.close()

    def add(self, index: int, segment: Segment) -> None:
        if segment.skip or segment.target.strip() in ("", segment.source.strip()):
            return  # A copy is no translation, and has no vote.
        parts = unicodedata.normalize("NFC", segment.source).split()
        if len(parts) <= _WORDS_IN_CAPTION and _follows_context(segment):
            return
        plural = plural_of(segment)
        # Xcode puts a device or a plural case behind this mark.
        variant = segment.variant, plural and plural.form, segment.id.partition("|==|")[2]
        key = blake2b(
            " ".join([segment.target_language, repr(variant), *parts]).encode(errors="replace"),
            digest_size=10,
        )
        # A TMX unit may offer several translations.
        unit = key.digest(), segment.id, segment.line, segment.part
        if segment.id and segment.line and unit == self._last_unit:
            return
        self._last_unit = unit
        is_label = len(parts) <= _WORDS_IN_LABEL or "%" in segment.source or "{" in segment.source
        target = segment.target.encode(errors="replace").decode()
        self._pending.append((index, key.digest(), segment.id or str(index + 1), target, is_label))
        if len(self._pending) >= _ROWS_AT_ONCE:
            self._flush()

    def findings(self) -> Iterator[tuple[int, Finding]]:
        self._flush()
        with _temporary_space():
            self._store.executescript(_COMPARE)
        for index, other_id, other in self._store.execute(_DEVIATIONS):
            yield (
                index,
                Inconsistent.finding("inconsistent", id=other_id, other=truncated(other, _LONGEST_QUOTE)),
            )

    def _flush(self) -> None:
        with _temporary_space():
            self._store.executemany("INSERT INTO units VALUES (?, ?, ?, ?, ?)", self._pending)
        self._pending.clear()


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


def _wording(target: str, is_label: bool) -> str:
    """The words alone: not their case, spacing, punctuation, access keys or placeholders.

    Nor the endings of a label or a counted message, which follow a context that the source does not show.
    """
    text = _ACCESS_KEY.sub("", blank(target, placeholder_spans(target))).replace("’", "'")
    plain = [word.text for word in words(unicodedata.normalize("NFKC", text).casefold())]
    if is_label:
        plain = [word[0] + word[1:_STEM].rstrip(_VOWELS) if word.isalpha() else word for word in plain]
    return _OPTIONAL_MARKS.sub("", "".join(plain))
