"""Pages for the browser, and the board and controls that they share with the studio."""
