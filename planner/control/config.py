"""Every switch and threshold of the search. None of them changes the cost of a plan that is called optimal."""

from collections.abc import Iterable
from typing import NamedTuple

from planner.language.diagnostics import InputError, did_you_mean, listed

# By their names in `--explain`, and in the order of docs/techniques.md.
TECHNIQUES = (
    *("reachability", "diagrams", "shared diagrams", "regrounding", "move masks", "probing"),
    *("bitboards", "code motion", "arithmetic tables", "tail calls"),
    *("loop fusion", "common quantifiers", "preconditions", "lifted moves"),
    *("mirrors", "resources", "counters", "like things"),
    *("grid distance", "ALT", "pattern database", "dirty bits"),
    *("additive patterns", "cost partitioning", "disjoint patterns"),
    *("mutexes", "disambiguation", "dead ends"),
    *("perimeter", "symmetric perimeter", "potentials", "parity"),
    *("tour", "Held-Karp", "landmarks", "action landmarks", "matching", "deadlocks"),
    *("macro moves", "junctions", "partial-order reduction", "symmetry", "board symmetry"),
    *(
        "dominance",
        "route search",
        "contraction hierarchy",
        "direct indexing",
        "hash distribution",
        "bounded memory",
        "plateau search",
        "anytime search",
        "width search",
    ),
    *("conflict-based search", "bypassing", "pairwise heuristic", "neighbourhood search", "joint search"),
    *("target reasoning", "corridor reasoning", "rectangle reasoning", "pseudo-costs"),
)


