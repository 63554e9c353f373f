"""Prints a story in the terminal."""

from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.text import Text

from planner.language.diagnostics import printable
from planner.language.tree import CELL, NONE
from planner.render.events import Event, events_of
from planner.render.story import Story, leaps, spread
from planner.render.style import colours
from planner.render.terminal.characters import EXPLORED_WASH, Character, numbered_symbol
from planner.render.terminal.map import TerminalMap, side_by_side

_MOST_EVENTS = 30
_MOST_TIME_STEPS = 24
_PAGE_WIDTH, _GAP = 100, 4  # For boards side by side.


def map_for(story: Story, console: Console) -> TerminalMap:
    return TerminalMap(story.problem, unicode=console.encoding.startswith("utf"))


def story_text(story: Story, console: Console) -> str:
    """In colour if the console takes it. A terminal gets a map that fits its width, and a pipe gets every cell."""
    view, width = map_for(story, console), console.width if console.is_terminal else None
    first = story.frames[0]
    routes, events = route_marks(story, view), events_of(story)
    marks = view.characters.marks(first.state, first.opponent, story.path, routes)
    if first.seen is not None:
        seen = {cell for frame in story.frames for cell in frame.seen or ()}
        marks |= view.characters.fog(seen, story.problem.every(CELL))
    lines = view.whole(first.state, marks, dict.fromkeys(story.explored or (), EXPLORED_WASH), width)
    if story.steps and not story.problem.domain.has_agent and not story.explored and first.seen is None:
        lines = _boards(story, view, lines, routes, events, width)
    caption = printable(story.caption)
    if (step := view.shrinking(width)) > 1:
        caption += f" (shrunk to fit: each symbol stands for {step} by {step} cells)"
    parts = [Text(story.title, "bold"), Text(caption), Text(), *lines, Text(), view.legend(width)]
    if events:
        shown = events[:_MOST_EVENTS]
        room = max(len(event.when) for event in shown)
        places = [
            f"{story.noun} {e.when:>{room}}"
            + (f" at {divmod(e.cell, story.problem.columns)}" if e.cell != NONE else "")
            for e in shown
        ]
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


def route_marks(story: Story, view: TerminalMap) -> dict[int, Character]:
    """The routes of all but the agent and what follows it."""
    characters, state, marks = view.characters, story.frames[0].state, dict[int, Character]()
    steered = [journey for journey in characters.markers.journeys(story.frames) if journey[0].is_steered]
    names = [numbered_symbol(journey[0].look) for journey in steered]
    # Of `@1` and `@2` the digits are enough, and a lone route needs no name.
    shared = min((n for n in range(3) if len({name[n : n + 1] for name in names}) > 1), default=3)
    for journey, name in zip(steered, names, strict=True):
        marks |= characters.route(state, [marker.cell for marker in journey], journey[0].look, name[shared:])
    for _, source, target in () if story.problem.domain.has_agent else leaps(story):
        marks[source] = characters.route(state, [source, target])[source]
    return marks


def _boards(
    story: Story,
    view: TerminalMap,
    together: list[Text],
    routes: dict[int, Character],
    events: Sequence[Event],
    width: int | None,
) -> list[Text]:
    """With no agent's route to tell the plan, more boards do, if at least two fit side by side."""
    across = ((width or _PAGE_WIDTH) + _GAP) // (max(together[0].cell_len, len("time 00")) + _GAP)
    if across < 2:
        return together

    def position(step: int) -> list[Text]:
        state = story.frames[step].state
        return view.whole(state, view.characters.marks(state), {}, width)

    if story.timed:
        steps = spread(story.steps, _MOST_TIME_STEPS)
        return [*together, Text(), *_in_rows([(f"time {step}", position(step)) for step in steps], across)]
    # Moves that leave no route, such as presses, are numbered as in the list of events.
    numbered = enumerate(events[:99], 1)
    numbers = {e.cell: Character(str(n), colours.PAPER, colours.INK) for n, e in numbered if e.is_move}
    moves = view.whole(story.frames[0].state, routes or numbers, {}, width)
    return list(_in_rows([("start", position(0)), ("moves", moves), ("end", position(story.steps))], across))


def _in_rows(boards: list[tuple[str, list[Text]]], across: int) -> Iterator[Text]:
    for first in range(0, len(boards), across):
        if first:
            yield Text()
        yield from side_by_side(boards[first : first + across], _GAP).split("\n")
