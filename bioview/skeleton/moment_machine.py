"""The default classifier: one Gaussian kernel for each cell, weighted by multiple kernel learning.

    score_a(x) = Σ_cells weight_c Σ_landmarks coefficient_ja k_c(x, landmark_j)

The coefficients are a ridge regression on a bounded number of landmarks (Nyström's method), so a
decision costs the same however many examples were learned.
"""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from bioview.core.arrays import Bools, Floats, Ints
from bioview.core.parts import PARTS, Span
from bioview.core.progress import Progress, tracked
from bioview.skeleton.moments import FRAMES, ROOT_SIZE, SPANS, describe, fit_state_maps

KEPT_CELLS = 64
RANK = 30
MEAN_SHARE = 0.2
"""How much a cell's mean counts beside its dynamics."""
TYPICAL_DISTANCE = 0.5
"""The mean squared distance between two examples, in every cell."""
RIDGE = 0.01
MKL_ROUNDS = 3
MKL_EXAMPLES = 480
SCALE_PRIOR = 1.0

_BATCH = 256


@dataclass(frozen=True, eq=False)
class Examples:
    postures: Floats
    targets: Floats
    """Examples x actions, from 0 to 1. Background is all zeros."""
    folds: Ints
    """Examples that resemble each other by origin, such as one person's, share a fold."""
    landmarks: Ints
    """The examples that the machine keeps, in random order."""


@dataclass(frozen=True, eq=False)
class CellSpaces:
    """For each cell, coordinates in which Euclidean distance is that of its kernel."""

    state_maps: Floats
    cells: Ints
    centres: Floats
    scales: Floats
    axes: Floats

    def locate(self, postures: Floats) -> Floats:
        return self.project(describe(postures, self.state_maps, self.cells))

    def project(self, descriptions: Floats) -> Floats:
        """Cells x movements x (RANK + 2): the coordinates x, then -|x|² and 1.

        The length is taken before the projection, so a movement that differs from all examples
        in some new direction is still far from them.
        """
        scaled = (descriptions - self.centres) * self.scales
        points = np.ones((*scaled.shape[:2], self.axes.shape[2] + 2), np.float32)
        np.matmul(scaled, self.axes, out=points[..., :-2])
        points[..., -2] = -np.einsum("cnd,cnd->cn", scaled, scaled)
        return points

    def only(self, kept: Ints) -> "CellSpaces":
        fields = (self.cells, self.centres, self.scales, self.axes)
        return CellSpaces(self.state_maps, *(field[kept] for field in fields))


@dataclass(frozen=True, eq=False)
class MomentMachine:
    frames: ClassVar[int] = FRAMES
    spans: ClassVar[tuple[Span, ...]] = SPANS

    usual_posture: Floats
    """Stands in for unseen bones."""
    spaces: CellSpaces
    landmarks: Floats
    weights: Floats
    coefficients: Floats
    usual_shares: Floats
    """Cells x actions: what each cell adds to a score on average."""

    @property
    def baseline(self) -> Floats:
        return self.usual_shares.sum(axis=0)

    def contributions(self, movements: Floats, postures: Floats) -> Floats:
        """Movements x actions x parts x spans: how far each cell moves a score from baseline."""
        cells = self.spaces.cells
        kernels = np.exp(self.spaces.locate(_filled(postures, self.usual_posture)) @ self.landmarks)
        sums = kernels.reshape(-1, kernels.shape[2]) @ self.coefficients
        shares = (
            sums.reshape(len(cells), len(postures), -1) * self.weights.flat[cells][:, None, None]
        )
        result = np.zeros((*shares.shape[1:], self.weights.size))
        result[..., cells] = (shares - self.usual_shares[:, None]).transpose(1, 2, 0)
        return result.reshape(*shares.shape[1:], *self.weights.shape)


def fit_moment_machine(
    examples: Examples, allowed: Bools, progress: Progress
) -> tuple[MomentMachine, Floats]:
    """The machine, and each example's scores when its fold was left out of the regression."""
    usual = _usual_posture(examples.postures[examples.landmarks])
    examples = replace(examples, postures=_filled(examples.postures, usual))
    sample = examples.landmarks[:MKL_EXAMPLES]
    spaces, points = _fit_spaces(examples.postures[sample], np.flatnonzero(allowed))
    kept, weights = _learn_weights(points, examples.targets[sample], spaces.cells)
    spaces = spaces.only(kept)
    landmarks = _as_landmarks(spaces.locate(examples.postures[examples.landmarks]))
    kernel, usual_kernels = _combined_kernel(
        examples.postures, spaces, landmarks, weights, progress
    )
    coefficients, held_out = _regress(kernel, examples)
    grid = np.zeros((len(PARTS), len(SPANS)))
    grid.flat[spaces.cells] = weights
    usual_shares = weights[:, None] * (usual_kernels @ coefficients)
    coefficients = coefficients.astype(np.float32)
    return MomentMachine(usual, spaces, landmarks, grid, coefficients, usual_shares), held_out


