"""Solves many maps, levels and queries, on local processes or a Dask cluster."""
