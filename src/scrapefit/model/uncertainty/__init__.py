"""How sure one answer is: its interval or class shares, given what its row lacks."""
