"""Pattern databases: exact distances in a task that forgets some variables."""
