"""Turns the looks of a story into the shapes of a scene: the board, the route and their marks."""
