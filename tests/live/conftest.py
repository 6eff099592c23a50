import math

import pytest

from bioview.live import pipeline
from bioview.live.session import Session
from bioview.recognition.events import find_events
from bioview.recognition.training import train_model
from bioview.sources import synthetic
from tests.live.fakes import Device, our_threads, until

ACTIONS = ("wave", "squat")


@pytest.fixture(scope="session")
def model():
    return train_model(synthetic.clips(ACTIONS, subjects=range(3), repeats=2))


@pytest.fixture(scope="session")
def stream():
    return synthetic.stream(["wave", "squat", "wave"], who=1, seed=5).recording


@pytest.fixture(scope="session")
def expected(model, stream):
    events = find_events(model, stream)
    assert len(events) >= 2
    return events


@pytest.fixture(autouse=True)
def no_thread_left():
    yield
    until(lambda: not our_threads(), within_s=10)


@pytest.fixture
def patient(monkeypatch):
    """On a busy machine, a test's own pauses must not pass for a silent device or a hang."""
    monkeypatch.setattr(pipeline, "SILENCE_S", math.inf)
    monkeypatch.setattr("bioview.live.session.CLOSE_WITHIN_S", 20)


@pytest.fixture
def session(model, patient):
    with Session(model) as session:
        yield session


@pytest.fixture
def device(session):
    session.open(device := Device())
    return device
