"""One search a module."""
