"""The default's description of a cell: a linear dynamical system, given by its moments.

All movements share one observation matrix for each part, so their states x can be compared
directly. The covariance of (x_t, x_t+1 - x_t) over a span fixes that span's least-squares dynamics
A and its noise, and unlike them it stays well defined for a part that hardly moves. A cell is
described by that covariance's fourth root (Dryden's power-Euclidean metric) and by its mean.
"""

import numpy as np
from numba import njit

from bioview.core.arrays import Floats, Ints
from bioview.core.body import JOINT_COUNT, PARENTS
from bioview.core.parts import PARTS, Part, spans
from bioview.skeleton.postures import BONE_LENGTHS_M

FRAMES = 32
ORDER = 6
SPANS = spans(3)
WIDTH = 2 * ORDER
ROOT_SIZE = WIDTH * (WIDTH + 1) // 2
"""A description holds the upper triangle of the root, and then the `WIDTH` means."""

_TANGENT_M = 0.3
_VELOCITY_FRAMES = 4.0
# Spans overlap a little, so that a small change of timing is a small change of description.
_SPAN_FRAMES = (
    np.array(
        [(span.start - 0.25 / span.scale, span.end + 0.25 / span.scale) for span in SPANS]
    ).clip(0, 1)
    * FRAMES
)
_LANES = 64
_SWEEPS = 4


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
    return np.kron(np.vstack(rows), np.eye(3))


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


def describe(postures: Floats, state_maps: Floats, cells: Ints) -> Floats:
    """Cells x movements x (ROOT_SIZE + WIDTH). `cells` index the flattened parts x spans."""
    flat = postures.transpose(2, 3, 1, 0).reshape(JOINT_COUNT * 3, -1)
    states = state_maps.reshape(-1, JOINT_COUNT * 3) @ flat
    parts, cell_spans = np.divmod(cells, len(SPANS))
    frames = _SPAN_FRAMES[cell_spans].round().astype(np.int64)
    return _describe(states.reshape(len(PARTS), ORDER, FRAMES, len(postures)), parts, frames)


