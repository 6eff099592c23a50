"""Finding the example that is nearest to a clip, and aligning the two in time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from bioview.core.arrays import Floats
from bioview.core.events import Label
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.skeleton.movements import resample
from bioview.skeleton.postures import postures

_STEPS = 40


@dataclass(frozen=True, eq=False)
class Match:
    take: Take
    label: Label
    clip_s: Floats
    example_s: Floats
    """The moments of the example that correspond to `clip_s`."""

    def example_time_s(self, clip_time_s: float) -> float:
        return float(np.interp(clip_time_s, self.clip_s, self.example_s))


def nearest_example(clip: Recording, takes: Sequence[Take], action: str) -> Match | None:
    """By dynamic time warping, on postures where there is a skeleton and else on motion."""
    course = _course(clip)
    labelled = [(take, label) for take in takes for label in take.labels if label.action == action]
    courses = [(take, label, _course(take.cut(label))) for take, label in labelled]
    examples = [example for example in courses if example[2].shape == course.shape]
    if not examples:
        return None
    totals = _warping_costs(np.array([_distances(course, other) for _, _, other in examples]))
    nearest = int(totals[:, -1, -1].argmin())
    take, label, _ = examples[nearest]
    example_s = np.interp(_path(totals[nearest]), range(_STEPS), _moments_s(take.cut(label)))
    return Match(take, label, _moments_s(clip), example_s)


def _moments_s(clip: Recording) -> Floats:
    return np.linspace(clip.time_s[0], clip.time_s[-1], _STEPS)


def _course(clip: Recording) -> Floats:
    """Steps x features, NaN where unseen."""
    if clip.joints_m is not None:
        movement = resample(
            clip.time_s, clip.joints_m[:], clip.time_s[:1], clip.time_s[-1:], _STEPS
        )
        return postures(movement).reshape(_STEPS, -1)
    motions = {
        index: sight.motion.ravel()
        for index, sight in enumerate(clip.sights or ())
        if sight is not None and sight.motion is not None
    }
    if not motions:
        return np.full((_STEPS, 1), np.nan)
    seen_s = clip.time_s[list(motions)]
    closest = np.abs(seen_s - _moments_s(clip)[:, None]).argmin(axis=1)
    return np.array(list(motions.values()), np.float32)[closest]


def _distances(first: Floats, second: Floats) -> Floats:
    """Between each step of one course and each of another, in the features that both have."""
    shared = np.isfinite(first + second).all(axis=0)
    if not shared.any():
        return np.full((_STEPS, _STEPS), 1e6)
    return cdist(first[:, shared], second[:, shared], "sqeuclidean") / shared.sum()


def _warping_costs(distances: Floats) -> Floats:
    """Examples x steps x steps, with a border: the cheapest way to each pair of steps."""
    totals = np.full((len(distances), _STEPS + 1, _STEPS + 1), np.inf)
    totals[:, 0, 0] = 0
    for diagonal in range(2, 2 * _STEPS + 1):
        i = np.arange(max(1, diagonal - _STEPS), min(_STEPS, diagonal - 1) + 1)
        j = diagonal - i
        before = np.min([totals[:, i - 1, j - 1], totals[:, i - 1, j], totals[:, i, j - 1]], axis=0)
        totals[:, i, j] = distances[:, i - 1, j - 1] + before
    return totals


def _path(totals: Floats) -> Floats:
    """For each step of the clip, the mean step of the example that it is paired with."""
    pairs = [(_STEPS, _STEPS)]
    while pairs[-1] != (1, 1):
        i, j = pairs[-1]
        pairs.append(min([(i - 1, j - 1), (i - 1, j), (i, j - 1)], key=lambda pair: totals[pair]))
    clip_steps, example_steps = np.array(pairs).T - 1
    return np.bincount(clip_steps, example_steps) / np.bincount(clip_steps)
