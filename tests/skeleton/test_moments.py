from functools import partial

import numpy as np
import pytest
from scipy.linalg import fractional_matrix_power
from scipy.ndimage import gaussian_filter1d

from bioview.core.parts import PART_INDEX, PARTS
from bioview.skeleton.lanes import LANES, fourth_roots
from bioview.skeleton.moment_machine import Examples, fit_moment_machine
from bioview.skeleton.moments import FRAMES, ROOT_SIZE, SPANS, Tracing, describe, fit_state_maps


def wandering(count, seed=0):
    steps = np.random.default_rng(seed).normal(0, 0.05, (count, FRAMES, 20, 3))
    return steps.cumsum(axis=1).astype(np.float32)


def test_fourth_roots_agree_with_scipy():
    factors = np.random.default_rng(0).normal(size=(LANES, 12, 20)) * np.geomspace(1, 0.1, 20)
    matrices = factors @ factors.transpose(0, 2, 1)
    roots = fourth_roots(np.ascontiguousarray(matrices.transpose(1, 2, 0), np.float32))
    expected = [fractional_matrix_power(matrix, 0.25) for matrix in matrices]
    assert roots.transpose(2, 0, 1) == pytest.approx(np.array(expected), abs=0.02)


def test_distances_between_descriptions_are_those_between_roots_of_covariances():
    postures, part = wandering(2), PART_INDEX["FullBody"]
    maps = fit_state_maps(wandering(20, seed=1))
    cells, tracing = np.array([part * len(SPANS)]), Tracing(1.5, 10, 50)
    first, second = describe(postures, maps, cells, tracing)[0, :, :ROOT_SIZE]
    blur = partial(gaussian_filter1d, sigma=1.5, axis=0, mode="constant")
    roots = []
    for raw in postures.reshape(2, FRAMES, -1) @ maps[part].T:
        states = blur(raw) / blur(np.ones_like(raw))
        padded = np.pad(states, ((1, 1), (0, 0)), "edge")
        steps = (padded[2:] - padded[:-2]) / 2
        weights = np.sqrt(1 + 50 * np.linalg.norm(steps, axis=1))
        series = np.hstack([states, 10 * steps / weights[:, None]])
        roots.append(fractional_matrix_power(np.cov(series.T, bias=True, aweights=weights), 0.25))
    assert np.linalg.norm(first - second) == pytest.approx(
        np.linalg.norm(roots[0] - roots[1]), 0.02
    )


def test_a_still_body_has_a_finite_description():
    maps = fit_state_maps(wandering(20))
    still = np.ones((1, FRAMES, 20, 3), np.float32)
    assert np.isfinite(describe(still, maps, np.arange(len(PARTS) * len(SPANS)), Tracing())).all()


def test_the_weights_and_contributions_find_the_one_bone_that_tells_actions_apart():
    knee = 17
    postures, labels = wandering(120), np.arange(120) % 2
    postures[labels == 1, :, knee, 2] += np.sin(np.arange(FRAMES))
    examples = Examples(
        postures[:80], np.eye(2, dtype="f4")[labels[:80]], np.arange(80) % 5, np.arange(80)
    )
    allowed = np.ones((len(PARTS), len(SPANS)), bool)
    machine, held_out = fit_moment_machine(examples, allowed, lambda *_: None)
    holders = [knee in part.joints[1:] for part in PARTS]
    assert machine.weights.sum() == pytest.approx(1)
    assert machine.weights[holders].sum() > 0.7
    assert (held_out.argmax(axis=1) == labels[:80]).all()
    scores = machine.scores(postures[80:])
    assert (scores.argmax(axis=1) == labels[80:]).all()
    shares = machine.contributions(postures[80:], postures[80:]).sum(axis=(2, 3))
    assert machine.baseline + shares == pytest.approx(scores, abs=1e-3)
