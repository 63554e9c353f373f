"""Two agents for `planner play MAP --agent docs/examples/agents.py:CLASS`."""

from collections import deque


class BreadthFirst:
    """For rules without a `view`, such as maze and forest. It searches again on every turn."""

    def act(self, observation):
        rules = observation.problem.interpreter
        queue = deque([(observation.state, None)])  # A state, and the first move on the way to it.
        reached = {observation.state}
        while queue:
            state, first_move = queue.popleft()
            if rules.is_goal(state):
                return first_move
            for move, step in rules.successors(state):
                if step.state not in reached:
                    reached.add(step.state)
                    queue.append((step.state, first_move or move))
        return "wait" if "wait" in observation.moves else None


class WallFollower:
    """For treasure. It keeps whatever blocks the way on its left."""

    def __init__(self):
        self.just_turned_left = False

    def act(self, observation):
        ahead, left = observation.view[1][2], observation.view[2][1]
        blocked = "*T-~."
        self.just_turned_left = left not in blocked and not self.just_turned_left
        if self.just_turned_left:
            return "L"
        return "R" if ahead in blocked else "F"
