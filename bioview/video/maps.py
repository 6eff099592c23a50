"""The maps that a `Sight` holds, over its square crop.

`Sight.form` is layers x angles x rows x columns of bytes. Its first two layers are the Gabor
scales; the default preset adds the limbs as a third where the pose is known. `Sight.motion` is
directions x rows x columns of mean rectified flow.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bioview.core.arrays import Floats
from bioview.core.body import BONES, Joint

GRID = 12
"""The rows and columns of pooled maps."""
CROP_PX = 64
ANGLES = np.arange(8) * np.pi / 8
"""The direction in which each channel's bars run, with y down."""
DIRECTIONS = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)], np.float32)
"""Right, left, down and up."""
FLOW_S = 0.1
"""Flow is in crop pixels of travel in this time, whatever the frame rate."""

_FIELD = 0.04
"""The standard deviation of a pooling cell's receptive field, in sides of the crop."""
_BONES = np.array(BONES)
_ARMS = [joint for joint in Joint if joint.name.startswith(("Elbow", "Wrist", "Hand"))]
_BONE_WEIGHTS = np.where(np.isin(_BONES[:, 1], _ARMS), 6.0, 1.0)


def centres(cells: int) -> Floats:
    """Of a row of cells, in sides of the crop."""
    return (np.arange(cells) + 0.5) / cells


def pooled(maps: Floats) -> Floats:
    """Gaussian means over GRID x GRID overlapping fields of the last two axes."""
    weights = _pooling(maps.shape[-1])
    return weights @ maps @ weights.T


def limb_bars(joints: Floats) -> Floats:
    """Angles x GRID x GRID, up to 1: the bones as oriented bars. Joints are in sides of the crop.

    Edges are only heard where they move; these keep a held pose in view, whatever the clothes.
    """
    starts, bones = joints[_BONES[:, 0]], joints[_BONES[:, 1]] - joints[_BONES[:, 0]]
    turns = np.arctan2(bones[:, 1], bones[:, 0])[:, None] - ANGLES
    tuning = np.exp(3 * (np.cos(2 * turns) - 1)) * (np.hypot(*bones.T) * _BONE_WEIGHTS)[:, None]
    fields = _fields(starts[:, None] + bones[:, None] * centres(5)[:, None])
    bars = np.tensordot(tuning, fields[:, :, 1].transpose(0, 2, 1) @ fields[:, :, 0], (0, 0))
    return bars / max(bars.max(), 1e-9)


def mirrored_form(maps: NDArray[Any]) -> NDArray[Any]:
    """What the mirror image would give, for maps that end in angles x rows x columns."""
    return maps[..., -np.arange(len(ANGLES)), :, ::-1]


def mirrored_motion(maps: NDArray[Any]) -> NDArray[Any]:
    """What the mirror image would give, for maps that end in directions x rows x columns."""
    return maps[..., (1, 0, 2, 3), :, ::-1]


def _fields(places: Floats) -> Floats:
    return np.exp(-0.5 * ((places[..., None] - centres(GRID)) / _FIELD) ** 2)


@cache
def _pooling(size: int) -> Floats:
    weights = _fields(centres(size)).T
    return (weights / weights.sum(axis=1).max()).astype(np.float32)
