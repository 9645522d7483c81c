"""The termbases of a run, which may differ by target language."""

from collections.abc import Collection, Iterable, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from mtqa_plugin.engine.settings import ANY_LANGUAGE
from mtqa_plugin.errors import Caution, MtqaError
from mtqa_plugin.language.codes import LanguagePair, best_matches, name_of, recognise
from mtqa_plugin.terms import Termbase, load_termbase


class Termbases:
    def __init__(self, given: Any, forbidden_statuses: Collection[str] = (), encoding: str | None = None):
        """`given` is the `termbase` setting. A language's own termbases join those for every language."""
        listed = by_language(given)
        common = listed.pop(ANY_LANGUAGE, ())
        self._read = partial(load_termbase, forbidden_statuses=forbidden_statuses, encoding=encoding)
        self.paths: list[Path] = []
        self._common = self._load(common)
        self._own: dict[str, Termbase | None] = {}
        for language, own in listed.items():
            if not (code := recognise(language)):
                raise MtqaError(f'termbases are listed under "{language}", which is not a language')
            self._own[code] = self._load(own, common)
        self._chosen: dict[str, Termbase | None] = {}

    def __bool__(self) -> bool:
        return self._common is not None or bool(self._own)

    def for_language(self, target_language: str) -> Termbase | None:
        if target_language not in self._chosen:
            matches = best_matches(target_language, self._own)
            self._chosen[target_language] = self._own[matches[0]] if matches else self._common
        return self._chosen[target_language]

    def require_use(self, pairs: Iterable[LanguagePair]) -> None:
        """Refuse termbases with nothing for any of these pairs, reading no more of them than it takes."""
        seen = []
        for pair in pairs:
            termbase = self.for_language(pair[1])
            if termbase is not None and termbase.covers(*pair):
                return
            seen.append(pair)
        for termbase, served in self._by_termbase(seen).items():
            if termbase is not None:
                termbase.describe(served)  # It raises the error, with the languages that it has.

    def describe(self, pairs: Collection[LanguagePair]) -> list[str]:
        lines = []
        for termbase, served in self._by_termbase(pairs).items() if self else ():
            if termbase is not None and any(termbase.covers(*pair) for pair in served):
                lines += termbase.describe(served)
            else:
                names = ", ".join(dict.fromkeys(name_of(target) for _, target in served))
                lines.append(Caution(f"Terms were not checked for {names}: no termbase has any."))
        return list(dict.fromkeys(lines))

    def _by_termbase(self, pairs: Iterable[LanguagePair]) -> dict[Termbase | None, list[LanguagePair]]:
        groups: dict[Termbase | None, list[LanguagePair]] = {}
        for pair in pairs:
            groups.setdefault(self.for_language(pair[1]), []).append(pair)
        return groups

    def _load(self, *groups: tuple[Any, ...]) -> Termbase | None:
        items = [item for group in groups for item in group]
        if len(items) == 1 and isinstance(items[0], Termbase):
            return items[0]
        if any(isinstance(item, Termbase) for item in items):
            raise MtqaError("to combine termbases, give their paths, or load them in one load_termbase call")
        paths = list(dict.fromkeys(map(Path, items)))
        self.paths += paths
        return self._read(*paths) if paths else None


def by_language(given: Any) -> dict[str, tuple[Any, ...]]:
    """Any form of the `termbase` setting as the paths or loaded termbases of each target language."""
    groups = given if isinstance(given, Mapping) else {ANY_LANGUAGE: given}
    return {
        language: (group,) if isinstance(group, str | PathLike | Termbase) else tuple(group or ())
        for language, group in groups.items()
    }
