"""The export's view of a state, for tests that hold it against the interpreter."""

from planner.pddl.instance.translation import PddlInstance
from planner.pddl.simulator import Simulator, indexed

MOST_CONFIRMED = 12  # Steps of one move. The library's simulator is slow.


def facts_of(translation, simulator, state):
    """A state as the simulator takes it: the facts that differ from those at the start."""
    true = indexed((name, args) for name, args, holds in translation.facts_of(state) if holds)
    keys = [*true, *(key for key in simulator.start if key[0] in translation.encoding.vocabulary.variables)]
    return {key: true.get(key, frozenset()) for key in keys if true.get(key) != simulator.start.get(key)}


class Inspector:
    """Answers for states that the problem can reach. unified-planning can confirm the actions."""

    def __init__(self, problem, with_library=True):
        self.problem = problem
        self.translation = PddlInstance(problem)
        self.simulator = Simulator(self.translation)
        self._library = Library(self.translation, self.simulator) if with_library else None

    def assert_same_moves(self, state):
        """Each move leads to exactly the facts of the interpreter's successor, at its cost, or nowhere."""
        simulator, naming = self.simulator, self.translation.naming(state)
        facts, expected = (
            facts_of(self.translation, simulator, state),
            dict(self.problem.interpreter.successors(state)),
        )
        for label in self.problem.moves:
            runs = list(simulator.runs(facts, *naming.choices(label)))
            assert bool(runs) == (label in expected), (label, state)
            for run in runs:
                assert naming.label(run.steps[0]) == label
                assert run.facts == facts_of(self.translation, simulator, expected[label].state), (
                    label,
                    state,
                    run.steps,
                )
                assert self.translation.costs(run.steps)[0] == expected[label].cost, (label, state)
            if runs and self._library:
                self._library.confirm(state, runs[0].steps[:MOST_CONFIRMED])

    def is_goal(self, state):
        """Whether the goal holds, or follows by free actions alone."""
        ending = self.simulator.ending(facts_of(self.translation, self.simulator, state))
        if self._library:
            assert self._library.confirm(state, ending or ()) == (ending is not None)
        return ending is not None


class Library:
    """unified-planning's simulator. It takes over a second to import."""

    def __init__(self, translation, ours):
        from unified_planning.engines import UPSequentialSimulator

        from planner.pddl.unified import LibraryModel

        self._translation, self._ours = translation, ours
        self._model = LibraryModel(translation.task)
        self._simulator = UPSequentialSimulator(self._model.problem)
        changing, start = (
            translation.encoding.vocabulary.variables,
            self._model.problem.explicit_initial_values,
        )
        self._tables = {atom: value for atom, value in start.items() if atom.fluent().name not in changing}

    def confirm(self, state, steps):
        """Applies the steps as our simulator does, and says whether they end in the goal."""
        from unified_planning.model import UPState

        model, facts = self._model, facts_of(self._translation, self._ours, state)
        truth = model.problem.environment.expression_manager.Bool
        values = {
            model.atom(name, args): truth(holds) for name, args, holds in self._translation.facts_of(state)
        }
        theirs = UPState(self._tables | values, model.problem)
        for step in steps:
            theirs, facts = self._simulator.apply(theirs, model.instance(step)), self._ours.after(facts, step)
            assert theirs is not None, f"unified-planning refuses {step}"
        for (name, first), lasts in facts.items():
            assert all(theirs.get_value(model.atom(name, first + last)).is_true() for last in lasts)
        return self._simulator.is_goal(theirs)
