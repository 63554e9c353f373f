"""One map as objects, facts, costs and a goal: the contents of problem.pddl."""
