"""What ships in resources/ and recordings/demo."""

import pytest

from bioview.api.inputs import open_model, open_recording
from bioview.core.files import bundled
from bioview.recognition.deciding import analyse_window
from bioview.recognition.events import find_events
from bioview.recognition.scoring import EventScore, score_events
from bioview.sources.synthetic import ACTIONS, performer, stream
from bioview.video.perception import perceive


def test_resources_and_recordings_stay_under_15_mb():
    folders = bundled("resources"), bundled("recordings/demo")
    sizes = [path.stat().st_size for folder in folders for path in folder.rglob("*")]
    assert 1e6 < sum(sizes) < 15e6


def test_the_demo_feeds_every_pathway_and_its_actions_are_found_without_the_pose_model(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("BIOVIEW_CACHE", str(tmp_path))
    model = open_model("demo")
    demo = perceive(open_recording("demo"), model.seeing)
    assert demo.synthetic and all(sight.joints_px is not None for sight in demo.sights)
    wave = demo.labels[0]
    analysis = analyse_window(model, demo.between(0, wave.start_s * 0.3 + wave.end_s * 0.7))
    assert set(analysis.evidence) == {"skeleton", "form", "motion"}
    assert [e.action for e in find_events(model, demo)] == [x.action for x in demo.labels]


def test_the_starter_knows_its_nine_actions_from_the_skeleton_alone():
    starter = open_model("starter")
    assert set(starter.actions) == set(ACTIONS) and len(ACTIONS) == 9
    assert starter.pathways == ("skeleton",) and starter.synthetic


@pytest.mark.parametrize(
    "visitor",
    [
        {"height_m": 1.1, "left_handed": True},
        {"sensor": "webcam", "legs_seen": False},
        {"stamina": 3},
    ],
    ids=["a left-handed child", "at a desk", "at length"],
)
def test_the_starter_raises_one_event_for_each_action_of_a_stranger(visitor):
    starter, score = open_model("starter"), EventScore()
    for seed in range(3):
        take = stream(["wave", "clap", "punch"], performer(seed, **visitor))
        score += score_events(find_events(starter, take.recording), take.labels, 0)
    assert score.f1 >= 0.8
