"""Gabor energies and active basis templates, on drawn bars whose places are known."""

import cv2
import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.signal import correlate2d

from bioview.video.active_basis import likeliest_weights, shared_sketch, weighed
from bioview.video.gabor import DICTIONARY, energies, whitened
from bioview.video.maps import ANGLES, mirrored_form

TEE = [((16, 16), (48, 16)), ((32, 16), (32, 52))]
CROSS = [((14, 14), (50, 50)), ((14, 50), (50, 14))]


def drawn(lines, shift=(0, 0)):
    crop = np.full((64, 64), 60, np.uint8)
    for ends in lines:
        cv2.line(crop, *(np.add(end, shift).tolist() for end in ends), 200, 2, cv2.LINE_AA)
    return crop.astype(np.float32)


def form_of(crop):
    return np.rint(255 * np.sqrt(whitened(energies(crop)))).astype(np.uint8)


@pytest.fixture(scope="module")
def templates():
    stacks = [
        np.array([form_of(drawn(lines, (step, -step))) for step in (-1, 0, 1)])
        for lines in (TEE, CROSS)
    ]
    return weighed([shared_sketch(forms, 12) for forms in stacks], np.vstack(stacks))


def test_energies_are_those_of_scipys_correlation():
    crop = np.random.default_rng(0).uniform(0, 255, (64, 64)).astype(np.float32)
    centred = correlate2d(crop, np.full((2, 2), 0.25), "valid")
    expected = np.abs(correlate2d(centred, DICTIONARY[1, 3], "same")) ** 2
    np.testing.assert_allclose(
        energies(crop)[1, 3, 3:-3, 3:-3], expected[6:-6:2, 6:-6:2], rtol=1e-3, atol=0.1
    )


@pytest.mark.parametrize("angle", range(len(ANGLES)))
def test_a_bar_excites_the_channel_of_its_own_angle(angle):
    along = 25 * np.array([np.cos(ANGLES[angle]), np.sin(ANGLES[angle])])
    bar = drawn([np.rint([32 - along, 32 + along]).astype(int)])
    assert energies(bar).sum(axis=(0, 2, 3)).argmax() == angle


def test_mirrored_maps_are_those_of_the_mirror_image():
    crop = drawn([((10, 12), (40, 25)), ((20, 30), (28, 60))])
    np.testing.assert_allclose(mirrored_form(energies(crop)), energies(crop[:, ::-1]), atol=1)


def test_the_shared_sketch_keeps_the_common_shape_and_not_the_clutter():
    rng = np.random.default_rng(0)
    crops = [
        drawn([*TEE, (place := rng.integers(4, 54, 2), place + 8)], rng.integers(-2, 3, 2))
        for _ in range(10)
    ]
    elements, means = shared_sketch(np.array([form_of(crop) for crop in crops]), 8)
    _, angles, rows, columns = elements.T
    on_top = np.isin(angles, (7, 0, 1)) & (np.abs(2 * rows - 16) <= 6)
    on_stem = np.isin(angles, (3, 4, 5)) & (np.abs(2 * columns - 32) <= 6)
    assert (on_top | on_stem).all() and on_top.any() and on_stem.any()
    assert len(np.unique(elements, axis=0)) == 8
    assert (np.diff(means) <= 0).all()


def test_weights_maximise_the_likelihood():
    counts, levels = np.exp(-np.arange(256) / 40), np.linspace(0, 1, 256)

    def log_phi(delta):
        return np.log(np.average(np.exp(delta * levels), weights=counts))

    best = minimize_scalar(lambda delta: log_phi(delta) - 0.6 * delta).x
    found = likeliest_weights(np.array([0.6]), counts)
    np.testing.assert_allclose(np.ravel(found), [best, log_phi(best)], atol=0.01)


def test_the_match_is_equation_3_with_each_element_free_to_shift(templates):
    form = np.random.default_rng(0).integers(0, 256, (2, 8, 32, 32), np.uint8)
    total = -templates.normalisers[1]
    for (scale, angle, row, column), delta in zip(
        templates.elements[1], templates.weights[1], strict=True
    ):
        down, right = np.cos(ANGLES[angle]), -np.sin(ANGLES[angle])
        total += delta * max(
            form[scale, (angle + turn) % 8, row + round(k * down), column + round(k * right)] / 255
            for turn in (-1, 0, 1)
            for k in range(-2, 3)
        )
    assert templates.match(form)[0][1, 24] == pytest.approx(total, abs=1e-3)


def test_each_template_prefers_its_shape_wherever_it_stands(templates):
    tee, cross = (templates.match(form_of(drawn(s, (5, -4))))[0].max(axis=1) for s in (TEE, CROSS))
    assert tee[0] > max(tee[1], cross[0], 0)
    assert cross[1] > max(cross[0], tee[1], 0)


def test_the_flow_steers_a_template_after_a_shape_that_jumps(templates):
    forms = np.array([form_of(drawn(TEE, (x, 0))) for x in (-8, 8)])
    steered, astray = (
        templates.follow(forms, np.array([(0, 0), (drift, 0)]))[0][:, 0] for drift in (8, -8)
    )
    assert steered[1] > 0.8 * steered[0] > 0
    assert astray[1] < 0.7 * steered[1]


def test_matched_strokes_lie_on_the_shape_as_it_is_seen(templates):
    _, strokes = templates.best_sketch(form_of(drawn(TEE, (4, 5))), np.array([0, 1]))
    x_px, y_px = 64 * strokes[:, :2].T
    assert (np.minimum(np.abs(x_px - 36), np.abs(y_px - 21)) < 3).all()
