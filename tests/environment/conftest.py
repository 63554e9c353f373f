import pytest


@pytest.fixture
def datasets(tmp_path, monkeypatch):
    """Minari, with a folder of its own."""
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "datasets"))
    return pytest.importorskip("minari")
