"""From a problem to a `GroundTask`: reachability, decision diagrams and the goal."""
