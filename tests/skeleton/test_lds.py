import numpy as np
import pytest
import scipy.linalg

from bioview.skeleton.lds import identify, identify_windows


def rotation(radius, angle):
    return radius * np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def test_recovers_a_system_with_known_parameters():
    rng = np.random.default_rng(0)
    A = scipy.linalg.block_diag(rotation(0.95, 0.5), rotation(0.8, 1.7), 0.6)
    C, mean = rng.normal(size=(30, 5)), rng.normal(size=30)
    states = [np.zeros(5)]
    for _ in range(799):
        states.append(A @ states[-1] + rng.normal(size=5))
    found = identify(mean + np.array(states) @ C.T, 5)
    poles = np.sort_complex(np.linalg.eigvals(found.A))
    assert poles == pytest.approx(np.sort_complex(np.linalg.eigvals(A)), abs=0.06)
    assert scipy.linalg.subspace_angles(found.C, C).max() < 1e-6
    assert found.mean == pytest.approx(mean + np.mean(states, axis=0) @ C.T)


def test_matches_the_svd_and_least_squares():
    series = np.random.default_rng(1).normal(size=(12, 40)) + 5
    centred = series - series.mean(axis=0)
    C = np.linalg.svd(centred)[2][:3].T
    states = centred @ C
    A = np.linalg.lstsq(states[:-1], states[1:])[0].T
    found = identify(series, 3)
    assert pytest.approx(C @ A @ C.T, abs=1e-9) == found.C @ found.A @ found.C.T


def test_batches_and_windows_match_single_fits():
    series = np.random.default_rng(2).normal(size=(2, 3, 24, 7))
    late = identify_windows(series, [slice(4, 12), slice(12, 24)], 2)[1]
    alone = identify(series[1, 2, 12:], 2)
    assert late.mean[1, 2] == pytest.approx(alone.mean)
    assert np.abs(late.A[1, 2]) == pytest.approx(np.abs(alone.A))
    assert np.abs(late.C[1, 2]) == pytest.approx(np.abs(alone.C))


def test_a_growing_series_gets_a_stable_system():
    found = identify(np.outer(1.5 ** np.arange(20), [1, 2, 3]), 2)
    assert np.abs(np.linalg.eigvals(found.A)).max() == pytest.approx(0.99)


@pytest.mark.parametrize(
    ("series", "states"),
    [
        (np.zeros((9, 4)), 0),
        (np.full((9, 4), 0.1, np.float32), 0),
        (np.ones((1, 4)), 0),
        (np.eye(3), 2),
        (np.sin(np.arange(30))[:, None], 1),
    ],
)
def test_spare_states_are_zero(series, states):
    found = identify(series, 5)
    assert pytest.approx(np.diag(np.arange(5) < states) * 1.0, abs=1e-6) == found.C.T @ found.C
    assert np.isfinite(found.A).all()
    assert not found.A[states:].any()
