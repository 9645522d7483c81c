"""Segments in, assessments out. It reads no job."""
