"""What steers a run of the core: its configuration, its counted work, and its record for `--explain`."""
