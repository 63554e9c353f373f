import pytest


@pytest.fixture(scope="session", autouse=True)
def private_drafts(tmp_path_factory):
    """Unsaved drafts are kept here, and not in the home folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield
