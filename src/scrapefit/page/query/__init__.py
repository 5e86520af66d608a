"""What a rule asks of a page, in each language that it may be written in."""
