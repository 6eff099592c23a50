"""What the default machine is fitted to: the windows, variations of them, and non-examples."""

import numpy as np

from bioview.core.arrays import Floats, Ints
from bioview.recognition.windows import Windows
from bioview.skeleton import variations
from bioview.skeleton.moment_machine import Examples
from bioview.skeleton.movements import STILL_M, reach_m
from bioview.skeleton.postures import postures

STREAM_LANDMARKS = 640
CLIP_LANDMARKS = 1500
STREAM_INVENTED_SHARE = 0.2
CLIP_INVENTED_SHARE = 0.4


def examples_from(
    windows: Windows, live: bool, least: int = 0, most_landmarks: int | None = None
) -> Examples:
    """The windows come first. Fewer than `least` clips are made up to that with variations."""
    rng = np.random.default_rng(0)
    real, count = postures(windows.movements), len(windows)
    if live:
        real[~windows.plain] = variations.varied(real[~windows.plain], rng)
    copied = np.arange(0 if live else max(least - count, 0)) % count
    share = STREAM_INVENTED_SHARE if live else CLIP_INVENTED_SHARE
    invented = round(share * (count + len(copied)))
    still, wandering = rng.choice(count, invented // 5), rng.choice(count, invented)
    still = still[:0] if live else still[reach_m(windows.movements[still]) >= STILL_M]
    everything = np.concatenate([
        real,
        variations.varied(variations.recut(real[copied], rng), rng),
        variations.frozen(real[still], rng),
        variations.decoys(real[wandering], rng),
    ])  # fmt: skip
    origins = np.concatenate([np.arange(count), copied, still, wandering])
    targets = windows.targets[origins]
    targets[count + len(copied) :] = 0
    if live:
        priorities = np.where(targets.max(axis=1) > 0.5, 2.0, 1.0)
        landmarks = _draw(priorities, most_landmarks or STREAM_LANDMARKS, rng)
    else:
        extra = count + rng.permutation(len(origins) - count)[: max(300 - count, 60)]
        landmarks = np.concatenate(
            [rng.permutation(count)[: most_landmarks or CLIP_LANDMARKS], extra]
        )
    return Examples(everything, targets, windows.folds[origins], landmarks)


def _draw(priorities: Floats, most: int, rng: np.random.Generator) -> Ints:
    count = min(most, len(priorities))
    return rng.permutation(
        rng.choice(len(priorities), count, replace=False, p=priorities / priorities.sum())
    )
