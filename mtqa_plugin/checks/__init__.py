"""Checks that state facts about a segment: tags, placeholders, numbers and the like."""

from mtqa_plugin.checks.inconsistent import Consistency
from mtqa_plugin.checks.registry import Rules, rule_names

__all__ = ["Consistency", "Rules", "rule_names"]
