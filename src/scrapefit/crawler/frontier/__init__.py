"""Which pages are still wanted, and when each may be asked for. All of it lives in the engine's thread."""
