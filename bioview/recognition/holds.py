"""Which actions are held poses, such as a T, and so last for as long as the body keeps still."""

import numpy as np

from bioview.core.arrays import Bools, Floats
from bioview.skeleton.movements import STILL_M, reach_m
from bioview.skeleton.postures import LONG_BONES, postures

SETTLED_SHARE = 0.3
"""The last part of a window, in which the body must be still."""
APART = 0.6
"""How far, in radians, some limb must point from where it does in every idle pose."""
HELD_SHARE = 0.25
"""The share of an action's windows that must end in such a pose."""

_MOST_POSES = 1000


def held(movements: Floats, targets: Floats, idle: Bools) -> Bools:
    """Which windows end in their action's held pose. `idle` ones end outside every label."""
    ends = np.ascontiguousarray(movements[:, -round(SETTLED_SHARE * movements.shape[1]) :])
    settled, decisive = reach_m(ends) < STILL_M, targets >= 1
    found = settled & decisive.any(axis=1)
    if not found.any() or not (resting := np.flatnonzero(settled & idle)).size:
        return np.zeros_like(found)
    resting = resting[:: len(resting) // _MOST_POSES + 1]
    rests = _limbs(ends[resting])
    # SciPy's cdist takes longer to import than this takes to run.
    gaps = [np.abs(rests - pose).max(axis=1) for pose in _limbs(ends[found])]
    # A label that ends a little early leaves a few idle windows in the pose.
    found[found] = np.quantile(gaps, 0.02, axis=1) > APART
    is_pose = decisive[found].sum(axis=0) >= HELD_SHARE * decisive.sum(axis=0)
    return found & decisive[:, is_pose].any(axis=1)


def _limbs(movements: Floats) -> Floats:
    return np.nan_to_num(postures(movements)[:, -1, LONG_BONES]).reshape(len(movements), -1)
