"""For each cell, a space in which to compare movements by a Gaussian kernel."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from bioview.core.arrays import Floats, Ints
from bioview.core.progress import Progress, silent, tracked
from bioview.skeleton.moments import ROOT_SIZE, Tracing, describe, fit_state_maps

RANK = 30
MEAN_SHARE = 0.5
"""How much a cell's mean counts beside its dynamics."""
TYPICAL_DISTANCE = 1.0
"""The mean squared distance between two examples, in a cell of average liveliness."""
LIVELINESS_POWER = 1 / 3
"""A cell that hardly moves in any example holds mostly noise, so its distances are shrunk."""
STILL_SHARE = 0.1

_STILL_SAMPLE = 400
_BATCH = 256
_THREADS = 2


@dataclass(frozen=True, eq=False)
class CellSpaces:
    """For each cell, coordinates in which Euclidean distance is that of its kernel."""

    state_maps: Floats
    tracing: Tracing
    cells: Ints
    centres: Floats
    scales: Floats
    axes: Floats

    def locate(self, postures: Floats) -> Floats:
        return self.project(describe(postures, self.state_maps, self.cells, self.tracing))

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

    def landmarks(self, postures: Floats) -> Floats:
        """Cells x (RANK + 2) x movements, in half precision, which halves a model's file."""
        most = np.finfo(np.float16).max
        return as_landmarks(self.locate(postures)).clip(-most, most).astype(np.float16)

    def combined_kernel(
        self, postures: Floats, landmarks: Floats, weights: Floats, progress: Progress = silent
    ) -> Floats:
        """Movements x landmarks: the weighted sum of the cells' kernels."""
        combined = np.zeros((len(postures), landmarks.shape[2]), np.float32)

        def fill(first: int) -> None:
            rows = slice(first, first + _BATCH)
            points, kernel = self.locate(postures[rows]), np.empty_like(combined[rows])
            points[..., -2] += np.log(weights)[:, None]
            for own, marks in zip(points, landmarks, strict=True):
                combined[rows] += np.exp(np.matmul(own, marks, out=kernel), out=kernel)

        firsts = range(0, len(postures), _BATCH)
        with threadpool_limits(1), ThreadPoolExecutor(_THREADS) as pool:
            for at in tracked(range(0, len(firsts), _THREADS), "Comparing movements", progress):
                list(pool.map(fill, firsts[at : at + _THREADS]))
        return combined

    def still_kernels(self, postures: Floats, landmarks: Floats) -> Floats:
        """Cells x landmarks: each cell's mean kernel over the movements in which it moves least."""
        sample = postures[:: len(postures) // _STILL_SAMPLE + 1]
        descriptions = describe(sample, self.state_maps, self.cells, self.tracing)
        order = np.linalg.norm(descriptions[..., :ROOT_SIZE], axis=2).argsort(axis=1)
        stillest = order[:, : math.ceil(STILL_SHARE * len(sample)), None]
        points = self.project(np.take_along_axis(descriptions, stillest, axis=1))
        return np.exp(points @ landmarks).mean(axis=1)

    def only(self, kept: Ints) -> "CellSpaces":
        return replace(
            self,
            cells=self.cells[kept],
            centres=self.centres[kept],
            scales=self.scales[kept],
            axes=self.axes[kept],
        )


def fit_spaces(postures: Floats, cells: Ints, typical_distance: float) -> tuple[CellSpaces, Floats]:
    state_maps, tracing = fit_state_maps(postures), Tracing()
    descriptions = describe(postures, state_maps, cells, tracing)
    centres = descriptions.mean(axis=1, keepdims=True)
    variances = descriptions.var(axis=1, keepdims=True)
    liveliness = variances[..., :ROOT_SIZE].sum(axis=2, keepdims=True) + 1e-6
    distances = typical_distance * (liveliness / liveliness.mean()) ** LIVELINESS_POWER
    scales = np.empty_like(centres)
    for block, share in ((slice(ROOT_SIZE), 1), (slice(ROOT_SIZE, None), MEAN_SHARE)):
        spread = 2 * variances[..., block].sum(axis=2, keepdims=True) + 1e-4
        scales[..., block] = np.sqrt(distances * share / (1 + MEAN_SHARE) / spread)
    scaled = (descriptions - centres) * scales
    axes = np.linalg.eigh(scaled.transpose(0, 2, 1) @ scaled).eigenvectors[..., -RANK:]
    spaces = CellSpaces(state_maps, tracing, cells, centres, scales, np.ascontiguousarray(axes))
    return spaces, spaces.project(descriptions)


def as_landmarks(points: Floats) -> Floats:
    """Columns (2z, 1, -|z|²), so that one product with a point gives -|x - z|²."""
    columns = np.concatenate([2 * points[..., :-2], points[..., :-3:-1]], axis=2)
    return np.ascontiguousarray(columns.transpose(0, 2, 1))
