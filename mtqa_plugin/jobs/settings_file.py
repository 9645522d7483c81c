"""Settings from mtqa.toml or pyproject.toml.

A file may have come with a client's job. So no key names a place to write or a machine to send text to.
"""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from mtqa_plugin.checks.registry import check_options, kinds_named
from mtqa_plugin.engine.settings import Settings, StrPath, as_tuple
from mtqa_plugin.errors import MtqaError, unknown
from mtqa_plugin.files import read_text
from mtqa_plugin.jobs.gate import Gate
from mtqa_plugin.wording import Wording

FILE_NAME = "mtqa.toml"

TEXT, SWITCH, NAMES = ("a text in quotes", str), ("true or false", bool), ("a list of texts", list | str)
KEYS: dict[str, tuple[str, tuple[str, Any]]] = {
    "termbases": ("termbase", ("a list of paths, or a table of them by language", list | str | dict)),
    "forbid-status": ("forbidden_statuses", NAMES),
    "model": ("model", TEXT),
    "source-lang": ("source_language", TEXT),
    "target-lang": ("target_language", TEXT),
    "encoding": ("encoding", TEXT),
    "threshold": ("threshold", ("a number, or a table of them by category", int | float | str | dict)),
    "budget": ("budget", ('a share such as "30%"', int | float | str)),
    "origin": ("origins", NAMES),
    "state": ("states", NAMES),
    "guess-confirmed": ("guess_confirmed", SWITCH),
    "disable": ("disabled_rules", NAMES),
    "severity": ("severity", ('a table such as { length = "minor" }', dict)),
    "note-lang": ("note_language", TEXT),
    "wording": ("wording", ("a table of texts", dict)),
    "its": ("its", SWITCH),
    "fail-on": ("fail_on", NAMES),
    "baseline": ("baseline", TEXT),
    "cache": ("cache", SWITCH),
    "workers": ("workers", ("a whole number", int)),
    "encoder": ("encoder", TEXT),
    **{name.replace("_", "-"): (name, NAMES) for name in check_options()},
}
COMMAND_LINE_ONLY = ("scheduler", "output", "in-place", "report", "write-baseline")
OWN_FILE_ONLY = ("encoder", "workers")


def user_file() -> Path:

    return user_config_path("mtqa", appauthor=False) / FILE_NAME


def find_settings(folder: StrPath = ".", *, file: StrPath | None = None) -> Settings:
    """The user's own settings, under those of `file` or else of the nearest file in or above `folder`."""
    settings = Settings()
    own = user_file()
    if own.is_file():
        settings = apply_file(settings, own, trusted=True)
    if file:
        return apply_file(settings, Path(file), trusted=True)
    for path in candidates(Path(folder).absolute()):
        if path != own and path.is_file() and has_settings(path):
            return apply_file(settings, path, trusted=False)
    return settings


def candidates(folder: Path) -> Iterator[Path]:
    for each in (folder, *folder.parents):
        yield from (each / FILE_NAME, each / "pyproject.toml")


def has_settings(path: Path) -> bool:
    """Whether the file sets anything for mtqa. A pyproject.toml without "tool.mtqa" is not even parsed."""
    return path.name == FILE_NAME or (b"tool.mtqa" in path.read_bytes() and bool(read_toml(path)))


def read_toml(path: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        hint = (
            "; put a Windows path in 'single quotes'"
            if "Unescaped" in str(error) or "hex" in str(error)
            else ""
        )
        raise MtqaError(f"not valid TOML: {error}{hint}", path) from error
    if isinstance(tool := table.get("tool"), dict) and isinstance(tool.get("mtqa"), dict):
        return tool["mtqa"]
    return {} if path.name == "pyproject.toml" else table


def apply_file(settings: Settings, path: Path, trusted: bool) -> Settings:
    table = read_toml(path)
    try:
        changes = dict(read_entry(key, value, path.parent, trusted) for key, value in table.items())
        settings = settings.changed(**changes, files=(*settings.files, path))
        # Tried now, so that a mistake is reported with the file that holds it.
        Wording(settings.note_language, settings.wording)
        Gate.parse(settings.fail_on)
        kinds_named(settings.disabled_rules)
    except MtqaError as error:
        raise MtqaError(error.message, path) from error
    return settings


def read_entry(written_key: str, value: Any, folder: Path, trusted: bool) -> tuple[str, Any]:
    key = written_key.replace("_", "-")
    if key in COMMAND_LINE_ONLY:
        raise MtqaError(f'"{key}" cannot be set in a file; give --{key} on the command line')
    if key not in KEYS:
        raise unknown("key", written_key, KEYS)
    if key in OWN_FILE_ONLY and not trusted:
        raise MtqaError(f'"{key}" belongs to a computer, not a job; set it in {user_file()} or give --{key}')
    name, (expected, kind) = KEYS[key]
    inner = value.values() if key == "wording" and isinstance(value, dict) else value
    mixed = (isinstance(value, list) or key == "wording") and not all_text(inner)
    if not isinstance(value, kind) or mixed or (isinstance(value, bool) and kind is not bool):
        raise MtqaError(f'"{written_key}" must be {expected}')
    if key == "termbases":
        by_language = value if isinstance(value, dict) else {"*": value}
        return name, {
            language: termbase_paths(language, paths, folder, trusted)
            for language, paths in by_language.items()
        }
    if name in check_options() and check_options()[name].is_file:
        return name, [locate(path, folder, trusted) for path in as_tuple(value)]
    if key in ("baseline", "encoder") or (key == "model" and not value.isalpha()):
        return name, locate(value, folder, trusted)
    return name, value


def all_text(values: Any) -> bool:
    return not isinstance(values, int | float) and all(isinstance(value, str) for value in values)


def termbase_paths(language: str, paths: Any, folder: Path, trusted: bool) -> list[Path]:
    if language.replace("_", "-") in KEYS:
        raise MtqaError(f'"{language}" stands under [termbases]; move it above the first table')
    if not isinstance(paths, str | list) or not all_text(paths):
        raise MtqaError(f'the termbases of "{language}" must be a list of paths')
    return [locate(path, folder, trusted) for path in ([paths] if isinstance(paths, str) else paths)]


def locate(path: str, folder: Path, trusted: bool) -> Path:
    """Relative to the settings file. A backslash separates folders, so that one file serves a mixed team."""
    plain = path.replace("\\", "/")
    # Windows signs in to whichever server such a path names, merely to see whether the file exists.
    if plain.startswith(("//", "/??/")) and not trusted:
        raise MtqaError(f'"{path}" is on another computer; use a mapped drive, or --settings to allow it')
    return folder / Path(plain).expanduser()
