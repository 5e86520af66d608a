"""A page and its rules, to rows of text. Pure functions: nothing here touches the network or the disk."""
