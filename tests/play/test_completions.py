from collections import Counter
from itertools import islice

import pytest
from helpers.play_support import treasure

from planner.loading import load_domain, loads
from planner.play.explorer.belief import Belief
from planner.play.explorer.completions import completions
from planner.play.explorer.frontier import ViewFrontier
from planner.play.explorer.supplies import Supplies
from planner.play.explorer.trials import CompletionTrial
from planner.play.game import Game
from planner.play.legend import appearances_by_character, characters_by_appearance
from planner.play.sensors import Sensors, prior_knowledge

CORNER = "~~~~~~\n~^ d  \n~ *   \n~     \n~     \n"


def first_sight(problem):
    belief = Belief(prior_knowledge(problem))
    frontier = ViewFrontier(belief)
    frontier.update(belief.see(Sensors(Game(problem)).observe()))
    return belief, frontier


def sampled(problem, number):
    """The character in each cell of the first few completions."""
    characters = characters_by_appearance(problem.domain)
    return [
        {position: characters[look] for position, look in completion.known_map.appearances.items() if look}
        for completion in islice(completions(*first_sight(problem)), number)
    ]


def without_generate_block(tmp_path, grid):
    rules = load_domain("treasure").source.text
    (tmp_path / "bare.rules").write_text(rules[: rules.index("\ngenerate")])
    return loads(grid, domain=tmp_path / "bare.rules")


def test_completions_differ_from_each_other_and_repeat_from_run_to_run():
    maps = sampled(treasure(CORNER), 5)
    assert maps == sampled(treasure(CORNER), 5)
    assert all(maps.count(cells) == 1 for cells in maps)


def test_a_completion_keeps_what_was_seen_and_leaves_the_belief_alone():
    belief, frontier = first_sight(treasure(CORNER))
    seen, state = dict(belief.known_map.appearances), belief.state
    for completion in islice(completions(belief, frontier), 10):
        assert completion.known_map.appearances.items() > seen.items()
        assert completion.here == belief.here
    assert (belief.known_map.appearances, belief.state) == (seen, state)


def test_a_completion_grows_only_where_the_map_has_not_been_seen_to_end():
    for cells in sampled(treasure(CORNER), 10):
        assert min(cells) == (-1, -1)
        assert min(max(cells)) > 2


def test_most_completions_keep_up_the_border():
    def is_bordered(cells):
        last_row, last_column = max(cells)
        edge = (at for at in cells if at[0] in (-1, last_row) or at[1] in (-1, last_column))
        return {cells[at] for at in edge} == {"~"}

    assert 30 < sum(map(is_bordered, sampled(treasure(CORNER), 50))) < 50


def test_what_the_legend_has_and_the_view_lacks_lies_in_the_unseen_cells(tmp_path):
    for cells in sampled(without_generate_block(tmp_path, CORNER), 10):
        assert [Counter(cells.values())[character] for character in "$akoT"] == [1] * 5


def test_the_generate_block_s_counts_are_expected(tmp_path):
    def share_with_a_second_treasure(problem):
        return sum(Counter(cells.values())["$"] > 1 for cells in sampled(problem, 100)) / 100

    grid = CORNER.replace("d", "$")
    assert share_with_a_second_treasure(treasure(grid)) < 0.15
    assert share_with_a_second_treasure(without_generate_block(tmp_path, grid)) > 0.25


def test_a_map_that_exceeds_a_count_is_not_taken_to_be_generated(tmp_path):
    grid = "~~~~\n~^dd\n~d  \n~   \n"
    assert sampled(treasure(grid), 5) == sampled(without_generate_block(tmp_path, grid), 5)


def test_a_completion_that_the_rules_cannot_hold_is_passed_over(tmp_path):
    rules = load_domain("treasure").source.text
    rules = rules.replace("\nlegend", "var supply: 0..1 = count(c: cell where c.tile == dynamite)\n\nlegend")
    (tmp_path / "few.rules").write_text(rules)
    maps = sampled(loads(CORNER, domain=tmp_path / "few.rules"), 20)
    assert [Counter(cells.values())["d"] for cells in maps] == [1] * 20


def test_the_generate_block_s_rings_are_expected():
    def is_ringed(cells):
        places = [position for position, character in cells.items() if character == "$"]
        sides = [
            (row + d, column + a) for row, column in places for d, a in ((0, 1), (1, 0), (0, -1), (-1, 0))
        ]
        return all(cells.get(side) != " " for side in sides)

    field = "\n".join(["     ", "     ", "  ^  ", "     ", "     "])
    assert sum(map(is_ringed, sampled(treasure(field), 50))) > 25


@pytest.mark.parametrize(
    ("beyond", "plan", "score"),
    [
        (" $", "FFB", 1),
        (" *$", "FFB", 1),  # The treasure is in sight before the second stick is spent.
        (" *   $", "FFB", 0.985),
        (" *$", "FFRB", 0),  # A stick is wasted.
        (" $", "B", 0),  # The move does not apply.
    ],
)
def test_a_trial_scores_a_win_by_how_many_guesses_it_still_takes(tmp_path, beyond, plan, score):
    rules = load_domain("treasure").source.text.replace("view 2 turning", "view 3 turning")
    (tmp_path / "wide.rules").write_text(rules)
    problem = loads("*\nd*\nd\n^\n", domain=tmp_path / "wide.rules")
    belief, _ = first_sight(problem)
    looks = appearances_by_character(problem.domain)
    completion = belief.supposing({(-4 - n, 0): looks[character] for n, character in enumerate(beyond)})
    assert CompletionTrial(belief, completion, Supplies(problem.domain)).score(plan) == score
