"""What is known about each language: one TOML file a language, described in docs/language-facts.md."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from mtqa_plugin.language.codes import primary

_FOLDER = Path(__file__).parent
_SHARED_FILES = {"sr": "hr", "bs": "hr", "sh": "hr", "cnr": "hr"}


@lru_cache(maxsize=1024)
def facts_name(language: str) -> str:
    """The name of the file that serves a language code; empty when there is none."""
    code = primary(language)
    name = _SHARED_FILES.get(code, code)
    return name if name in _names() else ""


def facts(language: str) -> dict[str, Any]:
    """The content of the language's file, which is shared and not to be changed; empty when there is none."""
    name = facts_name(language)
    return _read(name) if name else {}


def spelling_table(language: str) -> dict[int, str]:
    """For `str.translate`: turns small letters into those that the language's facts are written in."""
    pairs = (pair.split("=") for pair in facts(language).get("spelling", "").split())
    return {ord(letter): replacement for letter, replacement in pairs}


@cache
def _names() -> frozenset[str]:
    return frozenset(path.stem for path in _FOLDER.glob("*.toml"))


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
