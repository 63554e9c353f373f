"""Conflict-based search, for simultaneous movers that affect each other only by colliding."""