# The functions below keep many small matrices side by side on a last axis of "lanes", so that
# every inner loop is over lanes and compiles to vector instructions.


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _describe(states: Floats, parts: Ints, frames: Ints) -> Floats:
    count = states.shape[3]
    result = np.empty((len(parts) * count, ROOT_SIZE + WIDTH), np.float32)
    series = np.zeros((WIDTH, FRAMES, _LANES), np.float32)
    for first in range(0, len(result), _LANES):
        lanes = min(_LANES, len(result) - first)
        series[:] = 0
        for lane in range(lanes):
            cell, movement = divmod(first + lane, count)
            start, stop = frames[cell]
            means = result[first + lane, ROOT_SIZE:]
            _centred_series(states[parts[cell], :, :, movement], start, stop, series, lane, means)
        roots = fourth_roots(_products(series))
        for lane in range(lanes):
            entry = 0
            for row in range(WIDTH):
                for column in range(row, WIDTH):
                    copies = 1.0 if row == column else np.sqrt(2.0)
                    result[first + lane, entry] = copies * roots[row, column, lane]
                    entry += 1
    return result.reshape(len(parts), count, ROOT_SIZE + WIDTH)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _centred_series(
    state: Floats, start: int, stop: int, series: Floats, lane: int, means: Floats
) -> None:
    """Write one span's states and velocities, scaled so that their products are covariances."""
    scale = np.float32(1 / np.sqrt(stop - start))
    for axis in range(ORDER):
        place = speed = np.float32(0)
        for frame in range(start, stop):
            step = state[axis, min(frame + 1, FRAMES - 1)] - state[axis, max(frame - 1, 0)]
            series[ORDER + axis, frame, lane] = step * np.float32(_VELOCITY_FRAMES / 2)
            place += state[axis, frame]
            speed += series[ORDER + axis, frame, lane]
        place, speed = place * scale * scale, speed * scale * scale
        means[axis], means[ORDER + axis] = place, speed
        for frame in range(start, stop):
            series[axis, frame, lane] = (state[axis, frame] - place) * scale
            series[ORDER + axis, frame, lane] = (series[ORDER + axis, frame, lane] - speed) * scale


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _products(rows: Floats) -> Floats:
    """R Rᵀ in each lane."""
    size, length, lanes = rows.shape
    result = np.empty((size, size, lanes), np.float32)
    total = np.empty(lanes, np.float32)
    for i in range(size):
        for j in range(i + 1):
            total[:] = 0
            for k in range(length):
                for lane in range(lanes):
                    total[lane] += rows[i, k, lane] * rows[j, k, lane]
            for lane in range(lanes):
                result[i, j, lane] = result[j, i, lane] = total[lane]
    return result


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def fourth_roots(covariances: Floats) -> Floats:
    """S^(1/4) in each lane of size x size x lanes.

    One-sided Jacobi rotations turn the columns of S's Cholesky factor into u √λ, for each
    eigenvector u and eigenvalue λ (Veselić and Hari, 1989).
    """
    factor = _cholesky(covariances)
    size, _, lanes = factor.shape
    work = np.empty((3, lanes), np.float32)
    for _ in range(_SWEEPS):
        for p in range(size - 1):
            for q in range(p + 1, size):
                _rotate(factor, p, q, work[0], work[1], work[2])
    eigenvalues = work[0]
    for column in range(size):
        eigenvalues[:] = 1e-20
        for row in range(size):
            for lane in range(lanes):
                eigenvalues[lane] += factor[row, column, lane] ** 2
        for lane in range(lanes):  # Times λ^(-3/8) gives u λ^(1/8).
            eigenvalues[lane] = np.sqrt(np.sqrt(np.sqrt(eigenvalues[lane]))) ** 3
        for row in range(size):
            for lane in range(lanes):
                factor[row, column, lane] /= eigenvalues[lane]
    return _products(factor)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _cholesky(covariances: Floats) -> Floats:
    """A small ridge keeps the factor real where a part is still or rigid."""
    size, _, lanes = covariances.shape
    factor = np.zeros_like(covariances)
    ridge = np.full(lanes, 1e-8, np.float32)
    rest = np.empty(lanes, np.float32)
    for row in range(size):
        for lane in range(lanes):
            ridge[lane] += np.float32(3e-6) * covariances[row, row, lane]
    for column in range(size):
        for row in range(column, size):
            for lane in range(lanes):
                rest[lane] = covariances[row, column, lane]
            for k in range(column):
                for lane in range(lanes):
                    rest[lane] -= factor[row, k, lane] * factor[column, k, lane]
            if row == column:
                for lane in range(lanes):
                    factor[row, row, lane] = np.sqrt(max(rest[lane], np.float32(0)) + ridge[lane])
            else:
                for lane in range(lanes):
                    rest[lane] /= factor[column, column, lane]
                for lane in range(lanes):
                    factor[row, column, lane] = rest[lane]
    return factor


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy", inline="always")
def _rotate(factor: Floats, p: int, q: int, gap: Floats, cos: Floats, sin: Floats) -> None:
    """Make columns p and q orthogonal. The last three arguments are room to work in."""
    size, _, lanes = factor.shape
    gap[:] = 0
    sin[:] = 0
    for row in range(size):
        first, second = factor[row, p], factor[row, q]
        for lane in range(lanes):
            gap[lane] += first[lane] * first[lane] - second[lane] * second[lane]
            sin[lane] += np.float32(2) * first[lane] * second[lane]
    for lane in range(lanes):
        radius = np.sqrt(gap[lane] * gap[lane] + sin[lane] * sin[lane]) + np.float32(1e-18)
        tan = sin[lane] / (gap[lane] + np.copysign(radius, gap[lane]))
        cos[lane] = np.float32(1) / np.sqrt(np.float32(1) + tan * tan)
        sin[lane] = cos[lane] * tan
    for row in range(size):
        first, second = factor[row, p], factor[row, q]
        for lane in range(lanes):
            a, b = first[lane], second[lane]
            first[lane] = cos[lane] * a + sin[lane] * b
            second[lane] = cos[lane] * b - sin[lane] * a
