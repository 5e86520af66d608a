"""YAML to a validated, immutable job."""
