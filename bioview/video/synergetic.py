"""Haken's synergetic network (Yousefi and Loo, section 3.3)."""

import numpy as np

from bioview.core.arrays import Floats, Ints

_STEP = 0.2


def normalised(patterns: Floats) -> Floats:
    """Equation 6: each row gets zero mean and unit length."""
    centred = patterns - patterns.mean(axis=-1, keepdims=True)
    return centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-9)


def melt(patterns: Floats, classes: Floats, p1: float = 0.01, p2: float = 0.1) -> Floats:
    """Equation 7, MPOD melting: one adjoint prototype for each class, E (V'V + P1 O + P2 I)^-1 V'.

    `patterns` has a sample in each row, and `classes` is samples x classes of 0 and 1. A pattern's
    order parameters are its products with the adjoints.
    """
    return np.linalg.solve(_penalised(patterns @ patterns.T, p1, p2), classes).T @ patterns


def melt_overlaps(
    overlaps: Floats, classes: Floats, groups: Ints, p1: float = 0.01, p2: float = 0.1
) -> tuple[Floats, Floats]:
    """Equation 7 from the overlaps V'V alone, as samples x classes weights on those overlaps.

    Also gives each sample's order parameters as if its whole group had been left out, exactly.
    """
    inverse = np.linalg.inv(_penalised(overlaps, p1, p2))
    weights = inverse @ classes
    held_out = np.array(classes, float)
    for group in np.unique(groups):
        rows = np.flatnonzero(groups == group)
        held_out[rows] -= np.linalg.solve(inverse[np.ix_(rows, rows)], weights[rows])
    return weights, held_out


def _penalised(overlaps: Floats, p1: float, p2: float) -> Floats:
    return overlaps + p1 + p2 * np.eye(len(overlaps), dtype=overlaps.dtype)


def at_start(order: Floats) -> Floats:
    """The dynamics ignore sign, so a mismatch counts as none. Each row gets unit length."""
    positive = np.maximum(order, 0)
    positive = positive / np.maximum(positive.max(axis=-1, keepdims=True), 1e-30)
    return positive / np.maximum(np.linalg.norm(positive, axis=-1, keepdims=True), 1)


def evolve(order: Floats, attention: Floats | float, steps: int, step: float = _STEP) -> Floats:
    """Euler steps of e_k' = e_k (lambda_k - B sum_{j != k} e_j^2 - C sum_j e_j^2), B = C = 1."""
    for _ in range(steps):
        squares = order * order
        total = np.einsum("...k->...", squares)[..., None]
        order = order + step * order * (attention + squares - 2 * total)
    return order


def compete(memberships: Floats, attention: Floats | float = 1.0, steps: int = 60) -> Floats:
    """Steps x actions: the order parameters, from the fuzzy product until the winner takes all."""
    trajectory = [at_start(np.asarray(memberships, float))]
    for _ in range(steps - 1):
        trajectory.append(evolve(trajectory[-1], attention, 1))
    return np.array(trajectory)
