"""Typed vectors, queues and the state registry."""
