"""What a page offers to a rule: its matches, its tables and the places that hold a value."""
