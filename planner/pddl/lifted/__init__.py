"""Transitions to a lifted STRIPS domain: the contents of domain.pddl. Nothing here sees a map."""
