"""Learning from mirror images, without taking a move of one hand for a move of either."""

from dataclasses import replace

import numpy as np

from bioview.core.arrays import Bools, Floats
from bioview.core.body import mirrored
from bioview.core.progress import Progress
from bioview.recognition.examples import examples_from
from bioview.recognition.windows import Windows, joined
from bioview.skeleton.moment_machine import fit_moment_machine
from bioview.skeleton.postures import postures

TRIAL_EXAMPLES = 160
LIKENESS = 0.4
"""The mean score that an action's mirror images must reach to pass for another's examples."""
RIVALRY = 3
"""Images that pass for another action, this many times better than for their own, are dropped."""
OTHER_SIDE = 0.5
"""The target of a clip's mirror image where its action has no partner."""


def partners(clips: Windows, allowed: Bools, progress: Progress) -> Floats:
    """Actions x actions: the targets of each action's mirror image.

    A first, small machine judges its own examples' mirror images. A left punch pairs with a right
    punch, and a clap with itself, at 1. A move that was shown with one hand only has no partner,
    and its image is a lesser example of itself, unless it would crowd out another action.
    """
    rng = np.random.default_rng(0)
    each = max(TRIAL_EXAMPLES // clips.targets.shape[1], 1)
    rows = [rng.permutation(np.flatnonzero(own))[:each] for own in clips.targets.T]
    sample = clips[np.concatenate(rows)]
    machine, _ = fit_moment_machine(examples_from(sample, live=False), allowed, progress)
    scores = machine.scores(postures(mirrored(sample.movements)))
    likeness = sample.targets.T @ scores / sample.targets.sum(axis=0)[:, None]
    mutual = (likeness + likeness.T) / 2
    best = (mutual == mutual.max(axis=1, keepdims=True)) & (mutual > LIKENESS)
    paired = best & best.T
    rivalled = likeness.max(axis=1) > np.maximum(RIVALRY * likeness.diagonal(), LIKENESS)
    alone = ~paired.any(axis=1) & ~rivalled
    return (paired + OTHER_SIDE * np.diag(alone)).astype(np.float32)


def with_mirror_images(clips: Windows, pairs: Floats) -> Windows:
    """A left-handed throw is named a throw, though with less confidence than one as taught."""
    return joined(clips, _images(clips[clips.targets @ pairs.sum(axis=1) > 0], pairs))


def half_mirrored(windows: Windows, pairs: Floats, rng: np.random.Generator) -> Windows:
    """Live windows, of which those that hold only partnered actions are flipped at random."""
    partnered = ~windows.targets[:, pairs.max(axis=1) < 1].any(axis=1)
    flipped = partnered & (rng.random(len(windows)) < 0.5)
    return joined(windows[~flipped], _images(windows[flipped], pairs))


def _images(windows: Windows, pairs: Floats) -> Windows:
    return replace(windows, movements=mirrored(windows.movements), targets=windows.targets @ pairs)
