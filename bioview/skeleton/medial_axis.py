"""Medial-axis features of a body part: Chaudhry et al. (2013), section 3.1."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bioview.core.arrays import Floats
from bioview.core.body import Joint
from bioview.core.parts import Part
from bioview.skeleton.kernels import kernel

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


def sample_chain(chain_m: Floats) -> tuple[Floats, Floats]:
    """Equidistant points along frames x joints x 3, and the unit tangent at each.

    Both are frames x 21 x 3. A chain of no length has zero tangents.
    """
    bones_m = np.diff(chain_m, axis=1)
    lengths_m = np.linalg.norm(bones_m, axis=2)
    points_m, tangents = np.empty((2, len(chain_m), POINTS, 3))
    _walk(chain_m, bones_m, lengths_m, lengths_m.sum(axis=1), points_m, tangents)
    return points_m, tangents


@kernel
def _walk(
    chain_m: Floats,
    bones_m: Floats,
    lengths_m: Floats,
    totals_m: Floats,
    points_m: Floats,
    tangents: Floats,
) -> None:
    frames, links = lengths_m.shape
    for frame in range(frames):
        spacing_m = totals_m[frame] / (POINTS - 1)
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


def shape_context(points_m: Floats) -> Floats:
    """Frames x points x 32: the share of the other points that lies in each direction.

    A bin is 4 x (band of latitude, from below) + 2 x (x > 0) + (z > 0). Points that coincide, as
    where chains meet, lie in no direction.
    """
    frames, count = points_m.shape[:2]
    counts, bins = np.zeros((frames, count, BINS), np.uint8), np.empty(count, np.uint64)
    _count_directions(np.ascontiguousarray(points_m.mT), bins, counts)
    return counts * np.float32(1 / (count - 1))


@kernel
def _count_directions(points_m: Floats, bins: NDArray, counts: NDArray) -> None:
    """From frames x 3 x points. Binning has a loop of its own, which runs on vectors."""
    for frame in range(len(counts)):
        for here in range(len(bins)):
            for there in range(here):
                x = points_m[frame, 0, there] - points_m[frame, 0, here]
                y = points_m[frame, 1, there] - points_m[frame, 1, here]
                z = points_m[frame, 2, there] - points_m[frame, 2, here]
                level, rise = x * x + z * z, y * y
                steep = (rise > _LOW * level) + (rise > _MIDDLE * level) + (rise > _HIGH * level)
                bin_ = 4 * (4 + steep if y > 0 else 3 - steep) + 2 * (x > 0) + (z > 0)
                bins[there] = bin_ if level + rise >= _SAME_POINT_M**2 else BINS
            for there in range(here):
                found = bins[there]
                if found < BINS:
                    counts[frame, here, found] += 1
                    counts[frame, there, found ^ (BINS - 1)] += 1
