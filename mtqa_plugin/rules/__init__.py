"""Checks that state facts about a segment."""
