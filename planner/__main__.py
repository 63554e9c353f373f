"""`python -m planner` is the `planner` command."""

import sys

if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # The current folder, where a student's `select.py` would replace Python's own.
    from planner.cli import main

    sys.exit(main())
