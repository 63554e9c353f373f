"""What a row says to a student."""

from planner.grading.feedback import verdict
from planner.grading.marks import COLUMNS


def test_a_tiny_excess_is_written_in_decimals():
    row = dict.fromkeys(COLUMNS) | {"status": "valid", "cost": 2.00001, "excess": 1e-05, "optimal_cost": 2.0}
    assert verdict(row) == "cost 2.00001, 0.00001 above the optimal 2"
