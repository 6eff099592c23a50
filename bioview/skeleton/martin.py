"""Martin and hybrid Martin distances between all pairs of systems: Chaudhry et al., equation 2.

    d^2 = -ln prod cos^2(angles between the observability subspaces)

Each system is first put in the basis where its observability matrix is orthonormal. The cosines are
then the singular values of the P that solves P = A1' P A2 + C1' C2, so d^2 = -ln det(P' P). One
matrix product gives every C1' C2, and P is summed by repeated squaring. That takes no eigenvectors,
so a defective A is as good as any other.
"""

from dataclasses import dataclass

import numpy as np

from bioview.core.arrays import Floats, Ints
from bioview.skeleton.kernels import fast_kernel, kernel
from bioview.skeleton.lds import Lds

UNMATCHED_STATE = 7.0
"""What a state adds to d^2 when the other system has too few, where the definition gives infinity.

It is about the cost of two unrelated directions among a thousand features.
"""

_RIGHT_ANGLE = 1e-17
"""Added to each squared cosine, so that a right angle gives a finite distance."""
_NO_ANGLE = 1e-12
"""Added instead where states are missing. It is divided out again, so it must outweigh rounding."""
_DECAYED = 1e-7
_MAX_SQUARINGS = 24
_LEAST_SCALE = 1e-2
_LANES = 64


@dataclass(frozen=True, eq=False)
class Observed:
    """A batch of systems, prepared once for any number of comparisons."""

    mean: Floats
    """Systems x width."""
    outputs: Floats
    """Systems x order x width: C transposed, in the orthonormal basis."""
    powers: Floats
    """Systems x squarings x order x order: A, A^2, A^4, ... in that basis, until they vanish."""
    states: Ints
    """How many states each system uses."""


def observe(systems: Lds) -> Observed:
    """Prepare one stable system, or a batch along one axis."""
    width, order = systems.C.shape[-2:]
    outputs, step = systems.C.mT.reshape(-1, order, width), systems.A.reshape(-1, order, order)
    gramian = (outputs @ outputs.mT).astype(np.float64)
    for power in _squarings(step):
        gramian += power.mT @ gramian @ power
    spare = np.diagonal(gramian, axis1=1, axis2=2) == 0
    root = np.linalg.cholesky(gramian + spare[:, None] * np.eye(order))
    inverse = np.linalg.inv(root)
    return Observed(
        systems.mean.reshape(-1, width).copy(),
        inverse.astype(outputs.dtype) @ outputs,
        np.stack(_squarings(root.mT @ step @ inverse.mT), axis=1),
        order - spare.sum(axis=1),
    )


def _squarings(step: Floats) -> list[Floats]:
    powers: list[Floats] = [np.asarray(step, np.float64)]
    while np.abs(square := powers[-1] @ powers[-1]).max() > _DECAYED:
        if len(powers) == _MAX_SQUARINGS or np.abs(square).max() > 1e100:
            raise ValueError("The Martin distance is defined only for stable systems.")
        powers.append(square)
    return powers


def squared_martin_distances(first: Observed, second: Observed | None = None) -> Floats:
    """First x second, or first x first in half the time."""
    within, second = second is None, second or first
    order, width = first.outputs.shape[1:]
    products = first.outputs.reshape(-1, width) @ second.outputs.reshape(-1, width).T
    missing = order - np.minimum.outer(first.states, second.states)
    unmatched = np.abs(np.subtract.outer(first.states, second.states))
    ridges = np.where(missing > 0, _NO_ANGLE, _RIGHT_ANGLE)
    # A tuple's length is part of its type, which lets numba unroll the loops over states.
    volumes = _squared_volumes(products, first.powers, second.powers, ridges, within, (0,) * order)
    distances = missing * np.log(_NO_ANGLE) - np.log(volumes)
    distances = np.maximum(distances, 0) + UNMATCHED_STATE * unmatched
    return _mirrored(distances) if within else distances


def distance_terms(first: Observed, second: Observed | None = None) -> Floats:
    """2 x first x second: the two terms of the hybrid distance, Martin's and that between means."""
    apart = _squared_euclidean(first.mean, (second or first).mean, second is None)
    apart = _mirrored(apart) if second is None else apart
    return np.sqrt([squared_martin_distances(first, second), apart], dtype=np.float32)


def typical(distances: Floats) -> Floats:
    """Each term's mean over the pairs of a training set, which puts the two on one scale."""
    count = distances.shape[-1]
    means = distances.sum(axis=(-2, -1), dtype=np.float64) / max(count * (count - 1), 1)
    return np.maximum(means, _LEAST_SCALE).astype(distances.dtype)


