"""Termbases and the term check."""
