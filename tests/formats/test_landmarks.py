"""MediaPipe's landmarks, as people's own scripts save them."""

import numpy as np
import pytest

from bioview.core.errors import BioviewError
from bioview.formats.options import Ambiguous
from tests.formats.bodies import table, waving

JOINTS = waving()
SOURCES = [*[3] * 11, 4, 8, 5, 9, 6, 10, *[7, 11] * 3, 12, 16, 13, 17, 14, 18, 14, 18, 15, 19]
WORLD = (JOINTS[:, SOURCES] - JOINTS[:, [12, 16]].mean(axis=1, keepdims=True)) * [-1, -1, 1]
PICTURE = WORLD * [1 / 3.2, 1 / 2.4, 3.5 / 3.2] + [0.5, 0.5, 0]
"""Fractions of a 4:3 picture that is 2.4 m high, with MediaPipe's exaggerated depth."""
LIMBS = [*range(11, 17), *range(23, 29)]
LIMB_NAMES = [
    f"{side}_{name}"
    for name in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
    for side in ("left", "right")
]
HANDS = np.repeat(WORLD[:, 15:17], 21, axis=1)
FACE = np.repeat(WORLD[:, :1], 468, axis=1)


def numbered(name, count):
    return [f"{name}{number}" for number in range(count)]


TABLES = {
    "limbs alone": table(PICTURE[:, LIMBS], LIMB_NAMES),
    "x and y in pixels": table(PICTURE * [640, 480, 1], numbered("lm", 33)),
    "picture and world": table(
        np.hstack([PICTURE[:, LIMBS] * [1, 1, 0], WORLD[:, LIMBS]]),
        LIMB_NAMES + [f"world_{name}" for name in LIMB_NAMES],
    ),
    "holistic, numbered through": table(np.hstack([WORLD, FACE]), range(501), "{axis}{name}"),
    "holistic, by part": table(
        np.hstack([HANDS, WORLD]),
        numbered("left_hand_", 21) + numbered("right_hand_", 21) + numbered("pose_", 33),
    ),
}


@pytest.mark.parametrize("rows", TABLES.values(), ids=TABLES)
def test_the_same_limbs_from_every_table(read, rows):
    joints_m = read(rows).joints_m[:]
    limbs = [SOURCES[landmark] for landmark in LIMBS]
    from_hip_m = joints_m[:, limbs] - joints_m[:, 12:13]
    np.testing.assert_allclose(from_hip_m, JOINTS[:, limbs] - JOINTS[:, 12:13], atol=0.03)


def test_landmarks_turned_to_z_up_are_asked_about(read):
    rows = table(WORLD[..., [0, 2, 1]] * [1, 1, -1], numbered("lm", 33))
    with pytest.raises(Ambiguous, match="--up=z"):
        read(rows)


def test_visibility_is_not_taken_for_depth(read):
    rows = [["time", "landmark", "x", "y", "visibility"]] + [
        [str(frame / 25), str(number), str(x), str(y), "0.9"]
        for frame, points in enumerate(PICTURE)
        for number, (x, y, _) in enumerate(points)
    ]
    with pytest.raises(BioviewError, match="x and y but no z"):
        read(rows)


def as_pandas_saves_it(depth_gain):
    """Numbered rows and columns, with a visibility that is low for the toes."""
    places = PICTURE * [1, 1, depth_gain / 3.5]
    visibility = np.ones((*places.shape[:2], 1))
    visibility[:, 31:] = 0.1
    values = np.concatenate([places, visibility], axis=2).reshape(len(places), -1)
    return [["", *map(str, range(132))], *([str(i), *map(str, v)] for i, v in enumerate(values))]


@pytest.mark.parametrize("depth_gain", [3.5, 1])
def test_mediapipe_needs_its_rate_and_loses_what_it_did_not_see(read, depth_gain):
    with pytest.raises(Ambiguous, match="--rate"):
        read(as_pandas_saves_it(depth_gain))
    joints_m = read(as_pandas_saves_it(depth_gain), rate_hz=25).joints_m[:]
    assert np.isnan(joints_m[:, [15, 19]]).all()
    seen = [3, *range(4, 15)]
    from_hip = joints_m[:, seen] - joints_m[:, 12:13]
    np.testing.assert_allclose(from_hip, JOINTS[:, seen] - JOINTS[:, 12:13], atol=0.02)
