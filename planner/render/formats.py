"""The kinds of file that a story can be written as."""

from collections.abc import Callable

from planner.render.compose import compose, shown_steps
from planner.render.page.replay import to_html
from planner.render.raster import to_gif, to_png
from planner.render.story import Story
from planner.render.svg import to_svg

WRITERS: dict[str, Callable[[Story], str | bytes]] = {
    ".svg": lambda story: to_svg(compose(story)),
    ".png": lambda story: to_png(compose(story)),
    ".gif": lambda story: to_gif(compose(story, animated=True), shown_steps(story.steps)),
    ".html": to_html,
}
