"""Games: the turn loop, the agents, the opponents and the socket protocol."""
