"""The table of checks, ours and other packages', and the names that users give them."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module

from mtqa_plugin.checks.base import Check, Option
from mtqa_plugin.checks.installed import installed_rules
from mtqa_plugin.errors import unknown
from mtqa_plugin.segment import Finding

# Findings of equal severity are listed in this order.
MODULES = (
    "terms",
    "tags",
    "placeholder",
    "markup",
    "number",
    "untranslated",
    "wrong_language",
    "unrelated",
    "limit",
    "checklist",
    "memory",
    "inconsistent",
    "empty",
    "length",
    "carry_over",
    "chatter",
    "garbled",
    "spelling",
    "formality",
    "number_format",
    "spacing",
    "punctuation",
    "typography",
    "quotes",
)


@cache
def built_in() -> dict[str, type[Check]]:
    modules = (import_module(f"{__package__}.{name}") for name in MODULES)
    return {
        each.id: each
        for module in modules
        for each in vars(module).values()
        if isinstance(each, type) and each.__module__ == module.__name__ and issubclass(each, Check)
        if hasattr(each, "id")
    }


def check_options() -> dict[str, Option]:
    return {option.name: option for check in built_in().values() for option in check.options}


def kinds_by_name() -> dict[str, frozenset[str]]:
    """Each lower-case name of a check or a group, with the kinds of finding that it stands for."""
    names = {kind.lower(): frozenset([kind]) for kind in (*built_in(), *installed_rules())}
    for group in {check.group for check in built_in().values()} - {""}:
        names[group] = frozenset(kind for kind, check in built_in().items() if check.group == group)
    return names


def kinds_named(names: Iterable[str]) -> frozenset[str]:
    known = kinds_by_name()
    for name in {name.lower() for name in names} - known.keys():
        raise unknown("rule", name, known)
    return frozenset(kind for name in names for kind in known[name.lower()])


def condemns_segment(finding: Finding) -> bool:
    """Whether the whole segment must be redone, so that anything else about its wording is noise."""
    return finding.reason in built_in().get(finding.kind, Check).condemning


def slip_of(finding: Finding) -> tuple[str, ...] | None:
    """What is equal in the findings of one repeated slip; None for a fault that is new each time."""
    names = built_in().get(finding.kind, Check).slip_details
    return None if names is None else (finding.reason, *(finding.details[name].lower() for name in names))
