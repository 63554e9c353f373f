"""Questions about rules: the parts of the goal, what an action reads and writes, what moves, and which way."""
