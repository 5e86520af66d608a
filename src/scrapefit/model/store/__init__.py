"""A model on disk, in a form that runs no code and outlives a release."""
