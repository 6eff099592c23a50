"""Linear dynamical systems, identified in closed form: Chaudhry et al. (2013), section 2.2.

    x[t + 1] = A x[t]        y[t] = mean + C x[t]

C holds the principal directions of the series, and A is the least-squares step between the states.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from bioview.core.arrays import Floats

MAX_RADIUS = 0.99

_LARGE = 100
_STILL = 1e-4
"""Variation below this fraction of a series' size is rounding, and gets no state."""


@dataclass(frozen=True, eq=False)
class Lds:
    """One system, or a batch of them along the leading axes.

    A series that varies in fewer directions than the order has zeros for the spare states.
    """

    mean: Floats
    """... x width."""
    C: Floats
    """... x width x order, with orthonormal columns."""
    A: Floats
    """... x order x order, with a spectral radius of at most `MAX_RADIUS`."""


def identify(series: Floats, order: int) -> Lds:
    """Fit ... x frames x width. The mean and C keep single precision if the series has it."""
    return identify_windows(series, [slice(None)], order)[0]


def identify_windows(series: Floats, windows: Sequence[slice], order: int) -> list[Lds]:
    """Fit several stretches of the same frames, which share one frames-by-frames Gram matrix."""
    precise = np.asarray(series, np.float64)
    first = min(window.indices(series.shape[-2])[0] for window in windows)
    last = max(window.indices(series.shape[-2])[1] for window in windows)
    gram = np.empty((*series.shape[:-1], series.shape[-2]))
    used = slice(first, last)
    gram[..., used, used] = precise[..., used, :] @ precise[..., used, :].mT
    dtype = np.result_type(series.dtype, np.float32)
    return [_fit(precise[..., rows, :], gram[..., rows, rows], order, dtype) for rows in windows]


def _fit(series: Floats, gram: Floats, order: int, dtype: np.dtype) -> Lds:
    courses, sizes = _principal_courses(gram, order)
    inverse_sizes = np.divide(1, sizes, out=np.zeros_like(sizes), where=sizes > 0)
    averaging = np.full_like(courses[..., :1], 1 / series.shape[-2])
    # Each course sums to zero, so the series need not be centred.
    mixing = np.concatenate([averaging, courses * inverse_sizes[..., None, :]], axis=-1)
    rows = (mixing.mT @ series).astype(dtype, copy=False)
    step = sizes[..., :, None] * _least_squares_step(courses) * inverse_sizes[..., None, :]
    return Lds(rows[..., 0, :], rows[..., 1:, :].mT, _stable(step))


def _principal_courses(gram: Floats, order: int) -> tuple[Floats, Floats]:
    """The centred series' left singular vectors (frames x order) and singular values."""
    centred = gram - gram.mean(axis=-1, keepdims=True)
    centred -= centred.mean(axis=-2, keepdims=True)
    energies, vectors = _largest_eigenpairs(centred, order)
    found = min(order, gram.shape[-1])
    courses, sizes = np.zeros((*gram.shape[:-1], order)), np.zeros((*gram.shape[:-2], order))
    energies = energies[..., : -found - 1 : -1]
    moving = energies > _STILL**2 * np.trace(gram, axis1=-2, axis2=-1)[..., None]
    courses[..., :found] = vectors[..., : -found - 1 : -1] * moving[..., None, :]
    sizes[..., :found] = np.sqrt(energies * moving)
    return courses - courses.mean(axis=-2, keepdims=True), sizes


def _largest_eigenpairs(matrices: Floats, count: int) -> tuple[Floats, Floats]:
    """At least `count`, ascending. Leaving out the rest pays only for a large matrix."""
    size = matrices.shape[-1]
    if size < max(_LARGE, count):
        return np.linalg.eigh(matrices)
    from scipy.linalg import eigh

    largest = partial(eigh, subset_by_index=(size - count, size - 1))
    return np.vectorize(largest, signature="(n,n)->(k),(n,k)")(matrices)


def _least_squares_step(courses: Floats) -> Floats:
    """The matrix that best takes each row to the next.

    The columns are orthonormal, so the normal matrix is I - v v' for the last row v, and the
    Sherman-Morrison formula inverts it. They also sum to zero, which keeps |v| below 1.
    """
    last = courses[..., -1:, :]
    lagged = courses[..., 1:, :].mT @ courses[..., :-1, :]
    return lagged + (lagged @ last.mT) @ last / (1 - last @ last.mT)


def _stable(step: Floats) -> Floats:
    radius = np.abs(np.linalg.eigvals(step)).max(axis=-1)
    return step * (MAX_RADIUS / np.maximum(radius, MAX_RADIUS))[..., None, None]
