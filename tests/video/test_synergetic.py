"""Melting and the order parameters' dynamics, against scikit-learn and SciPy."""

import numpy as np
from scipy.integrate import solve_ivp
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge

from bioview.video.paper_pathways import attended
from bioview.video.paper_training import ATTENTION_LIMITS, tuned_attention
from bioview.video.synergetic import compete, evolve, melt, melt_overlaps, normalised

PATTERNS = normalised(np.random.default_rng(0).normal(size=(12, 40)))
CLASSES = np.eye(3)[np.arange(12) % 3]


def test_patterns_get_zero_mean_and_unit_length():
    np.testing.assert_allclose(PATTERNS.sum(axis=1), 0, atol=1e-12)
    np.testing.assert_allclose(np.linalg.norm(PATTERNS, axis=1), 1, atol=1e-6)


def test_without_penalties_adjoints_are_orthonormal_to_their_prototypes():
    np.testing.assert_allclose(melt(PATTERNS, np.eye(12), 0, 0) @ PATTERNS.T, np.eye(12), atol=1e-9)


def test_melting_is_ridge_regression_with_one_constant_input():
    inputs = np.column_stack([PATTERNS, np.full(12, np.sqrt(0.05))])
    ridge = Ridge(0.3, fit_intercept=False).fit(inputs, CLASSES)
    np.testing.assert_allclose(melt(PATTERNS, CLASSES, 0.05, 0.3), ridge.coef_[:, :-1], atol=1e-9)


def test_held_out_order_parameters_are_those_of_really_leaving_the_group_out():
    groups = np.arange(12) // 4
    _, held_out = melt_overlaps(PATTERNS @ PATTERNS.T, CLASSES, groups, 0, 0.2)
    for group in range(3):
        out = groups == group
        refitted = KernelRidge(alpha=0.2).fit(PATTERNS[~out], CLASSES[~out])
        np.testing.assert_allclose(held_out[out], refitted.predict(PATTERNS[out]), atol=1e-9)


def test_the_dynamics_follow_the_kinetic_equation():
    start, attention = np.array([0.5, 0.45, 0.1]), np.array([0.9, 1.1, 1.0])

    def kinetic(_, e):
        others = [sum(e[j] ** 2 for j in range(3) if j != k) for k in range(3)]
        return attention * e - others * e - (e**2).sum() * e

    exact = solve_ivp(kinetic, (0, 4), start, rtol=1e-9, atol=1e-9).y[:, -1]
    np.testing.assert_allclose(evolve(start, attention, 4000, 0.001), exact, atol=1e-3)


def test_the_largest_wins_when_balanced_and_attention_can_overturn_it():
    memberships = np.array([0.30, 0.33, 0.05])
    np.testing.assert_allclose(compete(memberships, steps=200)[-1], [0, 1, 0], atol=1e-3)
    biased = compete(memberships, np.array([1.2, 0.8, 1]), steps=200)[-1]
    np.testing.assert_allclose(biased, [np.sqrt(1.2), 0, 0], atol=1e-3)


def test_tuned_attention_repairs_an_action_that_always_comes_second():
    actions = np.arange(90) % 3
    order = np.array([[0.9, 0.2, 0.1], [0.55, 0.5, 0.1], [0.1, 0.1, 0.9]])[actions]
    attention = tuned_attention(order, actions)
    assert (order.argmax(axis=1) == actions).mean() < 0.7
    assert (attended(order, attention).argmax(axis=1) == actions).all()
    assert ATTENTION_LIMITS[0] <= attention.min() <= attention.max() <= ATTENTION_LIMITS[1]
