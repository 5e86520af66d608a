"""Timings beside the peers. `python -m benchmarks [SECTION ...]` runs them; see docs/benchmarks.md."""