def hybrid(distances: Floats, scales: Floats) -> Floats:
    """The hybrid Martin distance, with equal weights: 1 for a typical training pair."""
    return (distances[0] / scales[0] + distances[1] / scales[1]) / 2


def hybrid_kernel(distances: Floats, scales: Floats) -> Floats:
    """A radial kernel. On squared distances it is so indefinite that one cell's SVM fails."""
    return np.exp(-hybrid(distances, scales))


def _mirrored(distances: Floats) -> Floats:
    below = np.tril(distances, -1)
    return below + below.T


@fast_kernel
def _squared_euclidean(first: Floats, second: Floats, below_diagonal: bool) -> Floats:
    distances = np.zeros((len(first), len(second)))
    for row in range(len(first)):
        for column in range(row if below_diagonal else len(second)):
            total = first.dtype.type(0)
            for feature in range(first.shape[1]):
                difference = first[row, feature] - second[column, feature]
                total += difference * difference
            distances[row, column] = total
    return distances


@fast_kernel
def _squared_volumes(
    products: Floats,
    first: Floats,
    second: Floats,
    ridges: Floats,
    below_diagonal: bool,
    states: tuple[int, ...],
) -> Floats:
    """det(P' P) of each pair. Pairs run along the last axis of every buffer, to fill SIMD lanes."""
    order, squarings = len(states), min(first.shape[1], second.shape[1])
    volumes = np.ones((len(first), len(second)))
    powers = np.zeros((squarings, order * order * _LANES))
    cross, scratch = np.zeros(order * order * _LANES), np.zeros(order * order * _LANES)
    for start in range(0, len(second), _LANES):
        lanes = min(_LANES, len(second) - start)
        for lane in range(lanes):
            for squaring, i, j in np.ndindex(squarings, order, order):
                powers[squaring, _at(i, j, order) + lane] = second[start + lane, squaring, i, j]
        for row in range(start if below_diagonal else 0, len(first)):
            cross[:] = 0
            for i in range(order):
                line = products[row * order + i, start * order :]
                for lane in range(lanes):
                    for j in range(order):
                        cross[_at(i, j, order) + lane] = line[lane * order + j]
            for squaring in range(squarings):
                _double_the_sum(cross, first[row, squaring], powers[squaring], scratch, states)
            pairs = slice(start, start + lanes)
            _multiply_pivots(cross, scratch, ridges[row, pairs], volumes[row, pairs], states)
    return volumes


@kernel
def _at(row: int, column: int, order: int) -> int:
    return (row * order + column) * _LANES


@fast_kernel
def _double_the_sum(
    cross: Floats, left: Floats, right: Floats, scratch: Floats, states: tuple[int, ...]
) -> None:
    """P += left' P right, which doubles the number of terms summed in P."""
    order = len(states)
    for i in range(order):
        for j in range(order):
            for lane in range(_LANES):
                total = 0.0
                for k in range(order):
                    total += cross[_at(i, k, order) + lane] * right[_at(k, j, order) + lane]
                scratch[_at(i, j, order) + lane] = total
    for i in range(order):
        for entry in range(order * _LANES):
            total = 0.0
            for k in range(order):
                total += left[k, i] * scratch[_at(k, 0, order) + entry]
            cross[_at(i, 0, order) + entry] += total


@fast_kernel
def _multiply_pivots(
    cross: Floats, gram: Floats, ridges: Floats, volumes: Floats, states: tuple[int, ...]
) -> None:
    """Multiply `volumes` by det(P' P + ridge I), through elimination on its lower triangle."""
    order = len(states)
    for i in range(order):
        for j in range(i + 1):
            for lane in range(_LANES):
                total = 0.0
                for k in range(order):
                    total += cross[_at(k, i, order) + lane] * cross[_at(k, j, order) + lane]
                gram[_at(i, j, order) + lane] = total
    for k in range(order):
        pivots = gram[_at(k, k, order) :]
        for lane in range(len(volumes)):
            pivots[lane] = max(pivots[lane], 0.0) + ridges[lane]
            volumes[lane] *= pivots[lane]
        for i in range(k + 1, order):
            for j in range(k + 1, i + 1):
                for lane in range(len(volumes)):
                    overlap = gram[_at(i, k, order) + lane] * gram[_at(j, k, order) + lane]
                    gram[_at(i, j, order) + lane] -= overlap / pivots[lane]
