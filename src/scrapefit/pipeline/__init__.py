"""The stages, joined up: one module for each thing that a user does. The top package exports its public names."""
