"""Where each value is, the rule that reads it, and a name for it."""
