import numpy as np
import pytest
import scipy.linalg

from bioview.skeleton.lds import Lds, identify
from bioview.skeleton.martin import (
    UNMATCHED_STATE,
    distance_terms,
    hybrid,
    hybrid_kernel,
    observe,
    squared_martin_distances,
    typical,
)


def observability(A, C):
    # Equation 3, cut where 0.99**k falls below 1e-8.
    blocks = [C.astype(float)]
    for _ in range(2000):
        blocks.append(blocks[-1] @ A)
    return np.vstack(blocks)


def from_angles(first, second):
    angles = scipy.linalg.subspace_angles(observability(*first), observability(*second))
    return -2 * np.log(np.cos(angles)).sum()


def walks(count, order=5, width=12, dtype=float, seed=0):
    steps = np.random.default_rng(seed).normal(size=(count, 20, width))
    return identify(steps.cumsum(axis=1).astype(dtype), order)


def between(first, second):
    systems = [observe(Lds(np.zeros(len(C)), C, A)) for A, C in (first, second)]
    return squared_martin_distances(*systems).item()


@pytest.mark.parametrize(("order", "dtype"), [(5, np.float32), (5, float), (2, float)])
def test_matches_subspace_angles(order, dtype):
    systems = walks(70, order, dtype=dtype)
    distances = squared_martin_distances(observe(systems))
    for i, j in [(0, 1), (5, 63), (64, 2), (69, 66)]:
        expected = from_angles((systems.A[i], systems.C[i]), (systems.A[j], systems.C[j]))
        assert distances[i, j] == pytest.approx(expected, abs=1e-3)


def test_two_poles_have_a_closed_form():
    a, b = 0.9, -0.3
    expected = np.log((1 - a * b) ** 2 / ((1 - a * a) * (1 - b * b)))
    one = np.ones((1, 1))
    assert between((a * one, one), (b * one, 3 * one)) == pytest.approx(expected)


def test_a_defective_step_is_as_good_as_any():
    rng = np.random.default_rng(1)
    jordan = (0.9 * np.eye(5) + 0.2 * np.eye(5, k=1), rng.normal(size=(8, 5)))
    nilpotent = (np.eye(5, k=1), rng.normal(size=(8, 5)))
    assert between(jordan, nilpotent) == pytest.approx(from_angles(jordan, nilpotent), abs=1e-6)


def test_the_basis_of_the_states_does_not_matter():
    systems, basis = walks(1), np.random.default_rng(2).normal(size=(5, 5))
    A, C = systems.A[0], systems.C[0]
    changed = (np.linalg.solve(basis, A @ basis), C @ basis)
    assert between((A, C), changed) == pytest.approx(0, abs=1e-6)


def test_one_set_against_itself_equals_two_sets():
    systems = observe(walks(70))
    assert distance_terms(systems) == pytest.approx(distance_terms(systems, systems), abs=1e-4)


def test_still_and_rigid_parts_have_finite_distances():
    series = np.random.default_rng(3).normal(size=(4, 20, 12))
    series[0], series[1], series[2, :, 2:] = 0, 1, 0
    systems = identify(series, 5)
    observed = observe(systems)
    distances = squared_martin_distances(observed, observed)
    rigid = (systems.A[2, :2, :2], systems.C[2, :, :2])
    shared = from_angles(rigid, (systems.A[3], systems.C[3]))
    assert distances[0] == pytest.approx(np.array([0, 0, 2, 5]) * UNMATCHED_STATE, abs=1e-6)
    assert distances[[2, 3], [3, 2]] == pytest.approx(shared + 3 * UNMATCHED_STATE, abs=1e-2)


def test_systems_at_right_angles_are_far_but_finite():
    A = np.diag([0.5, 0.2])
    assert 50 < between((A, np.eye(4)[:, :2]), (A, np.eye(4)[:, 2:])) < 100


def test_an_unstable_system_is_refused():
    with pytest.raises(ValueError, match="stable"):
        observe(Lds(np.zeros(2), np.eye(2), np.eye(2)))


def test_the_hybrid_weighs_dynamics_and_means_equally():
    systems = walks(6)
    distances = distance_terms(observe(systems))
    apart = np.linalg.norm(systems.mean[:, None] - systems.mean, axis=2)
    martin = np.sqrt(squared_martin_distances(observe(systems)))
    pairs = ~np.eye(6, dtype=bool)
    expected = (martin / martin[pairs].mean() + apart / apart[pairs].mean()) / 2
    assert hybrid(distances, typical(distances)) == pytest.approx(expected, rel=1e-5)


def test_identical_training_systems_give_a_kernel_of_ones():
    distances = distance_terms(observe(identify(np.ones((3, 8, 12)), 5)))
    assert hybrid_kernel(distances, typical(distances)) == pytest.approx(np.ones((3, 3)))
