import numpy as np
import pytest

from bioview.core.parts import PART_INDEX, PARTS
from bioview.skeleton.medial_axis import part_features, sample_chain, shape_context

BODY = np.random.default_rng(0).normal(size=(3, 20, 3))


def test_points_are_equidistant_along_a_bent_chain():
    points, tangents = sample_chain(np.array([[[0, 0, 0], [1.05, 0, 0], [1.05, 0.95, 0]]]))
    along = np.arange(21) / 10
    expected = np.c_[np.minimum(along, 1.05), np.maximum(along - 1.05, 0), np.zeros(21)]
    assert points[0] == pytest.approx(expected)
    assert tangents[0] == pytest.approx(np.array([[1, 0, 0]] * 11 + [[0, 1, 0]] * 10))


def test_shape_context_matches_binned_angles():
    points = np.random.default_rng(1).normal(size=(42, 3))
    expected = np.zeros((42, 32))
    for index, point in enumerate(points):
        x, y, z = (np.delete(points, index, axis=0) - point).T
        band = (np.degrees(np.arctan2(y, np.hypot(x, z))) + 90) // 22.5
        quadrant = np.array([0, 2, 3, 1])[(np.degrees(np.arctan2(z, x)) + 180).astype(int) // 90]
        np.add.at(expected[index], 4 * band.astype(int) + quadrant, 1 / 41)
    assert shape_context(points[None])[0] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("name", "chains"), [("RightArm", 1), ("LowerBody", 2), ("FullBody", 5)])
def test_each_chain_has_798_features(name, chains):
    assert part_features(BODY, PARTS[PART_INDEX[name]]).shape == (3, 798 * chains)


def test_where_the_body_stands_does_not_matter():
    moved = BODY + np.array([[[1, 2, 3]], [[-4, 0, 1]], [[0, 9, 0]]])
    assert part_features(moved, PARTS[-1]) == pytest.approx(
        part_features(BODY, PARTS[-1]), abs=1e-5
    )


def test_a_body_collapsed_to_a_point_has_zero_features():
    assert not part_features(np.ones((2, 20, 3)), PARTS[-1]).any()


def test_a_bone_of_no_length_is_passed_over():
    _, tangents = sample_chain(np.array([[[0.0, 0, 0], [0, 0, 0], [0, 2, 0], [0, 2, 0]]]))
    assert tangents[0] == pytest.approx(np.tile([0, 1, 0], (21, 1)))
