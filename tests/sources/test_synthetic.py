from itertools import pairwise

import numpy as np
import pytest

from bioview.core.body import BONES
from bioview.core.body import Joint as J
from bioview.sources.synthetic import ACTIONS, INVENTED, clip, performer, stream
from bioview.sources.synthetic.curriculum import starter_streams
from bioview.sources.synthetic.picture import Studio, project

ADULT = {"height_m": 1.75, "turn_deg": 0, "tilt_deg": 0, "noise": 0, "left_handed": False}


def joints(action, seed, **overrides):
    return clip(action, performer(seed, **ADULT | overrides)).recording.joints_m[:]


def test_the_same_seeds_give_the_same_frames_and_others_do_not():
    first, again, other = (clip("wave", 3, seed).recording.joints_m[:] for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first[:10], other[:10])


@pytest.mark.parametrize("action", [*ACTIONS, *INVENTED, "ordinary", "unknown", "flourish"])
def test_limbs_keep_their_length_and_never_jump(action):
    for seed in range(6):
        joints_m = joints(action, seed)
        for parent, child in BONES:
            if parent > J.ShoulderCenter:
                assert (
                    np.ptp(np.linalg.norm(joints_m[:, child] - joints_m[:, parent], axis=1)) < 1e-4
                )
        assert np.linalg.norm(np.diff(joints_m, axis=0), axis=2).max() < 0.6


@pytest.mark.parametrize("seed", range(8))
def test_actions_do_what_their_names_say(seed):
    wave, clap, squat, punch = (joints(name, seed) for name in ("wave", "clap", "squat", "punch"))
    assert (wave[:, J.HandRight, 1] > wave[:, J.ShoulderRight, 1]).any()
    assert (wave[:, J.HandLeft, 1] < wave[:, J.Spine, 1]).all()
    assert np.linalg.norm(clap[:, J.HandRight] - clap[:, J.HandLeft], axis=1).min() < 0.15
    assert np.ptp(squat[:, J.HipCenter, 1]) > 0.15
    assert (punch[:, J.ShoulderCenter, 2] - punch[:, J.HandRight, 2]).max() > 0.45


def test_a_casual_performer_waves_with_either_hand_and_others_keep_to_one():
    def raised_hands(casual):
        take = stream(["wave"] * 10, performer(0, **ADULT, casual=casual))
        heights_m = (take.cut(x).body_m[:, [J.HandLeft, J.HandRight], 1] for x in take.labels)
        return {int(each.max(axis=0).argmax()) for each in heights_m}

    assert raised_hands(casual=True) == {0, 1} and raised_hands(casual=False) == {1}


def test_a_new_stance_outlasts_the_next_action():
    changes_m = []
    for seed in range(6):
        take = stream(["new_stance", "squat"], performer(seed, **ADULT))
        body_m, before_m = take.recording.body_m, take.cut(take.labels[0]).body_m[0]
        assert np.abs(body_m[-1] - before_m).max() < 0.12
        changes_m.append(np.abs(body_m[-1] - body_m[0]).max())
    assert max(changes_m) > 0.3


def test_the_starters_streams_repeat_strokes_and_are_mostly_background():
    takes = starter_streams(4)
    assert {label.action for take in takes for label in take.labels} == set(ACTIONS)
    pairs = [pair for take in takes for pair in pairwise(take.labels)]
    assert all(a.end_s < b.start_s or a.action == b.action == "wave" for a, b in pairs)
    assert any(a.action == b.action == "squat" and b.start_s - a.end_s < 2 for a, b in pairs)
    for take in takes:
        time_s = take.recording.time_s
        labelled = np.any([(x.start_s < time_s) & (time_s < x.end_s) for x in take.labels], axis=0)
        assert labelled.mean() < 0.5


def test_someone_facing_the_sensor_has_their_right_at_larger_x():
    joints_m = joints("kick", 0, left_handed=True)
    assert joints_m[0, J.ShoulderRight, 0] > joints_m[0, J.ShoulderLeft, 0]
    assert np.ptp(joints_m[:, J.AnkleLeft, 1]) > 0.1 > np.ptp(joints_m[:, J.AnkleRight, 1])


def test_a_stream_labels_actions_and_not_background():
    take = stream(["wave", "ordinary", "nobody", 3, "squat"], 2)
    assert [label.action for label in take.labels] == ["wave", "squat"]
    assert take.is_stream and take.recording.synthetic
    assert take.labels[1].start_s - take.labels[0].end_s > 5
    lost = np.isnan(take.recording.joints_m[:]).all(axis=(1, 2))
    assert lost.sum() == pytest.approx(60, abs=1)


def test_joints_project_onto_the_figure_in_the_picture():
    who = performer(1, noise=0, distance_m=3.2, height_m=1.7)
    recording = clip("jumping_jack", who, pictures=True).recording
    empty = Studio(who).draw(np.full((20, 3), np.nan))
    frame = next(recording.frames(20))
    x, y = project(frame.joints_m).round().astype(int).T
    assert (frame.picture[y, x] != empty[y, x]).any(axis=1).all()
    assert (frame.picture != empty).any(axis=2).mean() < 0.2
