"""What people pass to the API when they have numbers and arrays, not names and files."""

import numpy as np
import pytest

import bioview
from bioview.sources import synthetic


@pytest.fixture(scope="module")
def numbered():
    """Actions 0 and 1 by subjects 0 and 1, with plain lists for times and tuples for joints."""
    takes = [
        bioview.Take.clip(
            bioview.Recording(take.recording.time_s.tolist(), tuple(take.recording.joints_m[:])),
            np.int64(take.labels[0].action == "wave"),
            int(take.subject),
        )
        for take in synthetic.clips(["squat", "wave"], range(2), repeats=1)
    ]
    return bioview.DataSet(takes)


def test_numbered_actions_are_the_same_names_before_and_after_saving(numbered, tmp_path):
    model = bioview.train(numbered, path := tmp_path / "no ending", subjects=1)
    assert list(model.actions) == bioview.info(path)["actions"] == ["0", "1"]


def test_a_data_set_of_arrays_can_be_described_and_evaluated(numbered):
    assert bioview.info(numbered)["subjects"] == {"0": 2, "1": 2}
    found = bioview.summary(bioview.evaluate(numbered, test_subjects=0))
    assert (found["data"], found["folds"]) == ("The data set", [{"train": ["1"], "test": ["0"]}])


def test_what_cannot_be_meant_is_refused_with_the_way_to_say_it(numbered):
    recording = numbered.takes[0].recording
    with pytest.raises(bioview.BioviewError, match=r"bioview\.Recording\(time_s, joints_m\)"):
        bioview.classify("starter", np.array(recording.joints_m))
    with pytest.raises(bioview.BioviewError, match="0 or more seconds"):
        bioview.detect("starter", recording, duration_s=-1)
    with pytest.raises(bioview.BioviewError, match="names no action"):
        bioview.train(bioview.DataSet([bioview.Take.clip(recording, " ")]))


@pytest.mark.parametrize("script", [["kick", "bend"], ["kick", 5.0], [4.0]])
def test_labels_with_times_make_a_stream_without_being_told(script):
    made = synthetic.stream(script)
    data = bioview.DataSet([bioview.Take(made.recording, made.labels)])
    assert bioview.open_data_set(data).takes[0].is_stream
