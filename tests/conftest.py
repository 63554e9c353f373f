from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "ci", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("ci")


@pytest.fixture(scope="session")
def corpus():
    """The folder of other people's maps with known answers. Tests that use it are skipped without it."""
    from helpers.support import CORPUS

    if not Path(CORPUS).is_dir():
        pytest.skip("no corpus: set PLANNER_CORPUS to its folder")
    return CORPUS
