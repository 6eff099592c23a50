"""Multi-class SimpleMKL: Rakotomamonjy, Bach, Canu and Grandvalet (2008), algorithm 1.

It minimises J(weights), the sum of the machines' objectives on the weighted kernel, over
non-negative weights that sum to 1. With indefinite kernels J need not be convex and the duality gap
need not close, so only steps that lower J are taken, and the search also ends when there is none.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.progress import Progress, silent
from bioview.skeleton.svm import Svms, fit_svms

_STAGE = "Weighing the parts"
_ARMIJO = 0.1
_MAX_BACKTRACKS = 12

_Solver = Callable[[Floats, Svms], Svms]


@dataclass(frozen=True, eq=False)
class Mkl:
    weights: Floats
    kernel: Floats
    """The weighted sum."""
    svms: Svms
    gap: float
    """The duality gap, as a fraction of J."""


@dataclass(frozen=True, eq=False)
class _Point:
    weights: Floats
    kernel: Floats
    svms: Svms


def simple_mkl(
    kernels: Floats,
    targets: Floats,
    cost: float = 100.0,
    *,
    tolerance: float = 0.01,
    max_steps: int = 200,
    progress: Progress = silent,
) -> Mkl:
    """Weigh kernels x examples x examples for the machines x examples `targets` of +1 and -1."""

    def solve(kernel: Floats, start: Svms | None = None) -> Svms:
        return fit_svms(kernel, targets, cost, start)

    weights = np.full(len(kernels), 1 / len(kernels))
    kernel = _combined(kernels, weights)
    point = _Point(weights, kernel, solve(kernel))
    done = 0
    for step in range(max_steps + 1):
        progress(_STAGE, done, max_steps)
        gradient = _gradient(kernels, point.svms)
        gap = (point.weights @ gradient - gradient.min()) / max(point.svms.objective, 1e-12)
        if gap <= tolerance or step == max_steps:
            break
        done = max(done, step, int(max_steps * np.sqrt(tolerance / gap)))
        better = _descend(point, _reduced_direction(point.weights, gradient), kernels, solve)
        if better is point:
            break
        point = better
    progress(_STAGE, max_steps, max_steps)
    weights = point.weights / point.weights.sum()
    kernel = _combined(kernels, weights)
    return Mkl(weights, kernel, solve(kernel, point.svms), float(gap))


def _combined(kernels: Floats, weights: Floats) -> Floats:
    total = np.zeros(kernels.shape[1:])
    for index in np.flatnonzero(weights):
        total += weights[index] * kernels[index]
    return total


def _gradient(kernels: Floats, svms: Svms) -> Floats:
    """Equation 11, summed over the machines: dJ / d weight = -duals' kernel duals / 2."""
    outer = (svms.duals.T @ svms.duals).astype(kernels.dtype)
    return -0.5 * (kernels.reshape(len(kernels), -1) @ outer.ravel()).astype(np.float64)


def _reduced_direction(weights: Floats, gradient: Floats) -> Floats:
    """Equation 12: downhill, with the largest weight making up the sum and none going negative."""
    largest = weights.argmax()
    direction = gradient[largest] - gradient
    direction[(weights == 0) & (direction < 0)] = 0
    direction[largest] = -direction.sum()
    return direction


def _descend(point: _Point, direction: Floats, kernels: Floats, solve: _Solver) -> _Point:
    """Follow the direction, dropping each weight that reaches zero, for as long as J falls."""
    largest = point.weights.argmax()
    change = _combined(kernels, direction)
    while (falling := np.flatnonzero(direction < 0)).size:
        room = -point.weights[falling] / direction[falling]
        spent, longest = falling[room.argmin()], float(room.min())
        edge = _moved(point, direction, change, longest, solve)
        # A weight that is all but zero moves J by less than the machines' own precision.
        if edge.svms.objective >= point.svms.objective and point.weights[spent] > 1e-8:
            return _line_search(point, direction, change, longest, edge, solve)
        point = edge
        point.weights[spent] = 0
        if spent == largest:
            break
        change += direction[spent] * (kernels[largest].astype(np.float64) - kernels[spent])
        direction[largest] += direction[spent]
        direction[spent] = 0
        direction[largest] = direction[largest] if np.count_nonzero(direction) > 1 else 0
    return point


def _line_search(
    point: _Point, direction: Floats, change: Floats, length: float, trial: _Point, solve: _Solver
) -> _Point:
    """Armijo's rule, backing from `trial` to the lowest point of the parabola through it."""
    slope = -0.5 * float(np.vdot(point.svms.duals @ change, point.svms.duals))
    if slope >= 0:
        return point
    for _ in range(_MAX_BACKTRACKS):
        bend = trial.svms.objective - point.svms.objective - slope * length
        length *= np.clip(-slope * length / (2 * bend), 0.1, 0.6)
        trial = _moved(point, direction, change, length, solve)
        if trial.svms.objective < point.svms.objective + _ARMIJO * slope * length:
            return trial
    return point


def _moved(
    point: _Point, direction: Floats, change: Floats, length: float, solve: _Solver
) -> _Point:
    kernel = point.kernel + length * change
    weights = np.maximum(point.weights + length * direction, 0)
    return _Point(weights, kernel, solve(kernel, point.svms))
