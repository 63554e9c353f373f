"""A user's Python class as the agent. It runs in a process of its own, which never receives the true map."""
