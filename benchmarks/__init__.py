"""Speed and memory against other planners. Run `python -m benchmarks --help` in a clone."""
