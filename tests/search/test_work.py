"""The search's counted work is exact, so growth in it is caught without a clock."""

import pytest

from benchmarks.work import answer, recorded_tasks


@pytest.mark.slow
@pytest.mark.parametrize("task", recorded_tasks(), ids=lambda task: task.file)
def test_the_work_has_not_grown_by_half(task):
    result = task.solve()
    assert answer(result) == task.cost
    assert result.work < 1.5 * task.work, "if that is meant, run `python -m benchmarks.work --record`"
