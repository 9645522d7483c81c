"""Bytes to segments, and notes back into the same bytes."""
