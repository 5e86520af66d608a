"""The metrics in words and tables, for the terminal, a notebook and the report alike."""
