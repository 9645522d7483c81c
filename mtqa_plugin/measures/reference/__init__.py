"""Measures that compare a translation with reference translations.

Each measure first gives a row of statistics for every segment. A segment's score comes from its row,
a corpus's from the sum of the rows, and a bootstrap sample's from a weighted sum.

ROUGE, METEOR, CharacTER and BERTScore are means over segments, and the rest are pooled. With several
references, BLEU and POS-BLEU clip by all, and the rest take the best. Reports scale to 100, but for NIST and
the counts. As predictors, scores are not scaled and a count enters as log(1 + count).
"""
