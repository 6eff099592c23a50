import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("BIOVIEW_CACHE", str(Path(tempfile.gettempdir()) / "bioview-test-cache"))

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("BIOVIEW_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets."""
    if not (folder := os.environ.get("BIOVIEW_DATA")):
        pytest.skip("BIOVIEW_DATA is not set")
    return Path(folder)
