"""The typed map and a reader for each file format."""
