"""Fitting the skeleton pathway, and setting its thresholds from held-out examples."""

from collections.abc import Sequence

import numpy as np

from bioview.core.arrays import Bools, Floats, Ints
from bioview.core.errors import BioviewError
from bioview.core.evidence import membership
from bioview.core.parts import PARTS, Span
from bioview.core.progress import Progress
from bioview.core.takes import Take
from bioview.recognition.skeleton_pathway import Head, SkeletonPathway
from bioview.recognition.stitching import as_streams
from bioview.recognition.windows import FOLDS, Windows, clip_windows, stream_windows
from bioview.skeleton import variations
from bioview.skeleton.moment_machine import Examples, MomentMachine, fit_moment_machine
from bioview.skeleton.movements import STILL_M, reach_m
from bioview.skeleton.paper_machine import PaperMachine, fit_paper_machine
from bioview.skeleton.postures import postures

WINDOW_SCALE = 1.3
WINDOW_LIMITS_S = (1.0, 2.5)
WINDOWS_A_LABEL = 16
WINDOW_LIMITS = (900, 30_000)
PAPER_WINDOWS = 240
STREAM_LANDMARKS = 640
CLIP_LANDMARKS = 1500
CLIP_EXAMPLES = 800
INVENTED_SHARE = 0.2
ACCEPT = 0.6
"""The share of an action's usual held-out score that a new performance must reach."""


def fit_skeleton(
    takes: Sequence[Take],
    actions: Sequence[str],
    preset: str,
    without_parts: Sequence[int],
    without_spans: Sequence[Span],
    streams: bool,
    progress: Progress,
) -> SkeletonPathway:
    kind = PaperMachine if preset == "paper" else MomentMachine
    allowed = np.tile([span not in without_spans for span in kind.spans], (len(PARTS), 1))
    allowed[list(without_parts)] = False
    if not allowed.any():
        raise BioviewError("Every part is switched off. Leave at least one on to train with.")

    def fit_head(windows: Windows, live: bool) -> Head:
        if kind is PaperMachine:
            machine = fit_paper_machine(windows.movements, windows.targets, allowed, progress)
            return _calibrated(machine, windows, held_out=None)
        examples = _examples(windows, live, np.random.default_rng(0))
        fitted, held_out = fit_moment_machine(examples, allowed, progress)
        return _calibrated(fitted, windows, held_out[: len(windows.targets)])

    rng = np.random.default_rng(0)
    stitched = as_streams(takes, rng)
    labels = [label for stream in stitched for label in stream.labels]
    lengths_s = np.array([label.end_s - label.start_s for label in labels])
    names = np.array([label.action for label in labels])
    durations_s = np.array([np.median(lengths_s[names == action]) for action in actions])
    window_s = float(np.clip(WINDOW_SCALE * np.median(durations_s), *WINDOW_LIMITS_S))
    clip, stream = fit_head(clip_windows(takes, actions, kind.frames), live=False), None
    if streams:
        count = int(np.clip(WINDOWS_A_LABEL * len(labels), *WINDOW_LIMITS))
        count = PAPER_WINDOWS if kind is PaperMachine else count
        windows = stream_windows(stitched, actions, window_s, kind.frames, count, rng)
        stream = fit_head(windows, live=True)
    return SkeletonPathway(clip, stream, window_s, durations_s)


def _examples(windows: Windows, live: bool, rng: np.random.Generator) -> Examples:
    """The windows first, then variations of them and invented background."""
    real = postures(windows.movements)
    count = len(real)
    if live:
        real[~windows.plain] = variations.varied(real[~windows.plain], rng)
    copied = np.arange(0 if live else max(CLIP_EXAMPLES - count, 0)) % count
    invented = round(INVENTED_SHARE * (count + len(copied)))
    still, wandering = rng.choice(count, invented // 5), rng.choice(count, invented)
    moving = reach_m(windows.movements) >= STILL_M
    still = still[moving[still] & (windows.targets[still].max(axis=1) == 0 if live else True)]
    everything = np.concatenate([
        real,
        variations.varied(real[copied], rng),
        variations.frozen(real[still], rng),
        variations.decoys(real[wandering], rng),
    ])  # fmt: skip
    origins = np.concatenate([np.arange(count), copied, still, wandering])
    targets = windows.targets[origins]
    targets[count + len(copied) :] = 0
    if live:
        priorities = np.where(targets.max(axis=1) > 0.5, 2.0, 1.0)
        landmarks = _draw(priorities, STREAM_LANDMARKS, rng)
    else:
        extra = count + rng.permutation(len(origins) - count)[: max(300 - count, 60)]
        landmarks = np.concatenate([rng.permutation(count)[:CLIP_LANDMARKS], extra])
    return Examples(everything, targets, windows.folds[origins] % FOLDS, landmarks)


def _draw(priorities: Floats, most: int, rng: np.random.Generator) -> Ints:
    count = min(most, len(priorities))
    return rng.permutation(
        rng.choice(len(priorities), count, replace=False, p=priorities / priorities.sum())
    )


def _calibrated(
    machine: MomentMachine | PaperMachine, windows: Windows, held_out: Floats | None
) -> Head:
    reaches_m = reach_m(windows.movements)
    usual, least_reach_m, shortfalls = [], [], []
    for action, targets in enumerate(windows.targets.T):
        own: Bools = targets >= targets.max()
        reach = np.quantile(reaches_m[own], 0.1)
        least_reach_m.append(min(STILL_M, reach / 2) if reach > STILL_M else 0.0)
        if held_out is not None and len(np.unique(windows.folds[own])) > 1:
            usual.append(np.median(held_out[own, action]))
            shortfalls.extend(np.maximum(1 - held_out[own, action], 0))
        else:
            usual.append(0.8)
    width = float(np.clip(np.sqrt(np.mean(np.square(shortfalls or [0.3]))), 0.2, 0.45))
    accepted = ACCEPT * np.clip((np.array(usual) + np.median(usual)) / 2, 0.5, 1)
    return Head(machine, width, membership(accepted, width), np.array(least_reach_m))
