"""Shares a run's work between the search, the builders of heuristics and the anytime search."""
