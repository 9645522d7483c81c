"""Measures that compare a translation with reference translations.

Each measure first gives a row of statistics for every segment. A segment's score comes from its row,
a corpus's from the sum of the rows, and a bootstrap sample's from a weighted sum.
"""
