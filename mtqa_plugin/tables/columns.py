"""What people type into a table: the names of its columns, and yes or no."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from mtqa_plugin.language.codes import recognise

_YES = "true yes y x 1 ✓ ✔ áno ano pravda ja wahr oui vrai sí sì verdadero vero tak prawda igen igaz"
_NO = "false no n 0 nie ne nepravda nein falsch non faux falso fałsz nem hamis"
_ANSWERS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
MISSING = frozenset({"?", "na", "n/a", "#n/a", "nan", "null"})  # How programs and people say "not known".
_MOST_WORDS = 8

# Tells what a column of a given name is for; empty for a name that it does not know.
RoleOf = Callable[[str], str]


class Heading(NamedTuple):
    role: str  # Empty for a column that is passed over, or named after its language alone.
    language: str = ""


def column_key(name: str) -> str:
    """A column's name in one spelling: "Source text " and "source_text" are one."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).strip().casefold())


@lru_cache(maxsize=4096)
def letters_of(name: str) -> str:
    """Only the letters and digits, so that "Part of Speech:" and "partOfSpeech" are one."""
    return re.sub(r"[\W_]+", "", column_key(name))


def vocabulary(names: Mapping[str, Iterable[str]]) -> RoleOf:
    """A look-up of roles, from the names that each goes by."""
    roles = {letters_of(name) or name: role for role, listed in names.items() for name in listed}
    return lambda name: roles.get(letters_of(name) or name.strip(), "")


def read_heading(text: str, role_of: RoleOf) -> Heading:
    """`Status`, `sk-SK`, or both in one, as in `Slovak status` and `Target (sk)`."""
    text = unicodedata.normalize("NFKC", text).strip()
    if role := role_of(text):
        return Heading(role)
    words = list(re.finditer(r"[^\W_]+", text[:200]))
    if len(words) >= _MOST_WORDS:
        return Heading("")
    for word in words[1:]:
        first, second = text[: word.start()], text[word.start() :]
        for name, label in ((first, second), (second, first)):
            if (role := role_of(name)) and role != "id":
                label = label.strip(" _-:.[]()\r\n")
                is_word = is_numbering(label) and not re.search(r"[(\[]", text)
                if not is_word and (language := recognise(label)):
                    return Heading(role, language)
    return Heading("", recognise(text) or "")


def is_numbering(name: str) -> bool:
    """Whether it is "ID" or "No", which number rows more often than they mean Indonesian and Norwegian."""
    return letters_of(name) in ("id", "no")


def yes_or_no(cell: str) -> bool | None:
    """A cell as yes or no, in any of several languages; None for anything else."""
    text = re.sub(r"[.,]0+$", "", cell.strip())
    return _ANSWERS.get(letters_of(text) or text)
