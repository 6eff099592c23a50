"""The default classifier: one Gaussian kernel for each cell, weighted by multiple kernel learning.

    score_a(x) = Σ_cells weight_c Σ_landmarks coefficient_ja k_c(x, landmark_j)

The coefficients are a ridge regression on a bounded number of landmarks (Nyström's method), so a
decision costs the same however many examples were learned.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from bioview.core.arrays import Bools, Floats, Ints
from bioview.core.parts import PARTS, Span
from bioview.core.progress import Progress
from bioview.skeleton.cell_spaces import TYPICAL_DISTANCE, CellSpaces, as_landmarks, fit_spaces
from bioview.skeleton.moments import FRAMES, SPANS

KEPT_CELLS = 64
RIDGE = 0.01
MKL_ROUNDS = 3
MKL_EXAMPLES = 480
EQUALITY = 0.6
"""From 0, where the actions that are hard to tell apart choose the cells, to 1: all alike."""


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
class MomentMachine:
    frames: ClassVar[int] = FRAMES
    spans: ClassVar[tuple[Span, ...]] = SPANS

    usual_posture: Floats
    """Stands in for unseen bones."""
    spaces: CellSpaces
    landmarks: Floats
    weights: Floats
    coefficients: Floats
    still_shares: Floats
    """Cells x actions: what each cell adds to a score while its part keeps still."""

    @property
    def baseline(self) -> Floats:
        return self.still_shares.sum(axis=0)

    @cached_property
    def _wide_landmarks(self) -> Floats:
        return self.landmarks.astype(np.float32)

    def scores(self, postures: Floats) -> Floats:
        """Movements x actions."""
        whole, weights = filled(postures, self.usual_posture), self.weights.flat[self.spaces.cells]
        return self.spaces.combined_kernel(whole, self._wide_landmarks, weights) @ self.coefficients

    def contributions(self, movements: Floats, postures: Floats) -> Floats:
        """Movements x actions x parts x spans: how far each cell moves a score from baseline."""
        cells = self.spaces.cells
        kernels = self.spaces.locate(filled(postures, self.usual_posture)) @ self._wide_landmarks
        np.exp(kernels, out=kernels)
        # Cell by cell: one large product would wake BLAS's threads, which then spin on a core.
        shares = kernels @ self.coefficients * self.weights.flat[cells][:, None, None]
        result = np.zeros((*shares.shape[1:], self.weights.size))
        result[..., cells] = (shares - self.still_shares[:, None]).transpose(1, 2, 0)
        return result.reshape(*shares.shape[1:], *self.weights.shape)


def fit_moment_machine(
    examples: Examples,
    allowed: Bools,
    progress: Progress,
    typical_distance: float = TYPICAL_DISTANCE,
) -> tuple[MomentMachine, Floats]:
    """The machine, and each example's scores when its fold was left out of the regression."""
    usual = _usual_posture(examples.postures[examples.landmarks])
    examples = replace(examples, postures=filled(examples.postures, usual))
    sample = examples.landmarks[:MKL_EXAMPLES]
    spaces, points = fit_spaces(
        examples.postures[sample], np.flatnonzero(allowed), typical_distance
    )
    kept, weights = _learn_weights(points, examples.targets[sample], spaces.cells)
    spaces = spaces.only(kept)
    landmarks = spaces.landmarks(examples.postures[examples.landmarks])
    wide = landmarks.astype(np.float32)
    kernel = spaces.combined_kernel(examples.postures, wide, weights, progress)
    coefficients, held_out = regress(kernel, examples)
    grid = np.zeros((len(PARTS), len(SPANS)))
    grid.flat[spaces.cells] = weights
    still_shares = weights[:, None] * (spaces.still_kernels(examples.postures, wide) @ coefficients)
    coefficients = coefficients.astype(np.float32)
    return MomentMachine(usual, spaces, landmarks, grid, coefficients, still_shares), held_out


def _usual_posture(postures: Floats) -> Floats:
    seen = np.isfinite(postures).sum(axis=(0, 1))
    return (np.nansum(postures, axis=(0, 1)) / seen.clip(1)).astype(np.float32)


def filled(postures: Floats, usual: Floats) -> Floats:
    return np.where(np.isnan(postures), usual, postures)


def _learn_weights(points: Floats, targets: Floats, cells: Ints) -> tuple[Ints, Floats]:
    """The strongest cells and their weights, by the group-lasso update of Xu et al. (2010).

    Stopping after a few rounds keeps more cells than the optimum would, and generalises better.
    A cell's uses to the actions add up in the 4-norm, so that one action is enough to keep it: a
    kick among many gestures of the arm is then still read from the leg.
    """
    count = len(targets)
    kernels = (points @ as_landmarks(points)).reshape(len(cells), -1)
    np.exp(kernels, out=kernels)
    scales = np.array([span.scale for span in SPANS], np.float32)
    weights = 1 / scales[cells % len(SPANS)]
    for _ in range(MKL_ROUNDS):
        combined = (weights / weights.sum() @ kernels).reshape(count, count)
        duals = np.linalg.solve(combined + RIDGE * np.eye(count), targets).astype(np.float32)
        fits = (kernels.reshape(-1, count) @ duals).reshape(len(cells), count, -1)
        uses = np.einsum("cna,na->ca", fits, duals).clip(1e-12)
        uses /= (weights @ uses) ** EQUALITY
        weights = weights * np.sqrt(np.linalg.norm(uses / uses.max(), 4, axis=1).clip(1e-6))
    # Each part keeps its best cell, so that every part can speak for an action that it carries.
    order = np.argsort(-weights)
    ranks = np.argsort(order)
    ranks[order[np.unique(cells[order] // len(SPANS), return_index=True)[1]]] = -1
    kept = np.sort(np.argsort(ranks)[:KEPT_CELLS])
    return kept, weights[kept].astype(float) / weights[kept].sum(dtype=float)


def regress(kernel: Floats, examples: Examples) -> tuple[Floats, Floats]:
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
