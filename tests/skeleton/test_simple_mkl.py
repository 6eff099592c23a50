import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.svm import SVC

from bioview.core.errors import Cancelled
from bioview.skeleton.simple_mkl import simple_mkl
from bioview.skeleton.svm import fit_svms, one_against_rest

LABELS = np.arange(30) % 3
TARGETS = one_against_rest(LABELS, 3)


def kernels_of(signals, seed=0):
    """One RBF kernel for each noisy view of the labels."""
    rng = np.random.default_rng(seed)
    views = [signal * np.eye(3)[LABELS] + rng.normal(size=(30, 3)) for signal in signals]
    return np.array([np.exp(-((x[:, None] - x) ** 2).sum(axis=2) / 8) for x in views])


def libsvm_objective(kernel, cost):
    total = 0
    for targets in TARGETS:
        svc = SVC(C=cost, kernel="precomputed", tol=1e-8).fit(kernel, targets)
        duals, support = svc.dual_coef_[0], np.ix_(svc.support_, svc.support_)
        total += np.abs(duals).sum() - duals @ kernel[support] @ duals / 2
    return total


@pytest.mark.parametrize("cost", [0.5, 100])
def test_machines_match_libsvm_from_any_start(cost):
    kernel, other = kernels_of([2, 0])
    svcs = [SVC(C=cost, kernel="precomputed", tol=1e-8).fit(kernel, row) for row in TARGETS]
    expected = np.array([svc.decision_function(kernel) for svc in svcs])
    for start in (None, fit_svms(other, TARGETS, cost)):
        svms = fit_svms(kernel, TARGETS, cost, start)
        assert svms.duals @ kernel + svms.bias[:, None] == pytest.approx(expected, abs=5e-3)
        assert svms.objective == pytest.approx(libsvm_objective(kernel, cost), rel=1e-5)


def test_background_is_a_negative_for_every_action():
    assert one_against_rest(np.array([1, -1, 0]), 2).tolist() == [[-1, -1, 1], [1, -1, -1]]


def test_a_machine_with_one_sign_of_target_answers_that_sign():
    svms = fit_svms(np.eye(3), np.array([[1.0, 1, 1], [-1, -1, -1]]), 10)
    assert svms.bias.tolist() == [1, -1]
    assert not svms.duals.any()


def test_reaches_the_optimum_of_a_general_solver():
    kernels = kernels_of([2, 1.5, 1.5, 0, 0])
    optimum = minimize(
        lambda weights: libsvm_objective(np.tensordot(weights, kernels, 1), 2),
        np.full(5, 0.2),
        method="SLSQP",
        bounds=[(0, 1)] * 5,
        constraints={"type": "eq", "fun": lambda weights: weights.sum() - 1},
        options={"eps": 1e-4},
    )
    found = simple_mkl(kernels, TARGETS, 2, tolerance=1e-3)
    assert found.gap <= 1e-3
    assert found.svms.objective == pytest.approx(optimum.fun, rel=1e-3)
    assert found.weights == pytest.approx(optimum.x, abs=0.02)


def test_drops_the_kernels_that_hold_only_noise():
    found = simple_mkl(kernels_of([0] * 20 + [6]), TARGETS)
    assert found.weights.sum() == pytest.approx(1)
    assert found.weights[-1] > 0.8
    assert (found.weights == 0).sum() >= 10


def test_indefinite_kernels_still_end_lower_than_they_start():
    noise = np.random.default_rng(1).normal(0, 0.1, (6, 30, 30))
    kernels = kernels_of([4, 0, 0, 1, 0, 0]) + noise + noise.mT
    assert np.linalg.eigvalsh(kernels).min(axis=1).max() < -0.5
    found = simple_mkl(kernels, TARGETS, 1)
    assert found.svms.objective < fit_svms(kernels.mean(axis=0), TARGETS, 1).objective
    assert found.weights.min() >= 0
    assert found.weights.argmax() == 0


def test_progress_can_cancel():
    def cancel(stage, done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        simple_mkl(kernels_of([1, 0]), TARGETS, progress=cancel)
