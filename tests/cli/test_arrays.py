"""The API on a caller's own arrays."""

import numpy as np
import pytest

import bioview


def arrays(path):
    clip = bioview.open_recording(path)
    return clip.time_s, clip.joints_m[:].copy()


def test_lists_and_doubles_give_what_the_file_gives(trained, examples):
    time_s, joints_m = arrays(examples / "wave.csv")
    own = bioview.Recording(time_s.tolist(), joints_m.astype(float).tolist())
    assert bioview.classify(trained, own) == bioview.classify(trained, examples / "wave.csv")


def test_zero_and_infinite_frames_count_as_lost(trained, examples):
    time_s, joints_m = arrays(examples / "wave.csv")
    lost = joints_m.copy()
    joints_m[10], joints_m[20], lost[[10, 20]] = 0, np.inf, np.nan
    found, expected = (
        bioview.classify(trained, bioview.Recording(time_s, each)) for each in (joints_m, lost)
    )
    assert found == expected
    assert np.isinf(joints_m[20]).all()


@pytest.mark.parametrize(
    ("time_s", "joints_m", "cause"),
    [
        (np.arange(9), np.ones((9, 25, 3)), "frames x 20 x 3"),
        (np.arange(9), np.ones((8, 20, 3)), "one time for each frame"),
        ([], np.ones((0, 20, 3)), "one time for each frame"),
        ([0, 2, 1], np.ones((3, 20, 3)), "do not rise"),
        ([0, 1], [[1, 2], [3]], "not arrays of numbers"),
    ],
)
@pytest.mark.parametrize("job", [bioview.classify, bioview.detect, bioview.explain])
def test_misshapen_arrays_are_refused(trained, job, time_s, joints_m, cause):
    with pytest.raises(bioview.BioviewError, match=cause):
        job(trained, bioview.Recording(time_s, joints_m))


def test_training_on_a_data_set_keeps_to_the_chosen_subjects(examples):
    takes = [
        bioview.Take.clip(bioview.Recording(*arrays(examples / f"{action}.csv")), action, subject)
        for action, subject in (("wave", "1"), ("kick", "s01"), ("squat", "2"))
    ]
    assert bioview.train(bioview.DataSet(takes), subjects=[1]).actions == ("kick", "wave")
    with pytest.raises(bioview.BioviewError, match="nothing to learn from"):
        bioview.train(bioview.DataSet(takes), subjects=[7])
