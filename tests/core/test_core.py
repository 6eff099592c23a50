import numpy as np
import pytest

from bioview.core.body import BONES, JOINT_NAMES, mirrored
from bioview.core.errors import BioviewError
from bioview.core.evidence import Explanation, membership
from bioview.core.files import check_output, written_whole
from bioview.core.parts import PART_INDEX, PARTS, spans
from bioview.core.recording import Recording


def test_the_hierarchy_has_the_papers_713_cells():
    assert (len(PARTS), len(spans(5))) == (23, 31)


def test_every_part_lies_within_its_parents_and_under_the_whole_body():
    reached, waiting = set(), ["FullBody"]
    while waiting:
        part = PARTS[PART_INDEX[waiting.pop()]]
        reached.add(part.name)
        waiting += part.children
        assert all(PARTS[PART_INDEX[child]].bones <= part.bones for child in part.children)
    assert reached == set(PART_INDEX)
    assert PARTS[PART_INDEX["FullBody"]].bones == set(BONES)


def test_a_mirror_swaps_the_named_sides():
    joints = np.random.default_rng(0).normal(size=(20, 3))
    for name, (x, y, z) in zip(JOINT_NAMES, mirrored(joints), strict=True):
        other = name.replace("Left", "?").replace("Right", "Left").replace("?", "Right")
        assert [-x, y, z] == joints[JOINT_NAMES.index(other)].tolist()


def test_membership_is_a_gaussian_below_one_and_full_above():
    assert membership(np.array([0.7, 1, 1.5]), 0.3) == pytest.approx([np.exp(-0.5), 1, 1])


def test_the_reason_names_the_smallest_part_that_holds_most_of_the_case():
    contributions = np.zeros((2, 23, 3))
    contributions[0, PART_INDEX["FullBody"], 0] = 0.5
    contributions[0, PART_INDEX["RightForeArm"], 2] = 0.4
    contributions[0, PART_INDEX["Neck"], 1] = 0.1
    explanation = Explanation(contributions, np.zeros(2), np.zeros((23, 3)), spans(2), 0, 1)
    assert explanation.reason(0) == "mostly the right forearm, in the second half"
    assert explanation.reason(1, versus=0) == "no part stands out"
    contributions[0, PART_INDEX["LeftForeArm"], 2] = 0.4
    assert explanation.reason(0) == "mostly the chest and arms, in the second half"


def test_the_reason_stops_at_a_part_that_holds_far_more_than_those_within_it():
    contributions = np.zeros((1, 23, 3))
    contributions[0, PART_INDEX["LowerBody"], 0] = 0.75
    contributions[0, PART_INDEX["HipJoint"], 0] = 0.25
    explanation = Explanation(contributions, np.zeros(1), np.zeros((23, 3)), spans(2), 0, 1)
    assert explanation.reason(0) == "mostly the lower body, throughout"


def test_a_cut_keeps_its_files_clock_and_pictures():
    whole = Recording(np.arange(10.0), pictures=lambda first: iter(range(first, 10)))
    cut = whole.between(2.5, 8).between(4, 6)
    assert [(frame.time_s, frame.picture) for frame in cut.frames()] == [(4, 4), (5, 5), (6, 6)]


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_text("old")
    with pytest.raises(BioviewError, match="No space"), written_whole(path) as partial:
        partial.write_text("half")
        raise OSError(28, "No space left on device")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("kept.txt", "old")]
    with pytest.raises(BioviewError, match="--force"):
        check_output(path, force=False)


def test_a_name_is_written_up_to_the_longest_that_the_disk_takes(tmp_path):
    with written_whole(path := tmp_path / f"{'a' * 250}.csv") as partial:
        partial.write_text("whole")
    assert path.read_text() == "whole"
    with pytest.raises(BioviewError, match="too long"):
        check_output(tmp_path / f"{'a' * 300}.csv", force=False)
