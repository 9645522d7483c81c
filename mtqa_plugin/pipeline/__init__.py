"""The run: from files to assessed segments, notes and reports."""
