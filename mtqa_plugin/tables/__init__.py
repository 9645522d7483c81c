"""CSV, TSV and workbooks as rows."""
