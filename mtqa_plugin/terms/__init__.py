"""Termbases: reading them, finding their terms in text, and checking translations against them."""

from mtqa_plugin.terms.check import check_terms, is_kept_whole
from mtqa_plugin.terms.load import load_termbase
from mtqa_plugin.terms.requirements import Requirement, find_variant, required_terms
from mtqa_plugin.terms.termbase import Termbase

__all__ = [
    "Requirement",
    "Termbase",
    "check_terms",
    "find_variant",
    "is_kept_whole",
    "load_termbase",
    "required_terms",
]
