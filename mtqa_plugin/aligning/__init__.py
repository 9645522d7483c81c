"""Two texts into sentence pairs."""
