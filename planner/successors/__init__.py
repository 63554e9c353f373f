"""Ways to expand a state."""