class SearchConfig(NamedTuple):
    """Work is in the meter's unit, which is some tens of nanoseconds."""

    without: frozenset[str] = frozenset()  # The techniques that are switched off.

    # The machine.
    short_function: int = 24  # A function with fewer parts is quicker to run than to look up.
    most_function_cases: int = 1 << 19  # Of a function whose results are remembered.
    most_flat_entries: int = 1 << 23  # Of all functions that need no hashing.
    short_arithmetic: int = 5  # Fewer operations are quicker to run than to look up...
    most_arithmetic_cases: int = 1 << 16  # ...and so are any, if their table misses the cache.
    most_remembered: int = 1 << 20  # Results in the machine's hash table.
    most_filtered_items: int = 20_000  # Of a range that is filtered before the search.
    first_snapshot_bits: int = 6  # A `while` is watched for cycles from round 2**this on.
    fewest_board_items: int = 4  # Fewer cells or things are as quickly tested one by one.
    fewest_guarded_loops: int = 2  # In a filter, for the flags that it needs to be looked for first.
    most_word_instructions: int = 600  # For one test of a filter.
    many_moves: int = 32  # Of one action, or values of one parameter. From so many on, a query finds them.
    least_hoisted_parts: int = 6  # Of a test that is taken out of the rounds of a recursion.
    most_items_for_one_case: int = 1024  # With more, recursion tries only what one answer depends on.
    most_shared_cases: int = 1 << 18  # Of a recursive function whose answers serve all moves from a state.
    most_chains: int = 64  # Cases asked of tail recursion. More do better to share what they find.
    most_board_work: int = 1_000_000  # Parts to evaluate, for the bitboard of something that the map fixes.
    least_work_in_core: int = 30_000  # Parts to evaluate. The evaluator does fewer before the core is ready.

    # Grounding. One pass may take the first amount of work, and the next three as it goes over the map.
    grounding_work: int = 500_000
    grounding_work_for_map: int = 3_000_000
    grounding_work_per_cell: int = 10_000  # Caps a cell's part of that, so that a tiny map does not wait.
    grounding_work_per_move: int = 150
    most_paid_moves: int = 16  # Of one mover, or of none. With more, diagrams wait for a long search.
    saved_grounding_share: float = 0.25  # Of the first amount: the most that cheap moves leave to dear ones.
    most_moves_on_cells: int = 50_000_000  # Of one mover, times the cells. With more, no pass is begun.
    grounding_attempts: int = 3  # Each leaves out the action that spoiled the last.
    most_questions: int = 1000  # On one path through a move. Each takes a frame of the stack.
    work_before_merging: int = 300  # Most moves are done sooner, and merging paths would only slow them.
    few_values: int = 4  # A variable with no more gets a branch for each, even in a test for one.
    most_listed_values: int = 64  # A list is searched linearly, so a longer one gives way to the range.
    wide_counter: int = 32  # A counter with more values multiplies states and diagrams too much.
    many_cells: int = 512  # From here on, cells that look alike share their diagrams...
    most_sharing_moves: int = 64  # ...unless there are more moves to look through.
    most_surroundings: int = 1 << 16  # With more kinds of cell, looking them up no longer pays.
    work_before_probing: int = 150_000  # When grounding has taken so much, it waits for a short search...
    probe_work: int = 300_000  # ...of this much.
    least_work_to_probe: int = 200_000  # That grounding has left. With less, it ends before a probe would.
    most_probed_cells: int = 4096  # Without reachability, a state may have a bit for each.
    probe_work_per_grounding: int = 3  # The most, where states are few. Grounding takes longer for a unit.
    probed_moves: int = 64  # Of things. From so many on, a short search comes before their diagrams...
    probed_diagrams: int = 250_000  # ...if those moves, times the cells, are so many.
    probe_work_per_diagram: int = 5  # About a tenth of what it takes to build.
    most_probe_work: int = 20_000_000
    first_regrounding: int = 4_000_000  # The search's work at the first new try for diagrams.
    regrounding_growth: float = 2.5
    fewest_masked_moves: int = 8  # To try in a state. Fewer are as quickly followed through their diagrams.
    most_masked_moves: int = 1 << 18  # In all buckets. The masks of more would miss the cache.
    mask_delay: int = 10  # Moves to follow for each byte of the diagrams, before masks are made.
    most_operators: int = 200_000
    most_operator_values: int = 4096  # Of a variable. Each condition has a bit for every value.
    most_work_per_bucket: int = 20_000_000  # In listing operators.

    # Invariants.
    most_mutex_facts: int = 1200
    mutex_rounds: int = 3
    most_landmark_work: int = 30_000_000  # For one fact of the goal.
    few_goal_facts: int = 3  # A goal with more already says what is to be done.
    most_potential_raises: int = 8  # Of one fact. If the fact comes back, they would never end.
    few_buckets: int = 64  # With more, a variable that changes in a quarter of them stores no potential.
    first_counter_guess: int = 4  # How far a counter may rise.
    most_counter_work: int = 3_000_000
    most_token_seeds: int = 64
    most_token_guesses: int = 6  # From one seed.
    most_tokens: int = 200

    # The schedule. A share is of the work that the search gets.
    first_turn: int = 10_000  # Some hundreds of states: the smallest maps end with a textbook A*.
    first_turn_share: float = 0.5  # Of what translating took, if that is more...
    few_state_bits: int = 24  # ...and a state has no more bits than this.
    wide_state_factor: float = 0.1  # For that share, if it has more.
    turn_growth: float = 0.4
    second_round: int = 1_500_000  # The search's work when the dearer builders join in.
    first_attempt: int = 20_000  # At a step of unknown size.
    builder_share: float = 0.15
    builders_per_job: int = 2  # So many are taken to split the cost of a job that they share.
    share_beside_leader: float = 0.08
    leader_share: float = 1.0  # For the heuristic that does most at the start, while its candidates pay.
    reused_share: float = 3.0  # For one whose tables serve a whole batch.
    promising_share: float = 12.0  # For a builder that expects more at the start than has been proved.
    head_start: int = 450_000  # Extra work for a new builder, which is little beside starting Python.
    head_start_share: float = 4.0
    short_turn: int = 450_000  # Before shorter ones, head starts wait if a heuristic counts the goals.
    worthwhile: float = 0.85  # A candidate pays if it would have cut the search's work to this share.
    decisive: float = 0.1  # A builder's first candidate that cuts it to this share is taken up at once.
    descendants: int = 8  # The expansions that holding one state back is taken to spare.
    sample_size: int = 300
    sample_share: float = 0.05
    first_plan_share: float = 1 / 8  # For the anytime search, until it has a plan.
    better_plan_share: float = 1 / 25
    long_search: int = 30_000_000  # Until then, an anytime search with no guide runs only under a limit.
    anytime_attempts: int = 12
    most_rare_features: int = 16  # Of the novelty search.
    novelty_handicap: float = 1.5  # The missing facts that the width search adds to a state with nothing new.
    most_novelty_facts: int = 2048  # In a set of the width search. With more, facts share their bits.
    expansions_per_batch_member: int = 8192  # While states fit the cache, batches only blur their order.
    late_tie_bits: int = 4  # Of an estimate, to break ties by once there are batches.

    # Pattern databases.
    most_projection_work: int = 200_000_000
    most_dirty_bits: int = 8  # Each may double the states.
    additive_widths: tuple[int, ...] = (0, 3, 6, 9, 12)  # The goal's variables beside a mover's cell.
    cegar_sizes: tuple[int, ...] = (1, 1_000, 16_000, 250_000, 4_000_000)  # 1 stands for single variables.
    most_cegar_patterns: int = 64
    most_abstract_steps: int = 500
    most_abstract_choices: int = 50  # For one step.
    disjoint_sizes: tuple[int, ...] = (60_000, 600_000, 7_000_000, 130_000_000)  # Of a table, at a byte each.
    most_pebble_cost: int = 32  # Of a move, in the unit of those tables. A dearer one counts as this.
    most_table_cost: int = 20_000  # Of an operator, in a table's unit. Finer costs are rounded down.
    table_step: int = 200_000

    # Perimeters, potentials and parity.
    most_goal_states: int = 2000
    most_perimeter_states: int = 15_000_000
    perimeter_step: int = 100_000
    most_potential_values: int = 16
    most_potential_sums: int = 12
    most_parity_facts: int = 5000

    # Tokens.
    largest_deadlock: int = 5
    deadlock_budget: int = 4  # For each entry, before a table is begun. It pays only in a longer search.
    most_deadlock_groups: int = 600  # To test in each state.
    most_deadlock_entries: int = 4_000_000_000  # At a bit each.
    most_perimeter_sites: int = 240
    most_token_goals: int = 500
    largest_backward_deadlock: int = 4  # A group that cannot have come from the start.
    most_backward_groups: int = 250
    most_backward_entries: int = 600_000

    # The tour.
    most_tour_facts: int = 400
    held_karp_delay: int = 50  # Work for each pair of facts, if that bound adds nothing at the start.
    most_traced_buckets: int = 200  # A variable that changes in more is not traced back to its causes.
    most_tour_valuations: int = 2000  # Of the variables of one projection, the pose aside.

    # Macro moves.
    most_junctions: int = 5000
    poses_per_junction: int = 4  # With fewer, cached distances do not pay.
    poses_per_junction_alone: int = 10  # With fewer, macro moves do not pay without a heuristic.
    most_pose_values: int = 256  # Of the scalars of a pose together, its cell aside.
    rare_change: int = 32  # What changes in fewer than one bucket in so many is no part of a pose.
    pose_work_per_bucket: int = 2000

    # Dominance and direct indexing.
    dominance_trial: int = 50_000  # After so many states, it must have pruned one in `states_per_pruned`.
    states_per_pruned: int = 10
    most_direct_bits: int = 26  # Of a state that is its own place in the registry's table.
    most_direct_growth: int = 8  # How much larger that may make the table.

    # Hash distribution.
    distribution_work: int = 8_000_000  # What one A* takes before it is cut into shards.
    most_distributed_states: int = 2_000_000  # They are copied, which doubles their memory for a moment.
    least_distributed_bits: int = 27  # Of a state. Narrower ones gain more from direct indexing.
    least_layer_work: int = 1000  # On average. With thinner f-layers, a round has nothing to share out.
    expansions_per_taken: int = 32_768  # Rounds stay small, since they blur the order of ties.
    least_shared_work: int = 300  # Of a round that is worth waking other threads for.

    # Bounded memory.
    transposition_share: float = 0.7  # Of the memory that is left. The rest is for the builders.
    bounded_growth: int = 100  # With no other limit, it ends at so many times the work that filled memory.
    most_transposition_bytes: int = 1 << 40

    # The board's symmetries.
    most_symmetry_words: int = 8  # Of a state. The table of images grows with their square.
    most_symmetry_facts: int = 20_000
    symmetry_probes: tuple[int, ...] = (1_000, 8_000, 64_000, 512_000)  # The states of each trial.
    worthwhile_symmetry: float = 0.75  # They pay if they leave no more than this share of those.

    # ALT and the contraction hierarchy.
    contraction_work: float = 0.004  # For each query and move on the map. ALT takes 0.005 to 0.02.
    most_witness_cells: int = 100  # That one search for a witness expands.
    queries_per_landmark: int = 25
    most_landmarks: int = 64
    most_landmark_bytes: int = 256 << 20
    landmark_memory_share: float = 0.25  # Of the memory limit.

    # Simultaneous movers.
    most_own_task_work: int = 400_000_000  # In listing the states of all their own tasks.
    most_pair_nodes: int = 16  # Expanded to weigh one pair.
    most_cover_steps: int = 2000  # For one component of the graph of pairs.
    most_mdd_nodes: int = 4_000_000  # In the cache.
    most_mdd_pairs: int = 20_000  # Of nodes, in looking for two paths that do not collide.
    most_corridor_distances: int = 16_000_000  # In the cache.
    most_neighbours: int = 8  # The movers that are planned again in one round.
    collision_penalty: int = 16  # In moves.
    first_plan_work: int = 2000  # For each pair of movers, before the conflict-based search starts.
    neighbourhood_share: float = 0.1  # In an optimal search. In a weighted one, it is the other way round.
    joint_search_delay: int = 1_000_000  # The conflict-based search's work before A* may join in.
    most_joint_states: int = 10**15  # With more, A* joins in only if there is no plan.

    def uses(self, technique: str) -> bool:
        return technique not in self.without

    def switching_off(self, techniques: str | Iterable[str]) -> "SearchConfig":
        names = [techniques] if isinstance(techniques, str) else techniques
        without = self.without.union(map(technique_called, names))
        return self if without == self.without else self._replace(without=without)


DEFAULT_CONFIG = SearchConfig()


def technique_called(name: str) -> str:
    """Case does not matter, and a hyphen or an underscore may stand for a space."""
    for technique in TECHNIQUES:
        if _words(technique) == _words(str(name)):
            return technique
    hint = did_you_mean(str(name), TECHNIQUES, f"choose {listed(TECHNIQUES)}")
    raise InputError(f"there is no technique called `{name}`", hint=hint)


def _words(name: str) -> list[str]:
    return name.lower().replace("-", " ").replace("_", " ").split()
