"""The compiled core. Private: only `planner.search` imports it."""
