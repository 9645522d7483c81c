"""Weblate's default checks and mtqa's. Weblate's settings import this, and need no list of their own."""

from weblate.checks.defaults import DEFAULT_CHECK_LIST

CHECK_LIST = (*DEFAULT_CHECK_LIST, "mtqa_plugin.plugins.weblate_check.MtqaCheck")
