"""Gaussian snapshot neurons, melted by the synergetic network: the default's one classifier."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bioview.core.arrays import Floats, Ints
from bioview.core.sight import Sight
from bioview.video.glimpses import Example, Glimpses, evenly
from bioview.video.maps import mirrored_form, mirrored_motion
from bioview.video.synergetic import melt_overlaps

TRACE_S = 1.0
"""How far back a frame's traces reach."""

_COMPONENTS = 128
_BASIS_FRAMES = 700
_PENALTY = 0.15
_BLOCK_S = 4.0


@dataclass(frozen=True)
class Layer:
    """One kind of map, and how its neurons read it."""

    maps: Callable[[Sequence[Any]], Floats]
    mirrored: Callable[[NDArray[Any]], NDArray[Any]]
    traces_s: tuple[float, ...]
    """The time constants of its leaky means."""
    sharpness: float


LAYERS = {
    "edges": Layer(
        lambda sights: np.array([s.form[:2] for s in sights], np.float32),
        mirrored_form,
        (0.01, 0.25),
        2.0,
    ),
    "limbs": Layer(
        lambda sights: np.array([s.form[2] for s in sights], np.float32),
        mirrored_form,
        (0.01, 0.25),
        1.0,
    ),
    "flow": Layer(
        lambda sights: np.sqrt(np.array([s.motion for s in sights], np.float32)),
        mirrored_motion,
        (0.01, 0.12, 0.4),
        2.0,
    ),
}


@dataclass(frozen=True, eq=False)
class Packed:
    """A matrix at one byte a value, which keeps model files small."""

    values: NDArray[np.int8]
    steps: Floats
    """For each column."""

    @classmethod
    def of(cls, matrix: Floats) -> "Packed":
        steps = np.maximum(np.abs(matrix).max(axis=0) / 127, 1e-12).astype(np.float32)
        return cls(np.rint(matrix / steps).astype(np.int8), steps)

    @cached_property
    def matrix(self) -> Floats:
        return self.values * self.steps


@dataclass(frozen=True, eq=False)
class Snapshots:
    layer: str
    either_side: bool
    """Whether a movement and its mirror image are the same action."""
    basis: Packed
    """Cells x components: the main directions of the layer's maps."""
    snapshots: Packed
    spread: float
    weights: Floats
    """Snapshots x actions."""

    @cached_property
    def _squares(self) -> Floats:
        return np.einsum("rd,rd->r", self.snapshots.matrix, self.snapshots.matrix)

    def scores(self, glimpses: Glimpses, rows: Ints) -> Floats:
        """Rows x actions: order parameters, each from its frame and the frames before it."""
        patterns = _patterns(LAYERS[self.layer], self.basis.matrix, glimpses, rows)
        return self._responses(patterns) @ self.weights

    def _responses(self, patterns: Floats) -> Floats:
        sides, snapshots = patterns[: 1 + self.either_side], self.snapshots.matrix
        squares = np.einsum("srd,srd->sr", sides, sides)[..., None] + self._squares
        products = (sides.reshape(-1, sides.shape[-1]) @ snapshots.T).reshape(squares.shape)
        return np.exp((2 * products - squares) / np.float32(self.spread)).sum(axis=0)


def fit_snapshots(
    name: str, examples: Sequence[Example], classes: Floats, groups: Ints, either_side: bool
) -> tuple[Snapshots, Floats]:
    """One neuron for each row of the examples, and those rows' scores with their group left out."""
    layer = LAYERS[name]
    sights = [sight for example in examples for sight in example.sights]
    basis = _basis(layer, [sights[i] for i in evenly(np.arange(len(sights)), _BASIS_FRAMES)])
    patterns = np.hstack([_patterns(layer, basis.matrix, e.glimpses, e.rows) for e in examples])
    # The floor keeps the neurons broad when every snapshot is much the same.
    spread = max(2 * float(patterns.var(axis=(0, 1)).sum()), 0.1) / layer.sharpness
    neurons = Snapshots(name, either_side, basis, Packed.of(patterns[0]), spread, classes)
    overlaps = neurons._responses(patterns)
    weights, held_out = melt_overlaps((overlaps + overlaps.T) / 2, classes, groups, 0, _PENALTY)
    return replace(neurons, weights=weights.astype(np.float32)), held_out


def _both_sides(layer: Layer, sights: Sequence[Sight]) -> Floats:
    """2 x frames x cells: as seen, and mirrored."""
    maps = layer.maps(sights)
    return np.array([maps, layer.mirrored(maps)]).reshape(2, len(maps), -1)


def _basis(layer: Layer, sights: Sequence[Sight]) -> Packed:
    """An orthonormal basis near the main components, by subspace iteration."""
    rows = _unit(np.vstack(list(_both_sides(layer, sights))))
    basis = np.random.default_rng(0).standard_normal((rows.shape[1], _COMPONENTS), np.float32)
    for _ in range(2):
        basis = np.linalg.qr(rows.T @ (rows @ basis))[0]
    return Packed.of(basis)


def _unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + np.float32(1e-3))


def _patterns(layer: Layer, basis: Floats, glimpses: Glimpses, rows: Ints) -> Floats:
    """2 x rows x features: each frame's leaky traces, as seen and mirrored."""
    return np.hstack([_traces(layer, basis, glimpses, block) for block in _blocks(glimpses, rows)])


def _blocks(glimpses: Glimpses, rows: Ints) -> Iterator[Ints]:
    """Runs of rows that are close in time, so that memory does not grow with a file's length."""
    ticks = (glimpses.time_s[rows] - glimpses.time_s[rows[0]]) // _BLOCK_S
    yield from np.split(rows, np.flatnonzero(np.diff(ticks)) + 1)


def _traces(layer: Layer, basis: Floats, glimpses: Glimpses, rows: Ints) -> Floats:
    first = int(np.searchsorted(glimpses.time_s, glimpses.time_s[rows[0]] - TRACE_S))
    frames = slice(first, rows[-1] + 1)
    components = _both_sides(layer, glimpses.sights[frames]) @ basis
    ages_s = glimpses.time_s[rows, None] - glimpses.time_s[frames]
    ages_s = np.where((ages_s >= 0) & (ages_s <= TRACE_S), ages_s, np.inf)
    # Weights too small for single precision would slow the products a hundredfold.
    leaks = [np.exp(-ages_s / trace_s).round(6).astype(np.float32) for trace_s in layer.traces_s]
    return np.concatenate([_unit(leak @ components) for leak in leaks], axis=-1)
