"""Compiles rules to bytecode, and runs it on a register machine."""
