"""Tables, in a page or a sheet: their headers, totals and rows."""
