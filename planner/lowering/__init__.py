"""Typed actions to guarded transitions, which feed both back ends."""
