"""Adding takes to a trained model, without the recordings that it learned from.

The model keeps its cells and coefficients. A second regression learns what it gets wrong: all of a
new action, and any miss or false alarm among its own. Its landmarks stand for what it knew, and
there the regression is asked to change nothing.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.progress import Progress, silent
from bioview.core.takes import Take, label_lengths_s
from bioview.recognition.calibration import calibrated
from bioview.recognition.examples import examples_from
from bioview.recognition.live_windows import stream_windows
from bioview.recognition.model import Model, outlasting
from bioview.recognition.skeleton_pathway import Head, SkeletonPathway
from bioview.recognition.windows import FOLDS, Windows, clip_windows
from bioview.skeleton.moment_machine import Examples, MomentMachine, filled, regress

WINDOWS = 900
CLIPS = 240
NEW_LANDMARKS = 300
OLD_LANDMARKS = 200
MEMORY = 1500
"""About how many new examples the old landmarks count for together."""
HARMLESS_SCORE = 0.05
"""Up to this, a score for something that is not happening is left alone."""
OVERSHOOT = 1.25
"""More than the excess is taken away, since the next false alarm will differ a little."""


def can_extend(model: Model) -> bool:
    live = model.skeleton.stream if model.skeleton else None
    return live is not None and isinstance(live.machine, MomentMachine)


def extend_model(model: Model, takes: Sequence[Take], progress: Progress = silent) -> Model:
    """Form and motion are kept unless there are new actions, of which they know nothing."""
    assert model.skeleton and model.skeleton.stream
    shown_s = label_lengths_s(takes)
    lengths_s = {name: each for name, each in shown_s.items() if name not in model.actions}
    # New actions come last, so that the known ones keep their places and colours.
    actions = (*model.actions, *lengths_s)
    durations_s = (*model.durations_s, *(float(np.median(each)) for each in lengths_s.values()))
    clip, window_s, frames = model.skeleton.clip, model.skeleton.window_s, MomentMachine.frames
    if labelled := [take for take in takes if take.labels]:
        clip = _extended(clip, clip_windows(labelled, actions, frames), False, progress)
    windows = stream_windows(takes, actions, window_s, frames, WINDOWS, np.random.default_rng(0))
    stream = _extended(model.skeleton.stream, windows, True, progress)
    return replace(
        model,
        actions=actions,
        skeleton=SkeletonPathway(clip, stream, window_s, np.array(durations_s)),
        video=None if lengths_s else model.video,
        durations_s=durations_s,
        open_ended=model.open_ended + outlasting(lengths_s, window_s),
        synthetic=model.synthetic and all(take.recording.synthetic for take in takes),
    )


def _extended(head: Head, windows: Windows, live: bool, progress: Progress) -> Head:
    assert isinstance(head.machine, MomentMachine)
    examples = examples_from(windows, live, CLIPS)
    machine, held_out = _refitted(head.machine, examples, progress)
    if (known := len(head.thresholds)) == windows.targets.shape[1]:
        return replace(head, machine=machine)
    new = replace(windows, targets=windows.targets[:, known:])
    fresh = calibrated(machine, new, held_out[: len(windows), known:])
    # A power of a Gaussian membership is the same score's membership at another width.
    thresholds = fresh.thresholds ** (fresh.width / head.width) ** 2
    return replace(
        head,
        machine=machine,
        thresholds=np.concatenate([head.thresholds, thresholds]),
        least_reach_m=np.concatenate([head.least_reach_m, fresh.least_reach_m]),
    )


def _refitted(
    old: MomentMachine, examples: Examples, progress: Progress
) -> tuple[MomentMachine, Floats]:
    """The machine, and the examples' held-out scores for the actions that are new to it."""
    postures = filled(examples.postures, old.usual_posture)
    weights = old.weights.flat[old.spaces.cells]
    (old_count, known), (count, action_count) = old.coefficients.shape, examples.targets.shape
    chosen = np.random.default_rng(0).permutation(examples.landmarks)[:NEW_LANDMARKS]
    landmarks = np.concatenate([old.landmarks, old.spaces.landmarks(postures[chosen])], axis=2)
    wide = landmarks.astype(np.float32)
    kernel = old.spaces.combined_kernel(postures, wide, weights, progress)
    coefficients = np.pad(old.coefficients, ((0, len(chosen)), (0, action_count - known)))
    scores = kernel @ coefficients
    excess = OVERSHOOT * np.maximum(scores - HARMLESS_SCORE, 0)
    errors = np.where(examples.targets > 0, examples.targets - scores, -excess)
    reused = np.arange(min(OLD_LANDMARKS, old_count))
    basis = np.concatenate([reused, old_count + np.arange(len(chosen))])
    among_old = _between(wide[..., :old_count], wide[..., basis], weights)
    remembered = np.tile(among_old, (max(round(MEMORY / old_count), 1), 1))
    problem = Examples(
        postures,
        np.pad(errors, ((0, len(remembered)), (0, 0))),
        np.concatenate([examples.folds, np.arange(len(remembered)) % old_count % FOLDS]),
        np.concatenate([count + reused, chosen]),
    )
    fitted, held_out = regress(np.vstack([kernel[:, basis], remembered]), problem)
    coefficients[basis] += fitted
    shares = weights[:, None] * (old.spaces.still_kernels(postures, wide) @ coefficients)
    machine = replace(old, landmarks=landmarks, coefficients=coefficients, still_shares=shares)
    return machine, held_out


def _between(first: Floats, second: Floats, weights: Floats) -> Floats:
    """The combined kernel of two sets of landmarks, whose columns are (2z, 1, -|z|²)."""
    points = np.concatenate([first[:, :-2] / 2, first[:, :-3:-1]], axis=1)
    kernel = np.zeros((first.shape[2], second.shape[2]), np.float32)
    for weight, own, other in zip(weights, points, second, strict=True):
        kernel += np.float32(weight) * np.exp(own.T @ other)
    return kernel
