"""The kinds of finding by the names that users give them."""

from collections.abc import Iterable

from mtqa_plugin.checks import rule_names
from mtqa_plugin.errors import unknown
from mtqa_plugin.segment import FINDING_KINDS

TERM_KINDS = frozenset(kind for kind in FINDING_KINDS if kind.startswith("term-"))


def kinds_by_name() -> dict[str, frozenset[str]]:
    """Each lower-case name with the kinds that it stands for, other packages' rules among them."""
    return {kind.lower(): frozenset([kind]) for kind in (*FINDING_KINDS, *rule_names())} | {
        "terms": TERM_KINDS
    }


def disabled_kinds(names: Iterable[str]) -> frozenset[str]:
    known = kinds_by_name()
    for name in {name.lower() for name in names} - known.keys():
        raise unknown("rule", name, known)
    return frozenset(kind for name in names for kind in known[name.lower()])
