"""A job's crawl, from its first request to its files."""
