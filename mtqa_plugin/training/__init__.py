"""From labelled segments to a model file."""
