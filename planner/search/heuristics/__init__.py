"""One heuristic a module, each builder beside its kernel, and the schedule that chooses among them."""
