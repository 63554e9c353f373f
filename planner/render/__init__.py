"""Pictures of problems, plans and games: in the terminal, as SVG, PNG or GIF, and as a replay page.

A `story` is what happened, and `style` says what its states look like. With the parts in `drawing`, `compose` turns
both into a `scene`, which is all that `svg`, `raster` and `page` read. `terminal` writes text from the looks alone.
"""
