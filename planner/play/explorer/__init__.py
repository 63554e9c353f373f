"""The agent for rules with a `view`: it maps what it sees, explores frontiers, and spends supplies last."""
