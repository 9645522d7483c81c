"""What a set's own error labels mean in terms of the five categories.

A coarse label such as "Grammar" makes its categories unknown for that segment. Faults of the source and
marks of a harmless severity are not errors.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.files import read_text
from mtqa_plugin.segment import CATEGORIES

SHIPPED_MAPPING = Path(__file__).with_name("labels.toml")

# "other" is an error known to lie outside the five categories; "unlisted" counts as "untyped".
Kind = Literal["typed", "coarse", "other", "untyped", "unlisted", "not_an_error"]
KINDS: tuple[Kind, ...] = ("typed", "coarse", "other", "untyped", "unlisted", "not_an_error")


class Meaning(NamedTuple):
    kind: Kind
    categories: tuple[str, ...] = ()  # Each of these applies.
    one_of: tuple[str, ...] = ()  # One of these applies.

    @property
    def is_error(self) -> bool:
        return self.kind != "not_an_error"


_GROUPS = {category: Meaning("typed", (category,)) for category in CATEGORIES} | {
    "other": Meaning("other"),
    "untyped": Meaning("untyped"),
    "not_an_error": Meaning("not_an_error"),
}


def label_key(label: str) -> str:
    """A label without its letter case, punctuation and bracketed remarks."""
    text = re.sub(r"\([^()]*\)", " ", unicodedata.normalize("NFC", label).casefold())
    return " ".join(re.findall(r"[^\W_]+", text))


def set_key(name: str) -> str:
    """A set's name in one spelling, so that case and spaces do not make separate sets."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")


@dataclass
class LabelMapping:
    labels: dict[tuple[str, str], Meaning] = field(default_factory=dict)  # By set ("" for all) and label.
    expresses: dict[str, tuple[str, ...]] = field(default_factory=dict)
    harmless_severities: set[str] = field(default_factory=set)
    is_major: dict[str, bool] = field(default_factory=dict)  # By severity.
    _answers: dict[tuple[str, str | None, str | None], Meaning] = field(default_factory=dict, repr=False)

    def meaning(self, set_name: str, label: str | None, severity: str | None = None) -> Meaning:
        key = (set_name, label, severity)
        if key not in self._answers:
            harmless = label_key(severity or "") in self.harmless_severities
            parts = [self._look_up(set_name, part) for part in (label or "").split("+")]
            self._answers[key] = Meaning("not_an_error") if harmless else _combine(parts)
        return self._answers[key]

    def major(self, severity: str | None) -> bool | None:
        """Whether an error of this severity is major; None if the severity does not say."""
        return self.is_major.get(label_key(severity or ""))

    def expressible(
        self, set_name: str, pair: str = "", labels: Iterable[str | None] = ()
    ) -> tuple[str, ...]:
        """The categories that a set can tell from "no error". `labels` decide for an unlisted set."""
        for key in (f"{set_name}.{pair}", set_name):
            if key in self.expresses:
                return self.expresses[key]
        return _in_order(
            category for label in labels for category in self.meaning(set_name, label).categories
        )

    def _look_up(self, set_name: str, label: str) -> Meaning:
        path = re.split(r"[/>:|\\]| - ", label)
        parts = [
            part for step in reversed(path) for part in (step, *reversed(step.split("_"))) if label_key(part)
        ]
        for candidate in map(label_key, (label, *parts)):
            found = self.labels.get((set_name, candidate)) or self.labels.get(("", candidate))
            # "Accuracy/Other" says more through its first part than through its last.
            if found and (found.kind != "untyped" or candidate == label_key(label)):
                return found
        return Meaning("untyped" if parts and label_key(parts[0]) == "other" else "unlisted")


def _in_order(categories: Iterable[str]) -> tuple[str, ...]:
    chosen = set(categories)
    return tuple(category for category in CATEGORIES if category in chosen)


def _combine(parts: list[Meaning]) -> Meaning:
    return Meaning(
        min((part.kind for part in parts), key=KINDS.index),
        _in_order(category for part in parts for category in part.categories),
        _in_order(category for part in parts for category in part.one_of),
    )


def load_mapping(*paths: Path) -> LabelMapping:
    """The shipped mapping, with the entries of each of `paths` laid over it."""
    mapping = LabelMapping()
    for path in (SHIPPED_MAPPING, *paths):
        try:
            _add(mapping, tomllib.loads(read_text(path)))
        except (AttributeError, KeyError, TypeError) as error:
            raise MtqaError(
                "not laid out like the mapping that `mtqa train --show-labels` prints", path
            ) from error
        except ValueError as error:
            raise MtqaError(f"not a label mapping: {error}", path) from error
    return mapping


def _add(mapping: LabelMapping, tables: Mapping[str, Any]) -> None:
    _among(
        tables,
        (
            "format",
            "harmless_severities",
            "major_severities",
            "minor_severities",
            "labels",
            "coarse",
            "expresses",
            "sets",
        ),
    )
    if str(tables.get("format", 1)) != "1":
        raise ValueError(f'this mtqa reads format 1, not "{tables["format"]}"')
    mapping.harmless_severities.update(map(label_key, _names(tables.get("harmless_severities", []))))
    for grade in ("minor", "major"):
        severities = map(label_key, _names(tables.get(f"{grade}_severities", [])))
        mapping.is_major.update(dict.fromkeys(severities, grade == "major"))
    for set_name, groups in {"": tables.get("labels", {}), **tables.get("sets", {})}.items():
        for group in _among(groups, tuple(_GROUPS)):
            mapping.labels.update(
                {(set_key(set_name), label_key(label)): _GROUPS[group] for label in _names(groups[group])}
            )
    for coarse in tables.get("coarse", []):
        meaning = Meaning("coarse", one_of=_in_order(_among(_names(coarse["one_of"]), CATEGORIES)))
        mapping.labels.update({("", label_key(label)): meaning for label in _names(coarse["labels"])})
    for set_name, categories in tables.get("expresses", {}).items():
        mapping.expresses[set_key(set_name)] = _in_order(_among(_names(categories), CATEGORIES))


def _names(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def _among(names: Iterable[str], allowed: tuple[str, ...]) -> Iterable[str]:
    for name in names:
        if name not in allowed:
            raise ValueError(f'"{name}" is not one of {", ".join(allowed)}')
    return names
