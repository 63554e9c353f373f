"""Each search of `SEARCHES`, put together from the core's parts."""

from planner.grounding.translation import Translation
from planner.search.progress import Progress
from planner.search.result import INFORMED
from planner.successors._generator import SuccessorGenerator
from planner.successors.single_moves import endless_loop_met_by, single_moves


def run_search(name: str, weight: float, translation: Translation, progress: Progress) -> None:
    """Leaves a plan in `progress` if there is one. Only the chosen search's modules are imported."""
    task = translation.task
    progress.endless_loop = task.endless_loop
    if name in INFORMED and not task.goal.is_possible:
        return
    if name == "astar" and task.is_route and progress.config.uses("route search"):
        from planner.search.routes.queries import find_route

        find_route(translation, progress)
        return
    successors = single_moves(task, progress.meter)
    if name == "ucs":
        _uniform_cost(successors, task.start, progress)
    elif name == "dfs":
        from planner.search.algorithms._depth_first import DepthFirst

        progress.run_to_end(DepthFirst(successors, task.start, progress.observer))
    elif name == "bfs":
        from planner.search.algorithms._breadth_first import BreadthFirst

        progress.run_to_end(BreadthFirst(successors, task.start, progress.observer), task.least_cost)
        progress.is_proved = task.equal_costs
    elif name == "ids":
        from planner.search.algorithms._iterative_deepening import IterativeDeepening

        progress.run_to_end(
            IterativeDeepening(successors, None, task.start, progress.observer), task.least_cost
        )
        progress.is_proved = task.equal_costs
    else:
        from planner.search.schedule.informed import InformedSearch

        InformedSearch(name, weight, translation, successors, progress).run()
    progress.endless_loop = progress.endless_loop or endless_loop_met_by(successors)


def _uniform_cost(successors: SuccessorGenerator, start: bytes, progress: Progress) -> None:
    from planner.search.algorithms._best_first import BestFirst

    search = BestFirst(successors, None, start, 1, progress.observer)
    try:
        while not progress.run(search, progress.config.distribution_work):
            from planner.search.distribution import distributed_if_it_pays

            search = distributed_if_it_pays(search, progress)
    finally:
        progress.learn(search.lower_bound())
    progress.run_to_end(search)
    progress.is_proved = True
