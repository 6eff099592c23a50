"""Medial-axis features of a body part: Chaudhry et al. (2013), section 3.1."""

from collections.abc import Sequence

import numpy as np
from numba import njit

from bioview.core.arrays import Floats
from bioview.core.body import Joint
from bioview.core.parts import Part

POINTS = 21
BINS = 32
KINDS = ("position", "tangent", "shape")

_SAME_POINT_M = 1e-6
_LOW, _MIDDLE, _HIGH = (np.tan(np.radians([22.5, 45.0, 67.5])) ** 2).tolist()


def part_features(joints_m: Floats, part: Part, kinds: Sequence[str] = KINDS) -> Floats:
    """Frames x features, with the hip at the origin: 63 + 63 + 672 values for each chain."""
    centred_m = np.asarray(joints_m, np.float64) - joints_m[:, [Joint.HipCenter]]
    sampled = [sample_chain(np.take(centred_m, chain, axis=1)) for chain in part.chains]
    points_m, tangents = (np.concatenate(arrays, axis=1) for arrays in zip(*sampled, strict=True))
    features = {"position": points_m, "tangent": tangents}
    if "shape" in kinds:
        features["shape"] = shape_context(points_m)
    columns = [features[kind].reshape(len(joints_m), -1) for kind in kinds]
    return np.concatenate(columns, axis=1, dtype=np.float32)


@njit(cache=True, nogil=True)
def sample_chain(chain_m: Floats) -> tuple[Floats, Floats]:
    """Equidistant points along frames x joints x 3, and the unit tangent at each.

    Both are frames x 21 x 3. A chain of no length has zero tangents.
    """
    frames, links = chain_m.shape[0], chain_m.shape[1] - 1
    points_m, tangents = np.empty((frames, POINTS, 3)), np.empty((frames, POINTS, 3))
    bones_m = chain_m[:, 1:] - chain_m[:, :-1]
    lengths_m = np.sqrt((bones_m**2).sum(axis=2))
    for frame in range(frames):
        spacing_m = lengths_m[frame].sum() / (POINTS - 1)
        link, passed_m = 0, 0.0
        for point in range(POINTS):
            # The margin keeps a point that falls on a joint from flickering between two bones.
            reach_m = point * spacing_m - _SAME_POINT_M
            while link < links - 1 and passed_m + lengths_m[frame, link] < max(reach_m, 1e-12):
                passed_m += lengths_m[frame, link]
                link += 1
            along_m = point * spacing_m - passed_m
            for axis in range(3):
                tangent = bones_m[frame, link, axis] / max(lengths_m[frame, link], _SAME_POINT_M)
                tangents[frame, point, axis] = tangent
                points_m[frame, point, axis] = chain_m[frame, link, axis] + along_m * tangent
    return points_m, tangents


@njit(cache=True, nogil=True)
def shape_context(points_m: Floats) -> Floats:
    """Frames x points x 32: the share of the other points that lies in each direction.

    A bin is 4 x (band of latitude, from below) + 2 x (x > 0) + (z > 0). Points that coincide, as
    where chains meet, lie in no direction.
    """
    frames, count = points_m.shape[:2]
    shares = np.zeros((frames, count, BINS), np.float32)
    share = np.float32(1 / (count - 1))
    for frame in range(frames):
        points, histograms = points_m[frame], shares[frame]
        for here in range(count):
            x, y, z = points[here, 0], points[here, 1], points[here, 2]
            for there in range(here):
                bin_ = _direction(points[there, 0] - x, points[there, 1] - y, points[there, 2] - z)
                if bin_ >= 0:
                    histograms[here, bin_] += share
                    histograms[there, BINS - 1 - bin_] += share
    return shares


@njit(cache=True, nogil=True)
def _direction(x: float, y: float, z: float) -> int:
    level, rise = x * x + z * z, y * y
    if level + rise < _SAME_POINT_M**2:
        return -1
    steepness = (rise > _LOW * level) + (rise > _MIDDLE * level) + (rise > _HIGH * level)
    band = 4 + steepness if y > 0 else 3 - steepness
    return 4 * band + 2 * (x > 0) + (z > 0)
