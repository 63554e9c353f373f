"""The commands that combine several packages, each as a function. `cli` only reads flags and prints."""
