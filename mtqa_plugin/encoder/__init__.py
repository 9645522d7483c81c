"""Fetch, build and run the text encoder."""
