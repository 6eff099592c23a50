"""The paper's classifier behind the same face as the default's, for `--preset paper`."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from bioview.core.arrays import Bools, Floats, Ints
from bioview.core.body import JOINT_COUNT, PARENTS
from bioview.core.parts import Span, spans
from bioview.core.progress import Progress
from bioview.skeleton.lds_cells import Hierarchy
from bioview.skeleton.lds_machine import LdsMachine, fit_lds_machine

_LIVE = Hierarchy(frames=32)
_LIVE_SCALE = 4
"""A live window is a second or two, so a finer split than quarters leaves too few real frames."""
_LIVE_WINDOWS = 500
_CLEAR = 0.25
"""An SVM knows only yes and no, so windows whose targets are further from both are left out."""


@dataclass(frozen=True, eq=False)
class PaperMachine:
    """Scores are (SVM output + 1) / 2, which puts the margins at 0 and 1."""

    frames: ClassVar[int] = 128
    spans: ClassVar[tuple[Span, ...]] = spans(5)

    systems: LdsMachine
    usual_bones_m: Floats
    """Stand in for unseen ones."""

    @property
    def weights(self) -> Floats:
        return self.systems.weights

    @property
    def baseline(self) -> Floats:
        return (self.systems.baseline + 1) / 2

    @property
    def held_out(self) -> Floats:
        """Each training movement's scores, with its fold left out."""
        return (self.systems.weighing.held_out + 1) / 2

    def contributions(self, movements: Floats, postures: Floats) -> Floats:
        filled = _filled(movements, self.usual_bones_m)
        return self.systems.all_contributions(list(filled)) / 2


def clear_windows(targets: Floats) -> Ints:
    """The live windows to learn from. Each action's best comes first, so that none is lost."""
    clear = np.flatnonzero((np.abs(targets - targets.round()) <= _CLEAR).all(axis=1))
    rows = np.concatenate([targets.argmax(axis=0), np.random.default_rng(0).permutation(clear)])
    return np.array(list(dict.fromkeys(rows))[:_LIVE_WINDOWS])


def fit_paper_machine(
    movements: Floats,
    targets: Floats,
    allowed: Bools,
    progress: Progress,
    folds: Ints,
    live: bool,
) -> PaperMachine:
    bones_m = (movements - movements[:, :, PARENTS]).reshape(-1, JOINT_COUNT, 3)
    usual_m = np.nansum(bones_m, axis=0) / np.isfinite(bones_m).sum(axis=0).clip(1)
    labels = np.where(targets.max(axis=1) > 0.5, targets.argmax(axis=1), -1)
    filled = list(_filled(movements, usual_m))
    coarse = allowed & [span.scale <= _LIVE_SCALE for span in PaperMachine.spans]
    hierarchy, cells = (_LIVE, coarse) if live and coarse.any() else (Hierarchy(), allowed)
    systems = fit_lds_machine(
        filled, labels, targets.shape[1], cells, progress, hierarchy=hierarchy, folds=folds
    )
    return PaperMachine(systems, usual_m)


def _filled(movements: Floats, usual_bones_m: Floats) -> Floats:
    """Lost joints hang from a seen neighbour by their usual bones."""
    filled = movements.copy()
    for child in range(JOINT_COUNT - 1, 0, -1):
        lost = np.isnan(filled[:, 0, PARENTS[child], 0])
        filled[lost, :, PARENTS[child]] = filled[lost, :, child] - usual_bones_m[child]
    for child in range(1, JOINT_COUNT):
        lost = np.isnan(filled[:, 0, child, 0])
        filled[lost, :, child] = filled[lost, :, PARENTS[child]] + usual_bones_m[child]
    return np.nan_to_num(filled)
