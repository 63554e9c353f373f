"""Vectors, queues and the state registry."""