def _usual_posture(postures: Floats) -> Floats:
    seen = np.isfinite(postures).sum(axis=(0, 1))
    return (np.nansum(postures, axis=(0, 1)) / seen.clip(1)).astype(np.float32)


def _filled(postures: Floats, usual: Floats) -> Floats:
    return np.where(np.isnan(postures), usual, postures)


def _fit_spaces(postures: Floats, cells: Ints) -> tuple[CellSpaces, Floats]:
    state_maps = fit_state_maps(postures)
    descriptions = describe(postures, state_maps, cells)
    centres = descriptions.mean(axis=1, keepdims=True)
    variances = descriptions.var(axis=1, keepdims=True)
    scales = np.empty_like(centres)
    for block, share in ((slice(ROOT_SIZE), 1), (slice(ROOT_SIZE, None), MEAN_SHARE)):
        spread = 2 * variances[..., block].sum(axis=2, keepdims=True) + 1e-4
        scales[..., block] = np.sqrt(TYPICAL_DISTANCE * share / (1 + MEAN_SHARE) / spread)
    scaled = (descriptions - centres) * scales
    axes = np.linalg.eigh(scaled.transpose(0, 2, 1) @ scaled).eigenvectors[..., -RANK:]
    spaces = CellSpaces(state_maps, cells, centres, scales, np.ascontiguousarray(axes))
    return spaces, spaces.project(descriptions)


def _as_landmarks(points: Floats) -> Floats:
    """Columns (2z, 1, -|z|²), so that one product with a point gives -|x - z|²."""
    columns = np.concatenate([2 * points[..., :-2], points[..., :-3:-1]], axis=2)
    return np.ascontiguousarray(columns.transpose(0, 2, 1))


def _learn_weights(points: Floats, targets: Floats, cells: Ints) -> tuple[Ints, Floats]:
    """The strongest cells and their weights, by the group-lasso update of Xu et al. (2010).

    Stopping after a few rounds keeps more cells than the optimum would, and generalises better.
    """
    count = len(targets)
    kernels = (points @ _as_landmarks(points)).reshape(len(cells), -1)
    np.exp(kernels, out=kernels)
    scales = np.array([span.scale for span in SPANS], np.float32)
    weights = scales[cells % len(SPANS)] ** -SCALE_PRIOR
    for _ in range(MKL_ROUNDS):
        combined = (weights / weights.sum() @ kernels).reshape(count, count)
        duals = np.linalg.solve(combined + RIDGE * np.eye(count), targets).astype(np.float32)
        weights = weights * np.sqrt((kernels @ (duals @ duals.T).ravel()).clip(1e-12))
    kept = np.sort(np.argsort(weights)[-KEPT_CELLS:])
    return kept, weights[kept].astype(float) / weights[kept].sum(dtype=float)


def _combined_kernel(
    postures: Floats, spaces: CellSpaces, landmarks: Floats, weights: Floats, progress: Progress
) -> tuple[Floats, Floats]:
    """Examples x landmarks, and cells x landmarks: each cell's kernel on average."""
    combined = np.zeros((len(postures), landmarks.shape[2]), np.float32)
    totals = np.zeros((len(weights), landmarks.shape[2]))
    for first in tracked(range(0, len(postures), _BATCH), "Comparing movements", progress):
        rows = slice(first, first + _BATCH)
        points = spaces.locate(postures[rows])
        points[..., -2] += np.log(weights)[:, None]
        kernel, ones = np.empty_like(combined[rows]), np.ones(points.shape[1], np.float32)
        for cell in range(len(weights)):
            np.exp(np.matmul(points[cell], landmarks[cell], out=kernel), out=kernel)
            combined[rows] += kernel
            totals[cell] += ones @ kernel
    return combined, totals / weights[:, None] / len(postures)


def _regress(kernel: Floats, examples: Examples) -> tuple[Floats, Floats]:
    """Minimise |K c - targets|² + ridge cᵀ K_landmarks c, with all folds and without each."""
    among_landmarks = kernel[examples.landmarks].astype(float)
    count = len(among_landmarks)
    # The projection shortens each landmark's likeness to itself, which the identity gives back.
    penalty = RIDGE * len(kernel) / count * (among_landmarks + 1e-3 * np.eye(count))
    folds = [examples.folds == fold for fold in np.unique(examples.folds)]
    grams, moments = [], []
    for rows in folds:
        block = kernel[rows].astype(float)
        grams.append(block.T @ block)
        moments.append(block.T @ examples.targets[rows])
    gram, moment = penalty + np.sum(grams, axis=0), np.sum(moments, axis=0)
    held_out = np.zeros_like(examples.targets)
    for rows, own_gram, own_moment in zip(folds, grams, moments, strict=True):
        others = ~rows[examples.landmarks]
        system = (gram - own_gram)[np.ix_(others, others)]
        without = np.linalg.solve(system, (moment - own_moment)[others])
        held_out[rows] = kernel[np.ix_(rows, others)] @ without
    return np.linalg.solve(gram, moment), held_out
