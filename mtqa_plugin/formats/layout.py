"""Which of a table's columns, or of a JSON object's keys, holds which field of a segment."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.document import NotBilingual, ReadOptions
from mtqa_plugin.language.codes import best_matches, same_language
from mtqa_plugin.tables.columns import Heading, letters_of, read_heading, vocabulary

# Each field, and the other names under which people and programs give it. An earlier name wins.
FIELDS = {
    "source": ("source_text", "source_segment", "src", "original", "zdroj", "zdrojový_text", "originál"),
    "target": (
        *("target_text", "target_segment", "tgt", "trg", "translation"),
        *("preklad", "překlad", "cieľ", "cieľový_text"),
    ),
    "raw_mt": ("mt", "machine_translation", "mt_output", "hypothesis", "hyp", "strojový_preklad"),
    "post_edit": ("postedit", "post_edited", "postedited", "pe", "post_editing", "mtpe", "posteditácia"),
    "reference": ("ref", "reference_translation"),
    "id": ("segment_id", "seg_id", "seg", "key", "no", "no.", "#"),
    "source_language": ("source_lang", "src_lang"),
    "target_language": ("target_lang", "tgt_lang", "trg_lang"),
    "state": ("status",),
    "origin": (),
    "locked": (),
    "comments": ("comment", "notes", "note", "translator_comments", "komentár", "poznámka"),
    "part": (),
    "max_length": (
        *("maximum_length", "max_len", "max_chars", "max_characters", "maximum_characters", "max_width"),
        *(
            "length_limit",
            "char_limit",
            "character_limit",
            "limit",
            "max_dĺžka",
            "max_počet_znakov",
            "limit_znakov",
        ),
    ),
}
_RANKS = {letters_of(name): rank for field in FIELDS for rank, name in enumerate((field, *FIELDS[field]))}
# "English text" says no more than "English".
field_of = vocabulary(
    {field: (field, *names) for field, names in FIELDS.items()} | {"text": ("text", "string")}
)
_TRANSLATIONS = ("target", "raw_mt", "post_edit")


class LanguageAbsent(MtqaError):
    """The table has no column in the language that was asked for."""


class ColumnPair(NamedTuple):
    """One source and one target among the columns."""

    columns: dict[str, int]  # By field.
    languages: dict[str, str]  # What the names of the columns say, as fields.
    suffix: str  # Ends the names under which we store notes: "_sk" among several targets, else empty.


def names_a_job(names: Sequence[str]) -> bool:
    headings = _headings(names)
    sides = {heading.role for heading in headings} & {"source", *_TRANSLATIONS}
    languages = {language for role, language in headings if not role and language}
    return ("source" in sides) + bool(sides - {"source"}) + len(languages) > 1


def _headings(names: Sequence[str]) -> list[Heading]:
    headings = (read_heading(name, field_of) for name in names)
    return [Heading("", heading.language) if heading.role == "text" else heading for heading in headings]


class Layout:
    """Finds the source, the targets and the other fields among the names of a header."""

    def __init__(self, names: Sequence[str], path: Path, line: int) -> None:
        if not names_a_job(names):
            message = 'found no fields named "source" and "target", or after two languages'
            raise NotBilingual(message, path, line)
        self._names, self._path, self._line = names, path, line
        self._headings = _headings(names)
        self._by_language = [at for at in self._named("") if self._language(at)]

    def pairs(self, options: ReadOptions) -> list[ColumnPair]:
        """One for each target language, or for the one that the options choose."""
        source = self._source(options)
        targets = self._targets(source)
        chosen = targets
        if (wanted := options.target_language) and (len(targets) > 1 or not self._headings[targets[0]].role):
            chosen = self._serving(wanted, targets) or [at for at in targets if not self._language(at)]
            if not chosen:
                raise self._choose("target", targets, wanted)
        pairs = [self._pair(source, target, targets) for target in chosen]
        for pair in pairs if options.properties else ():
            pair.columns.pop("max_length", None)  # A conversion carries it over like any other column.
        return pairs

    def only_pair(self, options: ReadOptions) -> ColumnPair:
        pairs = self.pairs(options)
        if len(pairs) > 1:
            raise self._choose("target", [pair.columns["target"] for pair in pairs])
        return pairs[0]

    def _source(self, options: ReadOptions) -> int:
        if named := self._named("source"):
            return self._best(named)
        free = self._by_language
        if wanted := options.source_language:
            fitting = self._serving(wanted, free)
            if len(fitting) != 1:
                raise self._choose("source", free, "" if fitting else wanted)
            return fitting[0]
        taken = self._serving(options.target_language or "", free)
        return next((at for at in free if at not in taken), free[0])

    def _targets(self, source: int) -> list[int]:
        """The column to check for each language. Machine translation serves where there is no other."""
        plain, *others = map(self._named, _TRANSLATIONS)
        if plain and not any(map(self._language, plain)):
            return [self._best(plain)]
        by_language = [at for at in self._by_language if self._language(at) != self._language(source)]
        targets: dict[str, int] = {}
        for columns in (plain or by_language, *others):
            for code in dict.fromkeys(filter(None, map(self._language, columns))):
                if code not in targets:
                    targets[code] = self._best([at for at in columns if self._language(at) == code])
        if not targets and not any(others):
            raise self._choose("target", by_language)
        return sorted(targets.values()) or [self._best(next(filter(None, others)))]

    def _pair(self, source: int, target: int, targets: Sequence[int]) -> ColumnPair:
        code = self._language(target)
        columns = {"source": source, "target": target}
        for field in (field for field in FIELDS if field not in ("source", "target")):
            own = [at for at in self._named(field) if self._belongs(at, target, targets)]
            if own and target not in own:
                columns[field] = min(own, key=self._rank)
        codes = [self._language(at) for at in columns.values() if self._headings[at].role in _TRANSLATIONS]
        languages = {
            "source_language": self._language(source),
            "target_language": code or max(codes, default=""),
        }
        return ColumnPair(columns, languages, f"_{code}" if len(targets) > 1 else "")

    def _belongs(self, column: int, target: int, targets: Sequence[int]) -> bool:
        role, language = self._headings[column]
        if len(targets) == 1:
            return (
                not language or not self._language(target) or same_language(language, self._language(target))
            )
        if language:
            return target in self._serving(language, targets)
        if role in (*_TRANSLATIONS, "reference") or len(self._named(role)) > 1:
            return target == max((at for at in targets if at < column), default=targets[0])
        return True

    def _named(self, role: str) -> list[int]:
        return [at for at, heading in enumerate(self._headings) if heading.role == role]

    def _language(self, column: int) -> str:
        return self._headings[column].language

    def _serving(self, wanted: str, columns: Sequence[int]) -> list[int]:
        codes = best_matches(wanted, map(self._language, columns))
        return [at for at in columns if self._language(at) in codes]

    def _rank(self, column: int) -> int:
        return _RANKS.get(letters_of(self._names[column]), len(_RANKS))

    def _best(self, columns: Sequence[int]) -> int:
        best = min(columns, key=self._rank)
        if sum(letters_of(self._names[at]) == letters_of(self._names[best]) for at in columns) > 1:
            name = self._names[best].strip().lower()
            raise MtqaError(f'two columns are called "{name}"', self._path, self._line)
        return best

    def _choose(self, side: str, columns: Sequence[int], absent: str = "") -> MtqaError:
        offered = ", ".join(self._names[column] for column in columns)
        advice = f"choose the {side} column among {offered} with --{side}-lang"
        if absent:
            return LanguageAbsent(f'no {side} column is in "{absent}"; {advice}', self._path, self._line)
        return MtqaError(advice, self._path, self._line)
