"""Trained models on synthetic streams. These check behaviour, and back no accuracy claim."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from bioview.core.body import Joint as J
from bioview.core.body import mirrored
from bioview.core.events import Label
from bioview.core.parts import PARTS
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.recognition.analysis import State
from bioview.recognition.events import find_events, spot
from bioview.recognition.scoring import EventScore, score_events
from bioview.recognition.training import train_model
from bioview.sources import synthetic

ACTIONS = ("swipe", "push", "squat", "t_pose")
SCRIPT = ("push", "swipe", "t_pose", "squat", "swipe", "push")
LEGS = [J.KneeLeft, J.AnkleLeft, J.FootLeft, J.KneeRight, J.AnkleRight, J.FootRight]


def person(seed, **changes):
    plain = {"left_handed": False, "sensor": "kinect2", "tilt_deg": 0, "turn_deg": 0, "tempo": 1}
    return synthetic.performer(seed, **plain | changes)


@pytest.fixture(scope="module")
def model():
    """Learned from trimmed clips alone."""
    return train_model(synthetic.clips(ACTIONS, [person(seed) for seed in range(6)], 3))


def named(model, recording):
    return tuple(event.action for event in find_events(model, recording))


def f1(model, takes):
    scores = (score_events(find_events(model, take.recording), take.labels, 0) for take in takes)
    return sum(scores, EventScore()).f1


@pytest.mark.parametrize(("slowness", "least_f1"), [(0.5, 0.95), (1, 1), (2, 0.95)])
def test_each_action_gives_one_event_at_half_to_twice_the_tempo(model, slowness, least_f1):
    def played(seed):
        take = synthetic.stream(SCRIPT, person(seed), rate_hz=30 * slowness)
        labels = [Label(x.action, slowness * x.start_s, slowness * x.end_s) for x in take.labels]
        return Take(replace(take.recording, time_s=slowness * take.recording.time_s), labels)

    assert f1(model, map(played, range(50, 56))) >= least_f1


def test_events_come_within_their_actions(model):
    take = synthetic.stream(SCRIPT, person(51))
    events = find_events(model, take.recording)
    assert score_events(events, take.labels, take.recording.duration_s).f1 == 1
    for event in events:
        assert 0 <= event.start_s <= event.decided_s <= event.end_s
        assert 0 < event.confidence <= 1
        assert event.reason.startswith("mostly the ")


def test_a_child_further_off_and_turned_is_recognised(model):
    recording = synthetic.stream(SCRIPT, person(52, height_m=1.1)).recording
    turn = Rotation.from_euler("y", 30, degrees=True).as_matrix()
    moved = replace(recording, joints_m=recording.body_m @ turn + [1, 0, 2])
    assert named(model, moved) == SCRIPT


def test_actions_back_to_back_are_told_apart(model):
    script = ("push", "push", "swipe", "squat", "squat", "swipe")
    takes = [synthetic.stream(script, person(seed), gap_s=(0, 0.01)) for seed in range(53, 59)]
    assert f1(model, takes) >= 0.95


def held_for_ten_seconds(action, who):
    take = synthetic.stream([action], who)
    label, joints_m = take.labels[0], take.recording.body_m
    middle = take.recording.index_at((label.start_s + label.end_s) / 2)
    held = np.insert(joints_m, [middle] * 300, joints_m[middle], axis=0)
    return Recording(np.arange(len(held)) / 30, held)


@pytest.mark.parametrize("seed", range(54, 58))
def test_a_pose_held_for_long_is_one_long_event(model, seed):
    (event,) = find_events(model, held_for_ten_seconds("t_pose", person(seed)))
    assert event.action == "t_pose"
    assert event.end_s - event.start_s > 10


@pytest.mark.parametrize("seed", range(54, 58))
def test_an_action_that_pauses_halfway_is_not_named_again_as_it_ends(model, seed):
    assert named(model, held_for_ten_seconds("push", person(seed))) == ("push",)


def test_nobody_rest_and_unknown_movement_are_states_of_their_own(model):
    def states(script):
        recording = synthetic.stream(script, person(55), gap_s=(0, 0.01)).recording
        assert not find_events(model, recording)
        return [analysis.state for analysis, _ in spot(model, recording)]

    assert set(states(["nobody"])[5:-2]) == {State.NOBODY}
    assert set(states([30.0])) == {State.REST}
    assert State.UNKNOWN in states(["jog"])


def test_a_move_taught_with_one_hand_is_not_spotted_from_the_other(model):
    recording = synthetic.stream(["swipe", "push"], person(56)).recording
    assert named(model, replace(recording, joints_m=mirrored(recording.body_m))) == ("push",)


def test_unseen_legs_contribute_nothing_and_the_arms_carry_on(model):
    recording = synthetic.stream(["swipe", "push"], person(57)).recording
    recording.body_m[:, LEGS] = np.nan
    assert named(model, recording) == ("swipe", "push")
    explanation = next(spot(model, recording))[0].explanation
    assert "RightFullLeg" in [PARTS[part].name for part in explanation.lost_parts]
    assert not explanation.contributions[:, list(explanation.lost_parts)].any()


def test_a_decision_never_depends_on_later_frames(model):
    recording = synthetic.stream(SCRIPT[:2], person(58)).recording
    shorter = list(spot(model, recording.between(0, 4)))
    for (early, _), (whole, _) in zip(shorter, spot(model, recording), strict=False):
        assert np.array_equal(early.memberships, whole.memberships)
    assert len(shorter) == 41


def test_a_model_of_one_action_finds_it_and_ignores_others():
    single = train_model(synthetic.clips(["push"], [person(1)], 3))
    script = ["squat", "push", "kick", 5.0, "push", "jog"]
    assert named(single, synthetic.stream(script, person(1), seed=9).recording) == ("push", "push")
