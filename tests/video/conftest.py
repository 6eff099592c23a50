import pytest

from bioview.video import pose_files


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """With no pose model either."""
    monkeypatch.setenv("BIOVIEW_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("BIOVIEW_POSE", raising=False)
    return tmp_path / "cache"


@pytest.fixture
def pose_model():
    if problem := pose_files.pose_problem():
        pytest.skip(problem)
