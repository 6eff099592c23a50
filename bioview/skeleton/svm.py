"""One-against-rest support vector machines on a precomputed kernel.

SimpleMKL solves thousands of nearly equal problems, and libsvm cannot start from the last answer,
so this is libsvm's algorithm (SMO with second-order selection) with a warm start. On an indefinite
kernel it stops at a local optimum, as libsvm does.
"""

from dataclasses import dataclass

import numpy as np

from bioview.core.arrays import Floats, Ints
from bioview.skeleton import kernels

_TOLERANCE = 1e-4
_LEAST_CURVATURE = 1e-9
_MAX_SWEEPS = 1000


@dataclass(frozen=True, eq=False)
class Svms:
    """Their outputs are ``duals @ kernel + bias``."""

    duals: Floats
    """Machines x examples, signed as the targets are."""
    bias: Floats
    objective: float
    """The sum of the machines' dual objectives."""


def one_against_rest(labels: Ints, action_count: int) -> Floats:
    """Actions x examples of +1 and -1. The label -1 is a negative for every action."""
    return np.where(np.arange(action_count)[:, None] == np.asarray(labels), 1.0, -1.0)


def fit_svms(kernel: Floats, targets: Floats, cost: float, start: Svms | None = None) -> Svms:
    """One machine for each row of `targets`. `start` is a solution for another kernel."""
    kernel = np.ascontiguousarray(kernel, np.float64)
    duals = np.zeros(targets.shape) if start is None else start.duals.copy()
    errors = targets - duals @ kernel
    lower, upper = np.minimum(cost * targets, 0.0), np.maximum(cost * targets, 0.0)
    bias = [_solve(kernel, *rows) for rows in zip(duals, errors, lower, upper, strict=True)]
    return Svms(duals, np.array(bias), float(np.vdot(duals, targets + errors) / 2))


def held_out_outputs(kernel: Floats, targets: Floats, cost: float, folds: Ints) -> Floats:
    """Examples x machines: the outputs of machines that were fitted without each one's fold."""
    outputs = np.zeros(targets.T.shape)
    for fold in np.unique(folds):
        if (rest := folds != fold).any():
            svms = fit_svms(kernel[rest][:, rest], targets[:, rest], cost)
            outputs[~rest] = kernel[~rest][:, rest] @ svms.duals.T + svms.bias
    return outputs


@kernels.kernel
def _solve(kernel: Floats, duals: Floats, errors: Floats, lower: Floats, upper: Floats) -> float:
    """Improve `duals` and `errors` (targets - kernel @ duals) in place, and return the bias."""
    diagonal = np.diag(kernel).copy()
    most, least = 0.0, 0.0
    for _ in range(_MAX_SWEEPS * len(duals)):
        up, most, least = _violation(duals, errors, lower, upper)
        if most - least < _TOLERANCE:
            break
        down, step = _partner(kernel[up], diagonal, up, duals, errors, lower)
        step = min(step, upper[up] - duals[up], duals[down] - lower[down])
        duals[up] = min(duals[up] + step, upper[up])
        duals[down] = max(duals[down] - step, lower[down])
        for index in range(len(duals)):
            errors[index] -= step * (kernel[up, index] - kernel[down, index])
    if np.isinf(most) or np.isinf(least):  # Every target has the same sign.
        return least if np.isinf(most) else most
    return (most + least) / 2


@kernels.kernel
def _violation(
    duals: Floats, errors: Floats, lower: Floats, upper: Floats
) -> tuple[int, float, float]:
    """The dual that most wants to rise, its error, and the least error of those that can fall."""
    up, most, least = 0, -np.inf, np.inf
    for index in range(len(duals)):
        rising = errors[index] if duals[index] < upper[index] else -np.inf
        least = min(least, errors[index] if duals[index] > lower[index] else np.inf)
        if rising > most:
            up, most = index, rising
    return up, most, least


@kernels.kernel
def _partner(
    row: Floats, diagonal: Floats, up: int, duals: Floats, errors: Floats, lower: Floats
) -> tuple[int, float]:
    """The dual whose fall gains most as `up` rises, and the best step if there were no bounds."""
    down, best_step, best_gain = 0, 0.0, 0.0
    for index in range(len(duals)):
        slope = max(errors[up] - errors[index], 0.0) if duals[index] > lower[index] else 0.0
        curvature = max(diagonal[up] + diagonal[index] - 2 * row[index], _LEAST_CURVATURE)
        if slope * slope > best_gain * curvature:
            down, best_step, best_gain = index, slope / curvature, slope * slope / curvature
    return down, best_step
