"""What is known about each language: one file a language in data/, whose keys data/default.toml explains."""

import tomllib
from functools import cache, lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

from mtqa_plugin.language.codes import primary

_FOLDER = Path(__file__).with_name("data")


@cache
def described_languages() -> tuple[str, ...]:
    """The codes of the languages that have a data file."""
    return tuple(sorted(path.stem for path in _FOLDER.glob("*.toml") if path.stem != "default"))


@lru_cache(maxsize=1024)
def facts(language: str) -> dict[str, Any]:
    """The language's data, with defaults for what it leaves out. Callers share it and must not change it."""
    code = primary(language)
    default, own = _read("default"), _read(code) if code in described_languages() else {}
    return default | {
        key: default.get(key, {}) | value if isinstance(value, dict) else value for key, value in own.items()
    }


@lru_cache(maxsize=1024)
def facts_signature(language: str) -> str:
    """Changes with the language's data and dictionary. It keys cached results and is no part of a model."""
    import simplemma

    return blake2b(repr((facts(language), simplemma.__version__)).encode(), digest_size=8).hexdigest()


def spelling_table(language: str) -> dict[int, str]:
    """For `str.translate`: turns small letters into those that the language's facts are written in."""
    pairs = (pair.split("=") for pair in facts(language).get("spelling", "").split())
    return {ord(letter): replacement for letter, replacement in pairs}


@cache
def _read(code: str) -> dict[str, Any]:
    own = tomllib.loads((_FOLDER / f"{code}.toml").read_text(encoding="utf-8"))
    for key, table in own.items():
        if isinstance(table, dict) and "like" in table:
            own[key] = _read(table.pop("like"))[key] | table
    return _read(own.pop("like")) | own if "like" in own else own
