"""Shortest paths, for tasks whose whole state is one mover's cell."""
