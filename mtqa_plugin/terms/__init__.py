"""Termbases: reading them and finding their terms in text."""

from mtqa_plugin.terms.load import load_termbase
from mtqa_plugin.terms.requirements import Requirement, find_variant, required_terms
from mtqa_plugin.terms.termbase import Termbase

__all__ = ["Requirement", "Termbase", "find_variant", "load_termbase", "required_terms"]
