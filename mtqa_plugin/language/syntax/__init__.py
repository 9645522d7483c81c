"""The syntaxes in which programs fill values into their strings, and telling which a string uses."""
