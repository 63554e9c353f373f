"""A student's breadth-first search for the fellowship, written without the planner, and the faults that it may have."""

from collections import deque

STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
FAULTS = (
    *(
        "visited without count",
        "visited without load",
        "visited without delivered",
        "visited counts delivered",
    ),
    *("count runs on between zones", "count never restarts", "count restarts at 0", "start counts as a step"),
    *("one step too many", "one step too few", "no orcs", "zones are walls", "square zones", "small zones"),
    *("large zones", "optional pick-up", "pick up before setting down", "pick up at the start"),
    *("carries several", "swaps loads", "last listed first", "one member a cell", "in listed order"),
    *("ends anywhere", "Gondor only at the end", "wraps round", "rows for columns", "any home will do"),
    *("one row too many", "zones told apart by rank", "sets down or picks up"),
)


def program(text, fault=None, order="UDLR"):
    """The moves, or None if it finds no plan."""
    numbers = iter(map(int, text.split()))

    def cell():
        return next(numbers), next(numbers)

    (rows, columns), start, gondor, (orc_count, member_count) = cell(), cell(), cell(), cell()
    orcs = [(cell(), next(numbers)) for _ in range(orc_count)]
    waits, homes = [cell() for _ in range(member_count)], [cell() for _ in range(member_count)]
    everyone = frozenset(range(member_count))
    if fault == "rows for columns":
        rows, columns = columns, rows
    if fault == "one row too many":
        rows += 1

    def zone(at):
        for orc, rank in () if fault == "no orcs" else orcs:
            gaps = abs(at[0] - orc[0]), abs(at[1] - orc[1])
            reach = rank + {"small zones": -1, "large zones": 1}.get(fault, 0)
            if (max(gaps) if fault == "square zones" else sum(gaps)) <= reach:
                return orc, rank
        return None

    def count_after(at, to, count):
        if not zone(to):
            return count if fault == "count never restarts" else 0
        orc, rank = zone(to)
        looks_alike = fault == "zones told apart by rank" and zone(at) and zone(at)[1] == rank
        if (
            zone(at) == zone(to)
            or looks_alike
            or fault in ("count runs on between zones", "count never restarts")
        ):
            count += 1
        else:
            count = 0 if fault == "count restarts at 0" and zone(at) else 1
        most = rank + {"one step too many": 1, "one step too few": -1, "zones are walls": -rank}.get(fault, 0)
        return count if to != orc and count <= most else None

    def set_down(at, load, done):
        arrived = {m for m in load if at == homes[m] or (fault == "any home will do" and at in homes)}
        return load - arrived, done | arrived

    def pick_up(at, load, done):
        waiting = [m for m in sorted(everyone - done - load) if waits[m] == at]
        if fault == "one member a cell":
            waiting = [m for m in waiting if m == waits.index(at)]
        if fault == "in listed order":
            waiting = [m for m in waiting if m == len(done)]
        if not waiting or (load and fault not in ("carries several", "swaps loads")):
            return load, done
        chosen = frozenset({waiting[-1 if fault == "last listed first" else 0]})
        return load | chosen if fault == "carries several" else chosen, done

    def successors(at, count, load, done):
        for label in order:
            to = at[0] + STEPS[label][0], at[1] + STEPS[label][1]
            if fault == "wraps round":
                to = to[0] % rows, to[1] % columns
            if (
                not (0 <= to[0] < rows and 0 <= to[1] < columns)
                or (new := count_after(at, to, count)) is None
            ):
                continue
            if fault == "pick up before setting down":
                cargo = set_down(to, *pick_up(to, load, done))
            elif fault == "sets down or picks up" and load:
                cargo = set_down(to, load, done)
            else:
                cargo = pick_up(to, *set_down(to, load, done))
            if fault == "optional pick-up":
                yield label, (to, new, *set_down(to, load, done))
            if not (fault == "Gondor only at the end" and to == gondor and cargo[1] != everyone):
                yield label, (to, new, *cargo)

    def key(at, count, load, done):
        return {
            "visited without count": (at, load, done),
            "visited without load": (at, count, done),
            "visited without delivered": (at, count, load),
            "visited counts delivered": (at, count, load, len(done)),
        }.get(fault, (at, count, load, done))

    cargo = frozenset(), frozenset()
    if fault == "pick up at the start":
        cargo = pick_up(start, *cargo)
    first = (start, int(fault == "start counts as a step" and bool(zone(start))), *cargo)
    queue, visited = deque([(first, "")]), {key(*first)}
    while queue:
        state, plan = queue.popleft()
        if state[3] == everyone and (state[0] == gondor or fault == "ends anywhere"):
            return plan
        for label, after in successors(*state):
            if key(*after) not in visited:
                visited.add(key(*after))
                queue.append((after, plan + label))
    return None


def passes(problem, optimum, fault=None, order="UDLR"):
    """Whether the program gets full marks on a map."""
    plan = program(problem.map.source.text, fault, order)
    if plan is None or optimum is None:
        return plan is None and optimum is None
    state, cost, _, _ = problem.interpreter.replay(plan)
    return state is not None and problem.interpreter.is_goal(state) and cost == optimum
