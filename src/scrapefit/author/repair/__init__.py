"""New selectors for a page that has changed, from the values that its fixture knows."""
