"""The socket game: its characters, its engine and its client."""
