"""The stages, joined up. The public names are exported by the top package."""
