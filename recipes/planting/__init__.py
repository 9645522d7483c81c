"""Errors like a machine's, and harmless variations, planted by script in people's translations."""
