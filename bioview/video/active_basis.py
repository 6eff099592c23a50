"""Active basis templates (Wu et al. 2010; Yousefi and Loo, section 3.1).

A template is a few Gabor wavelets. Each may shift along its normal and turn a little to fit a
picture. Pictures come as the paper preset's `Sight.form`: scales x angles x rows x columns.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bioview.core.arrays import Bools, Floats, Ints
from bioview.video.gabor import CELLS, DICTIONARY, STRIDE_PX, WAVELENGTHS_PX
from bioview.video.maps import ANGLES, CROP_PX

ELEMENTS = 50
SHIFT = 2
"""How many cells an element may move along its normal."""
ROAM = 3
"""How many cells a whole template may move from the middle of the crop."""

_STEER = 1.5
"""A template is looked for within so many cells of where the flow has carried it."""
_OVERLAP = 0.1
"""The squared correlation above which a chosen wavelet explains another one away."""
_INHIBITED = 5
_MARGIN = SHIFT + _INHIBITED
_INSIDE = slice(_MARGIN, -_MARGIN)
_DELTAS = np.linspace(0, 12, 241)
_NORMALS = np.column_stack([np.cos(ANGLES), -np.sin(ANGLES)])
_SHIFTS = np.rint(_NORMALS[:, None] * np.arange(-SHIFT, SHIFT + 1)[:, None]).astype(int)
"""Angles x steps x 2: rows and columns along each angle's normal."""
_PLACES = np.indices((2 * ROAM + 1,) * 2).reshape(2, -1).T - ROAM

Forms = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Templates:
    elements: Ints
    """Templates x elements x 4: the scale, angle, row and column of each wavelet."""
    weights: Floats
    """Templates x elements: the deltas of equation 3."""
    normalisers: Floats
    """For each template, the sum of equation 3's log Phi."""

    def strokes(self, template: int) -> Floats:
        return _as_strokes(self.elements[template], self.weights[template])

    def match(self, form: Forms) -> tuple[Floats, Forms]:
        """Equation 3 as templates x places, and the responses as templates x elements x places."""
        return self._match(_shifted_maxima(_padded(form)))

    def _match(self, maxima: Forms) -> tuple[Floats, Forms]:
        found = maxima.ravel()[self._cells]
        sums = (self.weights[:, None] @ found.astype(np.float32))[:, 0] / 255
        return sums - self.normalisers[:, None], found

    @cached_property
    def _cells(self) -> Ints:
        """Templates x elements x places: indices into flat, padded maps."""
        side = CELLS + 2 * _MARGIN
        strides = np.array([len(ANGLES) * side * side, side * side, side, 1])
        return (self.elements @ strides)[..., None] + (_PLACES + _MARGIN) @ strides[2:]

    def follow(self, forms: Forms, drifts: Floats) -> tuple[Floats, Floats]:
        """Equation 4 from frame to frame: scores as frames x templates, and all the responses.

        The first frame is searched everywhere. `drifts` has each frame's flow, x and y in cells.
        """
        everyone = np.arange(len(self.weights))
        scores, responses, best = [], [], None
        for maxima, drift in zip(_shifted_maxima(_padded(forms)), drifts, strict=True):
            matches, found = self._match(maxima)
            if best is not None:
                expected = np.clip(_PLACES[best] + drift[::-1], -ROAM, ROAM)
                matches[np.abs(_PLACES - expected[:, None]).max(axis=2) > _STEER] = -np.inf
            best = matches.argmax(axis=1)
            scores.append(matches[everyone, best])
            responses.append(found[everyone, :, best].ravel())
        return np.array(scores), np.array(responses) * np.float32(1 / 255)

    def best_sketch(self, form: Forms, among: Ints) -> tuple[float, Floats]:
        """The best score of some templates, and that template's strokes as they moved to fit."""
        matches = self.match(form)[0][among]
        template, place = np.unravel_index(matches.argmax(), matches.shape)
        placed = self.elements[among[template]] + np.append((0, 0), _PLACES[place] + _MARGIN)
        padded = _padded(form)
        moved = np.array([_best_shifts(padded[None], element)[0] for element in placed])
        strokes = _as_strokes(moved - (0, 0, _MARGIN, _MARGIN), padded[tuple(moved.T)] / 255)
        return float(matches.max()), strokes


def weighed(sketches: list[tuple[Ints, Floats]], background: Forms) -> Templates:
    """Templates from shared sketches, weighed against the responses all over some pictures."""
    maxima = _shifted_maxima(_padded(background))[..., _INSIDE, _INSIDE]
    counts = 1 + np.bincount(maxima.ravel(), minlength=256)
    weights, normalisers = likeliest_weights(np.array([means for _, means in sketches]), counts)
    elements = np.array([elements for elements, _ in sketches], np.int16)
    return Templates(elements, weights.astype(np.float32), normalisers.sum(axis=1))


