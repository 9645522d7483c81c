"""Checks that state facts about a segment: terms, tags, placeholders, numbers and the like."""
