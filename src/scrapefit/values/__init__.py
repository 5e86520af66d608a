"""Text to numbers, dates and units: the one grammar, for typing, tables, guards and the form."""
