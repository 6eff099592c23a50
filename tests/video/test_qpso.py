"""QPSO on functions whose optima are known, and its centroidal start."""

import numpy as np
import pytest
from scipy.optimize import rosen
from scipy.spatial.distance import cdist

from bioview.video.qpso import centroidal_points, minimise


def rastrigin(x):
    return (x**2 + 10 - 10 * np.cos(2 * np.pi * x)).sum(axis=1)


def ackley(x):
    funnel = 20 * np.exp(-0.2 * np.sqrt((x**2).mean(axis=1)))
    return 20 + np.e - funnel - np.exp(np.cos(2 * np.pi * x).mean(axis=1))


@pytest.mark.parametrize(
    ("cost", "optimum", "tolerance"),
    [
        (lambda x: ((x - np.arange(10) / 3) ** 2).sum(axis=1), np.arange(10) / 3, 1e-4),
        (lambda x: rastrigin(x - 1.5), [1.5, 1.5], 1e-3),
        (lambda x: ackley(x + 2), [-2] * 5, 1e-3),
        (lambda x: rosen(x.T), [1, 1], 0.05),
        (lambda x: x.sum(axis=1), [-5] * 3, 1e-9),
    ],
    ids=["sphere", "rastrigin", "ackley", "rosenbrock", "corner"],
)
def test_known_optima_are_found(cost, optimum, tolerance):
    limit = np.full(len(optimum), 5.0)
    found = minimise(cost, -limit, limit, np.random.default_rng(0))
    np.testing.assert_allclose(found, optimum, atol=tolerance)


def test_the_tessellation_of_a_line_is_evenly_spaced():
    points = centroidal_points(4, 1, np.random.default_rng(0), rounds=300)
    np.testing.assert_allclose(np.sort(points[:, 0]), [1 / 8, 3 / 8, 5 / 8, 7 / 8], atol=0.025)


def test_each_generator_is_the_centroid_of_its_cell():
    points = centroidal_points(20, 2, np.random.default_rng(1))
    grid = (np.indices((200, 200)).reshape(2, -1).T + 0.5) / 200
    cells = cdist(grid, points).argmin(axis=1)
    centroids = [grid[cells == cell].mean(axis=0) for cell in range(20)]
    np.testing.assert_allclose(points, centroids, atol=0.02)
