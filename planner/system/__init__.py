"""What the planner needs of the operating system: files, processes, limits and users' own code."""
