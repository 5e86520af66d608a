"""Requests, manners, the frontier and the archive. The only place that knows the network."""