def shared_sketch(forms: Forms, count: int = ELEMENTS) -> tuple[Ints, Floats]:
    """Matching pursuit on up to 257 pictures at once: elements x 4, and their mean responses."""
    left = _padded(forms)
    elements, means = [], []
    for _ in range(count):
        totals = _shifted_maxima(left).sum(axis=0, dtype=np.uint16)[..., _INSIDE, _INSIDE]
        element = np.array(np.unravel_index(totals.argmax(), totals.shape))
        elements.append(element)
        means.append(totals.max() / (255 * len(forms)))
        element = element + np.array((0, 0, _MARGIN, _MARGIN))
        for maps, (scale, angle, row, column) in zip(
            left, _best_shifts(left, element), strict=True
        ):
            maps[:, :, _around(row, _INHIBITED), _around(column, _INHIBITED)] *= _apart(
                scale, angle
            )
    return np.array(elements), np.array(means)


def likeliest_weights(means: Floats, counts: NDArray[Any]) -> tuple[Floats, Floats]:
    """Delta and log Phi of the exponential models that have these mean responses.

    Such a model tilts the background, whose histogram of responses from 0 to 1 is `counts`.
    """
    levels = np.linspace(0, 1, len(counts))
    tilted = np.exp(_DELTAS[:, None] * levels) * counts / counts.sum()
    deltas = np.interp(means, tilted @ levels / tilted.sum(axis=1), _DELTAS)
    return deltas, np.interp(deltas, _DELTAS, np.log(tilted.sum(axis=1)))


def _padded(forms: Forms) -> Forms:
    padded = np.zeros((*forms.shape[:-2], CELLS + 2 * _MARGIN, CELLS + 2 * _MARGIN), np.uint8)
    padded[..., _INSIDE, _INSIDE] = forms
    return padded


def _around(middle: int, reach: int) -> slice:
    return slice(middle - reach, middle + reach + 1)


def _shifted_maxima(padded: Forms) -> Forms:
    """For each element, the best response among its shifts and turns: the complex cells."""
    maxima = np.empty_like(padded)
    for angle, steps in enumerate((_SHIFTS[:, SHIFT + 1 :] @ (padded.shape[-1], 1)).tolist()):
        turns = [padded[..., (angle + turn) % len(ANGLES), :, :] for turn in (-1, 0, 1)]
        # Shifting the flat array is far quicker, and the margins keep its rows and maps apart.
        turned = np.maximum(np.maximum(turns[0], turns[1]), turns[2]).ravel()
        best = turned.copy()
        for step in map(abs, steps):
            np.maximum(best[step:], turned[:-step], out=best[step:])
            np.maximum(best[:-step], turned[step:], out=best[:-step])
        maxima[..., angle, :, :] = best.reshape(turns[0].shape)
    return maxima


def _best_shifts(padded: Forms, element: Ints) -> Ints:
    """Pictures x 4: where an element moves to in each."""
    scale, angle, *place = element.tolist()
    options = np.array([
        (scale, (angle + turn) % len(ANGLES), *(place + shift))
        for turn in (0, -1, 1)
        for shift in _SHIFTS[angle]
    ])  # fmt: skip
    return options[padded[:, *options.T].argmax(axis=1)]


@cache
def _apart(scale: int, angle: int) -> Bools:
    """Scales x angles x rows x columns: the wavelets nearby that hardly overlap this one."""
    wavelet = np.pad(DICTIONARY[scale, angle], _INHIBITED * STRIDE_PX)
    windows = sliding_window_view(wavelet, DICTIONARY.shape[2:])[::STRIDE_PX, ::STRIDE_PX]
    products = (
        np.tensordot(others, own, ((2, 3), (2, 3)))
        for others in (DICTIONARY.real, DICTIONARY.imag)
        for own in (windows.real, windows.imag)
    )
    return np.square(list(products)).sum(axis=0) / 2 <= _OVERLAP


def _as_strokes(elements: Ints, strengths: Floats) -> Floats:
    """Rows as in `overlays.Prototype`."""
    scales, angles, rows, columns = elements.T
    lengths = 1.3 * np.array(WAVELENGTHS_PX)[scales] / CROP_PX
    strengths = strengths / max(strengths.max(), 1e-9)
    places = (np.column_stack([columns, rows]) + 0.5) / CELLS
    return np.column_stack([places, ANGLES[angles], lengths, strengths])
