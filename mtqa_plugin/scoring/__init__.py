"""Comparing systems with reference translations, and describing texts."""
