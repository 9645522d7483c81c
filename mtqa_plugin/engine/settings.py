"""Everything that can be chosen about a check, with its default."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from mtqa_plugin.checks.registry import check_options, kinds_named
from mtqa_plugin.errors import MtqaError, unknown
from mtqa_plugin.formats.document import ReadOptions
from mtqa_plugin.segment import OUTCOMES, SEVERITIES, Origin, State

if TYPE_CHECKING:
    from mtqa_plugin.model import Model
    from mtqa_plugin.terms import Termbase

StrPath = str | PathLike[str]
ANY_LANGUAGE = "*"
NO_MODEL = "none"  # The checks alone.
SHARE = re.compile(r"\s*(\d+(?:[.,]\d*)?|[.,]\d+)\s*(%?)\s*")


@dataclass(frozen=True)
class Settings:
    """Fields accept what people write (one name for a list, "30%" for a share) and normalise it."""

    # A loaded termbase, paths, or either of them by target language; "*" is for every language.
    termbase: "Termbase | StrPath | Sequence[StrPath] | Mapping[str, Any] | None" = None
    forbidden_statuses: Collection[str] = ()  # A termbase's own words for "do not use".
    model: "Model | StrPath | None" = None  # None: `reference` for segments that have one, else `default`.
    source_language: str | None = None
    target_language: str | None = None
    encoding: str | None = None  # Of text files and termbases that are not in Unicode. None: guessed.
    threshold: float | str | Mapping[str, float] | None = None  # For any error, or by outcome.
    budget: float | str | None = None  # The share of words to flag, in place of a threshold.
    origins: Collection[str] = ()  # Empty: all.
    states: Collection[str] = ()
    guess_confirmed: bool = False
    disabled_rules: Collection[str] = ()
    severity: Mapping[str, str] | Collection[str] = field(default_factory=dict)  # By kind, or "kind=level".
    # The values of each `Option` of a check. `changed` takes them by name, as it takes the fields.
    check_options: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    note_language: str = "en"
    wording: Mapping[str, str] = field(default_factory=dict)
    its: bool = False
    fail_on: Collection[str] = ()
    baseline: StrPath | None = None
    cache: bool = True
    workers: int | None = None
    encoder: StrPath | None = None
    scheduler: str | None = None
    files: tuple[Path, ...] = ()  # The settings files that these came from.

    def __post_init__(self) -> None:
        plain = {
            "threshold": thresholds_of(self.threshold),
            "budget": None if self.budget is None else share_of(self.budget, "budget"),
            "origins": choices_of(self.origins, "origin", get_args(Origin)),
            "states": choices_of(self.states, "state", get_args(State)),
            "disabled_rules": names_of(self.disabled_rules),
            "severity": severities_of(self.severity),
            "forbidden_statuses": as_tuple(self.forbidden_statuses),
            "fail_on": as_tuple(self.fail_on),
        }
        for name, value in plain.items():
            object.__setattr__(self, name, value)
        if self.threshold and self.budget is not None:
            raise MtqaError("give a threshold or a budget, not both")
        if self.model == NO_MODEL and (self.threshold or self.budget is not None):
            raise MtqaError(f"a threshold or a budget needs a model, and the model is {NO_MODEL}")
        if self.workers is not None and self.workers < 1:
            raise MtqaError("workers must be 1 or more")

    @property
    def read_options(self) -> ReadOptions:
        return ReadOptions(self.source_language, self.target_language, self.encoding)

    @property
    def encoder_folder(self) -> Path | None:
        return Path(self.encoder) if self.encoder else None

    @property
    def option_files(self) -> list[Path]:
        """The files that checks read."""
        return [each for values in self.check_options.values() for each in values if isinstance(each, Path)]

    def changed(self, **changes: Any) -> "Settings":
        """These settings with others on top. A threshold, a budget or no model clears both old limits."""
        names = [each.name for each in fields(self)]
        for name in changes.keys() - names:
            if name not in (options := check_options()):
                raise unknown("setting", name, [*names, *options])
            values = (as_paths if options[name].is_file else as_tuple)(changes.pop(name) or ())
            changes["check_options"] = {**changes.get("check_options", self.check_options), name: values}
        if "threshold" in changes or "budget" in changes or changes.get("model") == NO_MODEL:
            changes = {"threshold": None, "budget": None} | changes
        if "severity" in changes:
            changes["severity"] = severities_of(self.severity) | severities_of(changes["severity"])
        return replace(self, **changes)


def as_paths(given: StrPath | Iterable[StrPath]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | PathLike) else list(map(Path, given))


def share_of(value: object, name: str) -> float:
    match = SHARE.fullmatch(f"{value:f}" if isinstance(value, float) else str(value))
    share = float(match[1].replace(",", ".")) / (100 if match[2] else 1) if match else None
    if share is None or share > 1:
        raise MtqaError(f'the {name} must be from 0 to 1 or a percentage, such as 0.3 or 30%, not "{value}"')
    return share


def thresholds_of(value: object) -> dict[str, float] | None:
    if value is None:
        return None
    by_outcome = value if isinstance(value, Mapping) else {"any": value}
    for outcome in by_outcome.keys() - OUTCOMES:
        raise unknown("category", outcome, OUTCOMES)
    return {outcome: share_of(share, "threshold") for outcome, share in by_outcome.items()}


def severities_of(given: Mapping[str, str] | Collection[str]) -> dict[str, Any]:
    """A severity for each kind of finding that is named, by itself or by its group."""
    pairs = (
        given.items()
        if isinstance(given, Mapping)
        else (each.partition("=")[::2] for each in names_of(given))
    )
    by_kind: dict[str, str] = {}
    for name, level in pairs:
        kinds, severity = kinds_named([name.strip()]), str(level).strip().lower()
        if severity not in SEVERITIES:
            raise MtqaError(f'the severity of "{name}" must be minor, major or critical, as in {name}=minor')
        by_kind |= dict.fromkeys(kinds, severity)
    return by_kind


def as_tuple(values: Collection[str]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values)


def names_of(values: Collection[str]) -> tuple[str, ...]:
    """An option that may be repeated or list names with commas."""
    return tuple(name.strip() for value in as_tuple(values) for name in value.split(",") if name.strip())


def choices_of(values: Collection[str], what: str, choices: Sequence[str]) -> tuple[str, ...]:
    names = tuple(
        {"mt": "machine", "tm": "memory"}.get(name.lower(), name.lower()) for name in names_of(values)
    )
    for name in names:
        if name not in choices:
            raise unknown(what, name, choices)
    return names
