"""Lower bounds and shortcuts, each derived from a task's diagrams."""
