"""What a reader sees of a page: which elements its styles show, and what they say."""
