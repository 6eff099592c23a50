"""Quantum-behaved particle swarm optimisation (Yousefi and Loo, sections 3.4 and 3.5)."""

from collections.abc import Callable

import numpy as np

from bioview.core.arrays import Floats

PARTICLES = 20
ROUNDS = 500

_FIRST_ALPHA, _LAST_ALPHA = 1.0, 0.5
"""The contraction-expansion coefficient falls between these, as Sun et al. advise."""
_SAMPLES_A_CELL = 100
_LLOYD = 0.25
"""Ju, Du and Gunzburger's beta 1 and alpha 2: 0 is MacQueen's method, and 1 is Lloyd's."""


def centroidal_points(
    count: int, dimensions: int, rng: np.random.Generator, rounds: int = 60
) -> Floats:
    """Generators of a centroidal Voronoi tessellation of the unit cube (Ju, Du and Gunzburger).

    Each round moves a generator towards the mean of the random samples nearest to it, by a step
    between Lloyd's whole one and MacQueen's shrinking one.
    """
    points, visits = rng.random((count, dimensions)), np.ones((count, 1))
    for _ in range(rounds):
        samples = rng.random((_SAMPLES_A_CELL * count, dimensions))
        nearest = ((points**2).sum(axis=1) - 2 * samples @ points.T).argmin(axis=1)
        members = nearest == np.arange(count)[:, None]
        sizes = members.sum(axis=1, keepdims=True)
        centroids = np.where(sizes > 0, members @ samples / np.maximum(sizes, 1), points)
        points += (_LLOYD * visits + 1 - _LLOYD) / (visits + 1) * (centroids - points)
        visits += sizes > 0
    return points


def minimise(
    costs: Callable[[Floats], Floats],
    low: Floats,
    high: Floats,
    rng: np.random.Generator,
    rounds: int = ROUNDS,
) -> Floats:
    """The best point found in a box. `costs` takes a row for each particle."""
    positions = low + (high - low) * centroidal_points(PARTICLES, len(low), rng)
    bests, best_costs = positions, costs(positions)
    for alpha in np.linspace(_FIRST_ALPHA, _LAST_ALPHA, rounds):
        share = rng.random(positions.shape)
        attractors = share * bests + (1 - share) * bests[best_costs.argmin()]
        # Equation 14's plus or minus ln(1/u) is a Laplace variable.
        jumps = alpha * np.abs(positions - bests.mean(axis=0)) * rng.laplace(size=positions.shape)
        positions = np.clip(attractors + jumps, low, high)
        found = costs(positions)
        bests = np.where((found < best_costs)[:, None], positions, bests)
        best_costs = np.minimum(found, best_costs)
    return bests[best_costs.argmin()]
