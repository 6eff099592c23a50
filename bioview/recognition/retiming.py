"""The same performances with other timing: hurried, uneven, or with a pause in the middle."""

from dataclasses import replace

import numpy as np

from bioview.core.arrays import Bools, Floats
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.skeleton.movements import reach_m, resample

RESTING = 0.25
"""The share of a stream's brisk speed below which its performer is between movements."""
REST_SHARES = (0.1, 0.8)
"""How much of each rest a hurried stream keeps."""
WANDER = 0.4
"""The standard deviation of the log of its tempo, which is drawn anew every `WANDER_S`."""
WANDER_S = 0.6
PAUSE_SHARES = (0.4, 0.9)
"""Where in an action a pause may fall."""
DIRECTNESS = 0.6
"""The share of a direct movement's path that its ends lie apart."""

_STEP_S = 0.1


def hurried(stream: Take, rng: np.random.Generator) -> Take:
    """With shorter rests and a tempo that wanders."""
    recording = stream.recording
    clock_s = np.arange(recording.time_s[0], recording.time_s[-1] + 2 * _STEP_S, _STEP_S)
    speeds = _speeds(recording, clock_s)
    resting = speeds < RESTING * np.quantile(speeds, 0.9)
    runs = np.cumsum(np.diff(resting, prepend=False))
    kept = np.where(resting, rng.uniform(*REST_SHARES, runs[-1] + 1)[runs], 1)
    knots_s = np.arange(clock_s[0], clock_s[-1], WANDER_S)
    slowness = np.exp(np.interp(clock_s, knots_s, rng.normal(0, WANDER, len(knots_s))))
    new_s = np.cumsum(_STEP_S * kept * slowness)
    labels = tuple(
        replace(label, start_s=start_s, end_s=end_s)
        for label in stream.labels
        for start_s, end_s in [np.interp([label.start_s, label.end_s], clock_s, new_s)]
    )
    retimed = Recording(np.interp(recording.time_s, clock_s, new_s), recording.body_m)
    return replace(stream, recording=retimed, labels=labels)


def pause_times_s(
    recording: Recording, starts_s: Floats, ends_s: Floats, rng: np.random.Generator
) -> Floats:
    """For each start and end, a slow moment after the action has got under way."""
    tried_s = starts_s + (ends_s - starts_s) * rng.uniform(*PAUSE_SHARES, (4, len(starts_s)))
    slowest = _speeds(recording, tried_s.ravel()).reshape(tried_s.shape).argmin(axis=0)
    return np.choose(slowest, tried_s)


def stopped(movements: Floats, shares: Floats, before: Bools) -> Floats:
    """Each movement with its pose at some share of its length held, before then or after."""
    frames = np.arange(movements.shape[1])
    at = np.round(shares.clip(0, 1) * frames[-1]).astype(int)[:, None]
    shown = np.where(before[:, None], np.maximum(frames, at), np.minimum(frames, at))
    return movements[np.arange(len(movements))[:, None], shown]


def is_direct(movements: Floats) -> Bools:
    """Whether a body goes straight from its first pose to its last, as when it lets a pose go."""
    poses = np.nan_to_num(movements[:, ::-2]).reshape(len(movements), -1, movements[0, 0].size)
    path_m = np.linalg.norm(np.diff(poses, axis=1), axis=2).sum(axis=1)
    return np.linalg.norm(poses[:, 0] - poses[:, -1], axis=1) >= DIRECTNESS * path_m


def _speeds(recording: Recording, times_s: Floats) -> Floats:
    half_s = 1.5 * _STEP_S
    return reach_m(
        resample(recording.time_s, recording.body_m, times_s - half_s, times_s + half_s, 6)
    )
