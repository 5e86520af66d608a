"""Where pages are fetched and parsed: on threads, in worker processes or on a Dask cluster."""
