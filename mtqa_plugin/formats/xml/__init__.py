"""XLIFF and TMX: one scanner and one splicer, and one module for each dialect."""
