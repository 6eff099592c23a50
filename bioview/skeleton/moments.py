"""The default's description of a cell: a linear dynamical system, given by its moments.

All movements share one observation matrix for each part, so their states x can be compared
directly. The covariance of (x_t, x_t+1 - x_t) over a span fixes that span's least-squares dynamics
A and its noise, and unlike them it stays well defined for a part that hardly moves. A cell is
described by that covariance's fourth root (Dryden's power-Euclidean metric) and by its mean.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bioview.core.arrays import Floats, Ints
from bioview.core.body import JOINT_COUNT, PARENTS
from bioview.core.parts import PARTS, Part, spans
from bioview.skeleton.kernels import fast_kernel
from bioview.skeleton.lanes import LANES, fourth_roots, products
from bioview.skeleton.postures import BONE_LENGTHS_M

FRAMES = 32
ORDER = 6
SPANS = spans(3)
WIDTH = 2 * ORDER
ROOT_SIZE = WIDTH * (WIDTH + 1) // 2
"""A description holds one triangle of the root, and then the `WIDTH` means."""

_TANGENT_M = 0.3
# Height means the same from every camera angle, so it counts for more than width and depth.
_AXES: Floats = np.diag([1, 1.3, 1])
# Spans overlap a little, so that a small change of timing is a small change of description.
_SPAN_FRAMES = (
    np.array(
        [(span.start - 0.25 / span.scale, span.end + 0.25 / span.scale) for span in SPANS]
    ).clip(0, 1)
    * FRAMES
)


@dataclass(frozen=True)
class Tracing:
    """How a part's path is read from its states."""

    smoothing_frames: float = 0.8
    """The standard deviation of a Gaussian blur in time."""
    velocity_frames: float = 22.0
    """A slow velocity is the change over this many frames."""
    damping: float = 140.0
    """A step of d metres a frame is divided by √(1 + damping x d), and weighs that much more.

    Fast movement is thus read by its square-root velocity (Srivastava et al., 2011), which tempo
    and a tracker's jumps hardly change, and a pause counts for little.
    """

    @cached_property
    def blur(self) -> Floats:
        """Frames x frames."""
        gaps = np.subtract.outer(np.arange(FRAMES), np.arange(FRAMES))
        weights = np.exp(-0.5 * (gaps / max(self.smoothing_frames, 0.01)) ** 2).round(6)
        return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


def _medial_axis(part: Part) -> Floats:
    """The linear map from a flat posture to the part's positions, tangents and travel."""
    positions = np.zeros((JOINT_COUNT, JOINT_COUNT))
    for joint in range(1, JOINT_COUNT):
        positions[joint] = positions[PARENTS[joint]]
        positions[joint, joint] = BONE_LENGTHS_M[joint]
    base, *others = part.joints
    rows = [positions[others] - positions[base], _TANGENT_M * np.eye(JOINT_COUNT)[others]]
    if base == 0:
        rows.append(np.eye(JOINT_COUNT)[:1])
    return np.kron(np.vstack(rows), _AXES)


def fit_state_maps(postures: Floats) -> Floats:
    """Parts x ORDER x 60: from a flat posture to each part's state, by half-whitened PCA."""
    covariance = np.cov(postures.reshape(-1, JOINT_COUNT * 3).T) + 1e-5 * np.eye(JOINT_COUNT * 3)
    maps = np.zeros((len(PARTS), ORDER, JOINT_COUNT * 3), np.float32)
    for index, part in enumerate(PARTS):
        features = _medial_axis(part)
        variances, axes = np.linalg.eigh(features @ covariance @ features.T)
        order = min(ORDER, np.linalg.matrix_rank(features))
        variances, axes = variances[::-1][:order], axes[:, ::-1][:, :order]
        maps[index, :order] = (axes * (variances[0] / variances) ** 0.25).T @ features
    return maps


