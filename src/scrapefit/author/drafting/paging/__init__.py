"""The link to the next page: where it leads, by all the evidence, and a selector that works on every page."""
