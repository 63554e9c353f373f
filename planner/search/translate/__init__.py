"""From a problem to a ground task: variables, moves and the goal."""
