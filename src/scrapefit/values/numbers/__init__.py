"""Numbers, money and quantities. Only `column`, `marks` and `arithmetic` work on arrays; the rest is plain Python."""
