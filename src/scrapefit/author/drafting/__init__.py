"""From a page to a first job."""
