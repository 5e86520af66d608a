"""From a file or a dict to a checked job, and the JSON Schema that describes such files."""
