"""The discriminative hierarchy of systems: Chaudhry et al. (2013), sections 3.2 and 4.3."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bioview.core.arrays import Bools, Floats, Ints
from bioview.core.errors import BioviewError
from bioview.core.parts import Span
from bioview.core.progress import Progress, silent
from bioview.skeleton.lds_cells import Hierarchy
from bioview.skeleton.martin import Observed, distance_terms, hybrid_kernel, typical
from bioview.skeleton.simple_mkl import simple_mkl
from bioview.skeleton.svm import held_out_outputs, one_against_rest

COST = 100.0
MAX_MOVEMENTS = 1000
"""The 713 kernels of this many movements take 3 GB, and grow with the square."""

_PAPER = Hierarchy()
_preparing = threading.Lock()
"""From Python 3.12 on, each thread that asks for a cached property computes it."""


@dataclass(frozen=True, eq=False)
class CellWeighing:
    """What is learned from distances. Its *cells* are those with weight, part by part."""

    weights: Floats
    """Parts x spans. They sum to 1."""
    scales: Floats
    """Cells x 2: the typical Martin distance and distance between means."""
    support: Ints
    """The training movements that the machines refer to."""
    duals: Floats
    """Actions x support."""
    centres: Floats
    """Actions x cells: each cell's mean share of the score over the training set."""
    baseline: Floats
    held_out: Floats
    """Training movements x actions: the outputs under these weights, with each fold left out."""

    def contributions(self, distances: Iterable[Floats]) -> Floats:
        """Movements x actions x parts x spans, from each cell's 2 x movements x support."""
        kept = self.weights > 0
        rows = [hybrid_kernel(*cell) for cell in zip(distances, self.scales, strict=True)]
        shares = (np.array(rows) @ self.duals.T).transpose(1, 2, 0) * self.weights[kept]
        contributions = np.zeros((*shares.shape[:2], *kept.shape))
        contributions[..., kept] = shares - self.centres
        return contributions


@dataclass(frozen=True, eq=False)
class LdsMachine:
    """One-against-rest SVMs on a weighted sum of the cells' kernels.

    It keeps the support movements and not their systems, which are a hundred times larger.
    """

    hierarchy: Hierarchy
    weighing: CellWeighing
    support_m: Floats

    @property
    def weights(self) -> Floats:
        return self.weighing.weights

    @property
    def spans(self) -> tuple[Span, ...]:
        return self.hierarchy.spans

    @property
    def baseline(self) -> Floats:
        return self.weighing.baseline

    def contributions(self, movement: Floats) -> Floats:
        """Actions x parts x spans, which sum with the baseline to the SVMs' outputs."""
        return self.all_contributions([movement])[0]

    def all_contributions(self, movements: Sequence[Floats]) -> Floats:
        """The same for several movements, which is much quicker than one at a time."""
        systems = self.hierarchy.systems(self.hierarchy.resampled(movements), self.weights > 0)
        with _preparing:
            support = self._support_systems
        return self.weighing.contributions(map(distance_terms, systems, support))

    def scores(self, movement: Floats) -> Floats:
        """The SVMs' outputs: 1 or more inside an action's margin, -1 or less outside it."""
        return self.baseline + self.contributions(movement).sum(axis=(1, 2))

    @cached_property
    def _support_systems(self) -> list[Observed]:
        return self.hierarchy.systems(self.support_m, self.weights > 0)


def fit_lds_machine(
    movements: Sequence[Floats],
    labels: Ints,
    action_count: int,
    allowed_cells: Bools | None = None,
    progress: Progress = silent,
    *,
    hierarchy: Hierarchy = _PAPER,
    cost: float = COST,
    folds: Ints | None = None,
) -> LdsMachine:
    """Learn from evenly sampled movements without lost joints. The label -1 is background."""
    if len(movements) > MAX_MOVEMENTS:
        raise BioviewError(
            f"The paper preset learns from at most {MAX_MOVEMENTS} movements, and this data has "
            f"{len(movements)}. Train on fewer subjects, or use the default preset."
        )
    cells = hierarchy.all_cells() if allowed_cells is None else allowed_cells
    movements_m = hierarchy.resampled(movements)
    distances = hierarchy.distances(movements_m, cells, progress)
    targets = one_against_rest(labels, action_count)
    weighing = weigh_cells(distances, cells, targets, cost, progress, folds)
    return LdsMachine(hierarchy, weighing, movements_m[weighing.support])


def weigh_cells(
    distances: Iterable[Floats],
    cells: Bools,
    targets: Floats,
    cost: float = COST,
    progress: Progress = silent,
    folds: Ints | None = None,
) -> CellWeighing:
    """Learn from each chosen cell's 2 x movements x movements distances."""
    if not cells.any():
        raise BioviewError("Every part or span is switched off. Leave at least one to learn from.")
    count = targets.shape[1]
    kernels = np.empty((cells.sum(), count, count), np.float32)
    scales = np.empty((len(kernels), 2), np.float32)
    for index, pairs in enumerate(distances):
        scales[index] = typical(pairs)
        kernels[index] = hybrid_kernel(pairs, scales[index])
    mkl = simple_mkl(kernels, targets, cost, progress=progress)
    kept, duals = mkl.weights > 0, mkl.svms.duals
    weights = np.zeros(cells.shape)
    weights[cells] = mkl.weights
    centres = duals @ kernels.mean(axis=2, dtype=np.float64)[kept].T * mkl.weights[kept]
    # With nothing to tell apart there is no support vector, and one movement stands in at weight 0.
    support = np.flatnonzero(duals.any(axis=0)) if duals.any() else np.zeros(1, int)
    baseline = mkl.svms.bias + centres.sum(axis=1)
    folds = np.zeros(count, int) if folds is None else folds
    held_out = held_out_outputs(mkl.kernel, targets, cost, folds)
    return CellWeighing(
        weights, scales[kept], support, duals[:, support], centres, baseline, held_out
    )
