from dataclasses import replace

import numpy as np
import pytest

from bioview.core.body import Joint as J
from bioview.core.frame import Frame
from bioview.core.parts import PARTS
from bioview.core.recording import Recording
from bioview.formats.datasets import read_data_set
from bioview.recognition.take_cuts import LONGEST_TAKE_S, cut_takes
from bioview.recognition.teaching_likeness import alike_pairs
from bioview.recognition.teaching_rounds import Phase, Round, example_at
from bioview.sources.synthetic import clip, performer, stream


def spans_of(take):
    return np.array([(label.start_s, label.end_s) for label in take.labels])


def run(round_, frames):
    """The examples that a round gives, and the phases that it goes through."""
    examples, phases = [], []
    for frame in frames:
        examples += filter(None, [round_.feed(frame)])
        phases += [round_.phase] * (round_.phase not in phases[-1:])
    return examples, phases


@pytest.mark.parametrize("action", ["swipe", "t_pose", "wave", "kick", "squat", "jumping_jack"])
@pytest.mark.parametrize(("height_m", "rate_hz"), [(1.1, 30), (1.9, 12)])
def test_each_repeat_is_one_take(action, height_m, rate_hz):
    take = stream([action] * 3, performer(2, height_m=height_m), rate_hz=rate_hz)
    assert np.array(cut_takes(take.recording)) == pytest.approx(spans_of(take), abs=0.5)


def test_takes_are_cut_with_the_hips_and_legs_out_of_view():
    take = stream(["circle"] * 2, 1)
    joints_m = take.recording.joints_m[:].copy()
    joints_m[:, [J.HipCenter, *range(J.HipLeft, 20)]] = np.nan
    cuts = cut_takes(replace(take.recording, joints_m=joints_m))
    assert np.array(cuts) == pytest.approx(spans_of(take), abs=0.5)


def test_standing_and_leaving_give_no_take():
    assert cut_takes(stream([10, "nobody", 5], performer(3, noise=1.6)).recording) == []


def test_a_pose_that_is_never_released_is_one_take_of_the_longest_length():
    pose_m = clip("t_pose", 0).recording.joints_m[:]
    joints_m = pose_m[[0] * 30 + list(range(45)) + [45] * 600]
    ((start_s, end_s),) = cut_takes(Recording(np.arange(len(joints_m)) / 30, joints_m))
    assert end_s - start_s == pytest.approx(LONGEST_TAKE_S, abs=0.3)


def test_lowering_the_arms_from_the_first_pose_is_no_take():
    take = stream(["t_pose", "swipe"], 0)
    held_s = take.labels[0].start_s + 1
    cuts = cut_takes(take.recording.between(held_s, np.inf))
    assert np.array(cuts) == pytest.approx(spans_of(take)[1:], abs=0.5)


def test_a_round_waits_counts_down_and_stops_at_the_wanted_number():
    take = stream(["nobody", "clap", 3, "push", "push", "push"], 1, gap_s=(1.1, 1.2))
    arrival = take.recording.between(2, np.inf).frames()
    examples, phases = run(Round("shove", 2), arrival)
    assert phases[:3] == [Phase.NOBODY, Phase.COUNTDOWN, Phase.READY]
    assert phases[-1] is Phase.DONE
    cuts = np.array([(example.start_s, example.end_s) for example in examples])
    assert cuts == pytest.approx(spans_of(take)[1:3], abs=0.4)
    assert examples[0].recording.time_s[-1] < cuts[1, 0] + 0.3
    assert examples[1].recording.time_s[0] >= cuts[0, 1]


@pytest.mark.parametrize("video", [False, True])
def test_pictures_are_kept_only_when_asked_for(video):
    picture = np.zeros((4, 4, 3), np.uint8)
    frames = (replace(f, picture=picture) for f in stream([5, "push"], 1).recording.frames())
    ((example,), _) = run(Round("shove", 1, video=video), frames)
    assert (example.recording.pictures is not None) == video


def test_ordinary_movement_comes_in_pieces():
    examples, phases = run(Round(None, 2), stream([17], 1).recording.frames())
    assert [example.action for example in examples] == [None, None]
    assert [round(example.start_s) for example in examples] == [5, 10]
    assert phases[-1] is Phase.DONE


def test_a_round_says_when_there_is_no_skeleton_and_gives_up_on_someone_idle():
    assert run(Round("a", 1), [Frame(0.0), Frame(0.1)]) == ([], [Phase.NO_SKELETON])
    examples, phases = run(Round("a", 1), stream([37], 1, rate_hz=10).recording.frames())
    assert (examples, phases[-1]) == ([], Phase.DONE)


def test_pointing_at_a_miss_finds_the_whole_movement():
    take = stream(["clap", "circle", "squat"], 1)
    example = example_at("circle", take.recording, take.labels[1].end_s)
    assert (example.start_s, example.end_s) == pytest.approx(tuple(spans_of(take)[1]), abs=0.4)
    assert example.recording.time_s[0] > take.labels[0].end_s - 0.4


def test_only_the_same_move_under_two_names_is_too_alike():
    who = performer(4, left_handed=True)
    moves = {"hi": "swipe", "bye": "swipe", "round": "circle", "boot": "kick", "out": "t_pose"}
    clips = {
        name: [clip(move, who, 3 * index + seed).recording for seed in range(3)]
        for index, (name, move) in enumerate(moves.items())
    }
    (likeness,) = alike_pairs(clips)
    assert (likeness.first, likeness.second) == ("hi", "bye")
    assert PARTS[likeness.part].label in ("left arm", "left forearm", "left upper arm")


def test_real_repeats_are_cut_one_by_one(data):
    takes = read_data_set(data / "msrc12", subjects=["2"]).takes
    takes = [take for take in takes if take.labels[0].action in ("duck", "kick", "push_right")]
    for take in takes:
        cuts = np.array(cut_takes(take.recording))
        marks_s = spans_of(take).mean(axis=1)[:, None]
        inside = (cuts[:, 0] - 0.1 <= marks_s) & (marks_s <= cuts[:, 1] + 0.7)
        assert (inside.sum(axis=0) == 1).sum() >= 0.8 * len(marks_s)
    assert len(takes) == 3
