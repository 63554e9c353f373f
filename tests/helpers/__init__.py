"""Worlds, random rules and drivers that several tests share."""
