"""Chooses each mover's pose, and builds the macro moves that walk through poses without a state for each."""

from collections import defaultdict
from functools import partial
from math import prod
from typing import NamedTuple

from planner.control.budget import Steps, persist
from planner.grounding.goal import Goal
from planner.grounding.task_analysis import TaskAnalysis
from planner.machine._variables import Layout
from planner.successors._generator import SuccessorGenerator
from planner.successors._macro_moves import InterleavedWalks, Walks
from planner.successors._poses import PoseGraph, Walker

_SAMPLED_BUCKETS = 6


class Mover(NamedTuple):
    pose: list[int]
    graph: PoseGraph
    junctions: int | None  # None if its walks go a move at a time.


class MacroMoves:
    def __init__(self, analysis: TaskAnalysis, movers: list[Mover], final_values: list[int] | None) -> None:
        self.analysis, self.movers, self._final_values = analysis, movers, final_values
        self.pose = [variable for mover in movers for variable in mover.pose]
        self._walkers = [Walker(mover.graph, analysis.meter) for mover in movers]
        self.successors = self.over(analysis.task.goal, analysis.task.layout)

    def __str__(self) -> str:
        text = f"one edge for each walk that changes only {self.analysis.task.names(self.pose)}"
        if len(self.movers) > 1:
            text += f", for {len(self.movers)} movers"
        junctions = sum(mover.junctions or 0 for mover in self.movers)
        return f"{text}, with cached distances between {junctions:,} junctions" if junctions else text

    @property
    def is_sparse(self) -> bool:
        """Whether junctions are so few that these pay even without a heuristic."""
        least = self.analysis.config.poses_per_junction_alone
        movers = [mover for mover in self.movers if mover.pose]
        return all(
            junctions is not None and least * junctions <= graph.size for _, graph, junctions in movers
        )

    def over(self, goal: Goal, layout: Layout) -> SuccessorGenerator:
        """With one mover, the layout may be that of a projection which keeps the pose."""
        test_for = partial(self.analysis.test_for, layout=layout)
        walks_of = partial(Walks, has_masks=self.analysis.config.uses("move masks"))
        ready = test_for(Goal({v: indices for v, indices in goal.facts.items() if v not in self.pose}))
        if len(self.movers) == 1:
            can_win = _may_depend_on(goal, self.pose)
            return walks_of(self._walkers[0], test_for(goal), ready if can_win else None)
        walks = []
        for (pose, _, _), walker in zip(self.movers, self._walkers, strict=True):
            own = {variable: goal.facts[variable] for variable in pose if variable in goal.facts}
            walks.append(walks_of(walker, test_for(Goal(own)), ready if own else None, self._final_values))
        return InterleavedWalks(walks, test_for(goal))


def build_macro_moves(analysis: TaskAnalysis) -> Steps[MacroMoves | None]:
    """None if nothing walks, or if several movers get in each other's way."""
    task, anchors = analysis.task, analysis.diagrams.anchors
    if not task.is_exact or not analysis.anchors or not analysis.config.uses("macro moves"):
        return None
    poses = yield from analysis.persist(partial(_poses, analysis))
    assert poses is not None
    if len(poses[0]) == task.variables.count > 1:
        return None  # The graph of poses would be the whole state space.
    groups = [list(range(len(anchors)))] if len(poses) == 1 else [[number] for number in range(len(anchors))]
    final_values = None
    if len(poses) > 1:
        if not analysis.config.uses("partial-order reduction") or not _are_independent(analysis, poses):
            return None
        final_values = yield from analysis.persist(partial(_final_values, analysis, poses))
    movers = []
    for numbers, pose in zip(groups, poses, strict=True):
        layout = Layout(task.variables, pose)
        build = partial(PoseGraph, task.diagrams, numbers, layout, task.start, analysis.meter)
        buckets, most_per_bucket = max(1, analysis.buckets.size), analysis.config.pose_work_per_bucket
        graph = yield from persist(analysis.meter, build, 8 * buckets, most_per_bucket * buckets)
        if graph is None:
            return None
        movers.append(Mover(pose, graph, _contract(analysis, graph, pose)))
    return MacroMoves(analysis, movers, final_values) if any(mover.graph.steps for mover in movers) else None