def describe(postures: Floats, state_maps: Floats, cells: Ints, tracing: Tracing) -> Floats:
    """Cells x movements x (ROOT_SIZE + WIDTH). `cells` index the flattened parts x spans."""
    smooth = tracing.blur @ postures.reshape(len(postures), FRAMES, JOINT_COUNT * 3)
    flat = smooth.T.reshape(JOINT_COUNT * 3, -1)
    states = state_maps.reshape(-1, JOINT_COUNT * 3) @ flat
    parts, cell_spans = np.divmod(cells, len(SPANS))
    frames = _SPAN_FRAMES[cell_spans].round().astype(np.int64)
    orders = state_maps.any(axis=2).sum(axis=1)[parts]
    result = np.zeros((len(cells), len(postures), ROOT_SIZE + WIDTH), np.float32)
    states = states.reshape(len(PARTS), ORDER, FRAMES, -1)
    rows = result.reshape(-1, ROOT_SIZE + WIDTH)
    _describe(states, parts, orders, frames, tracing.velocity_frames, tracing.damping, rows)
    return result


@fast_kernel
def _describe(
    states: Floats,
    parts: Ints,
    orders: Ints,
    frames: Ints,
    gain: float,
    damping: float,
    rows: Floats,
) -> None:
    """Fill a row for each cell and movement. Plain loops compile far sooner than NumPy calls."""
    count = states.shape[3]
    for first in range(0, len(rows), LANES):
        used, widest = min(LANES, len(rows) - first), 0
        for lane in range(used):
            widest = max(widest, 2 * orders[(first + lane) // count])
        series = np.zeros((widest, FRAMES, LANES), np.float32)
        shares = np.zeros((FRAMES, LANES), np.float32)
        for lane in range(used):
            cell, movement = divmod(first + lane, count)
            start, stop = frames[cell, 0], frames[cell, 1]
            for frame in range(start, stop):
                shares[frame, lane] = 1
            for axis in range(orders[cell]):
                for frame in range(max(start - 1, 0), min(stop + 1, FRAMES)):
                    series[2 * axis, frame, lane] = states[parts[cell], axis, frame, movement]
        _add_velocities(series, shares, gain, damping)
        means = _centre(series, shares)
        roots = fourth_roots(products(series))
        for lane in range(used):
            at = first + lane
            for row in range(2 * orders[at // count]):
                entry = row * (row + 1) // 2
                for column in range(row):
                    rows[at, entry + column] = np.float32(2**0.5) * roots[row, column, lane]
                rows[at, entry + row] = roots[row, row, lane]
                rows[at, ROOT_SIZE + row] = means[row, lane]


@fast_kernel
def _add_velocities(series: Floats, shares: Floats, gain: float, damping: float) -> None:
    """Fill each odd row with the velocity of the state before it, and weigh frames by speed."""
    factors = np.empty(LANES, np.float32)
    for frame in range(FRAMES):
        later, earlier = min(frame + 1, FRAMES - 1), max(frame - 1, 0)
        factors[:] = 0
        for row in range(0, len(series), 2):
            for lane in range(LANES):
                step = (series[row, later, lane] - series[row, earlier, lane]) * np.float32(0.5)
                series[row + 1, frame, lane] = step
                factors[lane] += step * step
        for lane in range(LANES):
            briskness = np.sqrt(np.float32(1) + np.float32(damping) * np.sqrt(factors[lane]))
            shares[frame, lane] *= briskness
            factors[lane] = np.float32(gain) / briskness
        for row in range(1, len(series), 2):
            for lane in range(LANES):
                series[row, frame, lane] *= factors[lane]
    factors[:] = 1e-9
    for frame in range(FRAMES):
        for lane in range(LANES):
            factors[lane] += shares[frame, lane]
    for frame in range(FRAMES):
        for lane in range(LANES):
            shares[frame, lane] /= factors[lane]


@fast_kernel
def _centre(series: Floats, shares: Floats) -> Floats:
    """Take out the weighted means, and scale so that the rows' products are covariances."""
    means, scales = np.zeros((len(series), LANES), np.float32), np.sqrt(shares)
    for row in range(len(series)):
        for frame in range(FRAMES):
            for lane in range(LANES):
                means[row, lane] += shares[frame, lane] * series[row, frame, lane]
        for frame in range(FRAMES):
            for lane in range(LANES):
                centred = series[row, frame, lane] - means[row, lane]
                series[row, frame, lane] = centred * scales[frame, lane]
    return means
