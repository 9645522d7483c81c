"""Which counts each plural form of a language serves."""

from collections.abc import Callable
from functools import lru_cache
from gettext import c2py
from typing import TypeVar

from mtqa_plugin.language.codes import primary

T = TypeVar("T")
Counts = tuple[int, ...]
PLURAL_CATEGORIES = ("zero", "one", "two", "few", "many", "other")
_TRIED = range(200)  # No rule tells more apart, but for French and its like at whole millions.


@lru_cache(maxsize=256)
def counts_by_category(language: str, ordinal: bool = False) -> dict[str, Counts]:
    """CLDR's categories that whole numbers reach. Empty for an unknown language."""
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(primary(language))
    except (UnknownLocaleError, ValueError):
        return {}
    return _grouped(locale.ordinal_form if ordinal else locale.plural_form)


@lru_cache(maxsize=256)
def counts_by_index(language: str, formula: str = "") -> dict[str, Counts]:
    """The numbered forms of gettext, Qt and Symfony: by a file's own formula, or else the language's."""
    try:
        choose = c2py(formula or _usual_formula(language))
        return _grouped(lambda count: str(int(choose(count))))
    except (ValueError, ArithmeticError, RecursionError):
        return counts_by_index(language) if formula else {}


def _usual_formula(language: str) -> str:
    from babel.messages.plurals import PLURALS  # 40 ms, which a PO file with its header need not spend.

    return PLURALS.get(primary(language), (2, "n != 1"))[1]


def _grouped(form_of: Callable[[int], T]) -> dict[T, Counts]:
    forms = [form_of(count) for count in _TRIED]
    return {form: tuple(count for count in _TRIED if forms[count] == form) for form in dict.fromkeys(forms)}


def is_one_count(counts: Counts) -> bool:
    """Whether a form may spell its count out. French says "un fichier" in the form for 0 and 1."""
    return len(counts) <= 1 or counts == (0, 1)


def examples(counts: Counts) -> str:
    return ", ".join(map(str, counts[:3])) + "…" * (len(counts) > 3)