def _may_depend_on(goal: Goal, pose: list[int]) -> bool:
    return goal.rest is not None or any(
        variable in goal.facts or variable in goal.shortfalls for variable in pose
    )


def _contract(analysis: TaskAnalysis, graph: PoseGraph, pose: list[int]) -> int | None:
    if not analysis.config.uses("junctions"):
        return None
    goal = analysis.task.goal
    ends = analysis.test_for(Goal(goal.facts), graph.layout) if _may_depend_on(goal, pose) else None
    config = analysis.config
    return graph.contract(ends, min(config.most_junctions, graph.size // config.poses_per_junction))


def _poses(analysis: TaskAnalysis) -> list[list[int]]:
    """One for each anchor, and an empty one for the moves without any. A single mover has all moves."""
    task, anchors = analysis.task, analysis.diagrams.anchors
    if len(analysis.anchors) > 1:
        poses = [[] if anchor is None else [anchor] for anchor in anchors]
        for variable in analysis.known:
            owners = _owners(analysis, variable) if not task.is_field(variable) else set()
            pose = poses[min(owners)] if len(owners) == 1 and variable not in anchors else []
            if pose and _walks_with(analysis, pose, [variable], analysis.buckets.size // len(anchors)):
                pose.append(variable)
        return poses
    pose, arrays = list(analysis.anchors), defaultdict(list)
    for variable in analysis.known:
        if variable not in pose and not task.is_field(variable):
            arrays[task.array_of(variable)].append(variable)
    for array in sorted(arrays.values(), key=lambda array: -_changes(analysis, array)):
        if _walks_with(analysis, pose, array, analysis.buckets.size):
            pose += array
    return [pose]


def _changes(analysis: TaskAnalysis, variables: list[int]) -> int:
    return sum(analysis.writers(variable).size for variable in variables)


def _walks_with(analysis: TaskAnalysis, pose: list[int], added: list[int], buckets: int) -> bool:
    """Whether some variables belong to a pose: they change often, and by moves that change nothing lasting."""
    task, changes = analysis.task, _changes(analysis, added)
    values = prod(task.variables.domain_size(v) for v in [*pose[1:], *added] if task.is_scalar(v))
    if values > analysis.config.most_pose_values or analysis.config.rare_change * changes < buckets:
        return False
    if len(added) == 1 and 2 * changes >= buckets:
        return True
    if not _lasts_nowhere(analysis, added):
        return False
    sampled = [bucket for variable in added for bucket in analysis.writers(variable).tolist()]
    return any(
        operator.effects.keys() <= {*pose, *added} and not operator.effects.keys().isdisjoint(added)
        for bucket in sampled[:: 1 + len(sampled) // _SAMPLED_BUCKETS]
        for operator in analysis.operators_of(bucket)
    )


def _lasts_nowhere(analysis: TaskAnalysis, variables: list[int]) -> bool:
    """Whether the goal leaves them alone, and each can go back to its start value."""
    if _may_depend_on(analysis.task.goal._replace(rest=None), variables):
        return False
    first = variables[0]
    return any(operator.effects[first] == analysis.start[first] for operator in analysis.changing(first))


def _owners(analysis: TaskAnalysis, variable: int) -> set[int]:
    """The numbers of the anchors whose moves test or change a variable."""
    return analysis.anchors_of([*analysis.readers(variable).tolist(), *analysis.writers(variable).tolist()])


def _are_independent(analysis: TaskAnalysis, poses: list[list[int]]) -> bool:
    """Whether no mover's moves look at another's pose, and the goal treats each pose apart."""
    goal = analysis.task.goal
    if any(_may_depend_on(goal._replace(facts={}), pose) for pose in poses):
        return False
    return all(
        _owners(analysis, variable) <= {number} for number, pose in enumerate(poses) for variable in pose
    )


def _final_values(analysis: TaskAnalysis, poses: list[list[int]]) -> list[int]:
    """By variable: the value index that every move which sets it gives it, or -1."""
    final = [-1] * analysis.task.variables.count
    for variable in set(analysis.known).difference(*poses):
        indices = {operator.effects[variable] for operator in analysis.changing(variable)}
        final[variable] = min(indices) if len(indices) == 1 else -1
    return final
