"""The markup, style and scripts that the studio adds to the replay page."""
