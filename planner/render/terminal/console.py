"""Prints a story in the terminal."""

from rich.console import Console
from rich.text import Text

from planner.language.tree import CELL
from planner.render.events import events_of
from planner.render.story import Story
from planner.render.style.looks import printable
from planner.render.terminal.characters import EXPLORED_WASH
from planner.render.terminal.map import TerminalMap

_MOST_EVENTS = 30


def map_for(story: Story, console: Console) -> TerminalMap:
    return TerminalMap(story.problem, unicode=console.encoding.startswith("utf"))


def story_text(story: Story, console: Console) -> str:
    """In colour if the console takes it. A terminal gets a map that fits its width, and a pipe gets every cell."""
    view, width = map_for(story, console), console.width if console.is_terminal else None
    first = story.frames[0]
    marks = view.characters.marks(first.state, first.opponent, story.path)
    if first.seen is not None:
        marks |= view.characters.fog(
            {cell for frame in story.frames for cell in frame.seen or ()}, story.problem.every(CELL)
        )
    lines = view.whole(first.state, marks, dict.fromkeys(story.explored or (), EXPLORED_WASH), width)
    caption = printable(story.caption)
    if (step := view.shrinking(width)) > 1:
        caption += f" (shrunk to fit: each symbol stands for {step} by {step} cells)"
    parts = [Text(story.title, "bold"), Text(caption), Text(), *lines, Text(), view.legend(width)]
    if events := events_of(story):
        noun, shown = "turn" if story.is_game else "move", events[:_MOST_EVENTS]
        room = max(len(event.when) for event in shown)
        places = [f"{noun} {e.when:>{room}} at {divmod(e.cell, story.problem.columns)}" for e in shown]
        parts.append(Text())
        for place, event in zip(places, shown, strict=True):
            parts.append(Text.assemble((place.ljust(max(map(len, places)) + 2), "dim"), event.text))
        if len(events) > len(shown):
            parts.append(Text(f"and {len(events) - len(shown):,} more events", "dim"))
    if console.color_system is None:
        return "\n".join(line.rstrip() for part in parts for line in part.plain.split("\n"))
    with console.capture() as capture:
        for part in parts:
            console.print(part, soft_wrap=True)
    return capture.get().removesuffix("\n")
