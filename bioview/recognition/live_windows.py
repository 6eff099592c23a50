"""Windows cut from streams as a live run cuts them, with what each one should be called."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bioview.core.arrays import Bools, Floats, Ints
from bioview.core.takes import Take
from bioview.recognition.holds import held
from bioview.recognition.retiming import hurried, is_direct, pause_times_s, stopped
from bioview.recognition.windows import FOLDS, Windows, joined, label_folds
from bioview.skeleton.movements import resample

DECIDE_AT = 0.6
"""The share of an action after which a live window should name it."""
RISE = 0.25
"""The share of the action, before that, over which the target rises from 0."""
HOLD_S = 0.1
FADE_S = 0.4
"""After an action's end, the target holds and then fades."""
TEMPO = 0.6
"""The most that the log of a replayed window's tempo strays from the original's."""
PLAIN_SHARE = 0.4
POSITIVE_SHARE = 0.35
STILL_SHARE = 0.08
PAUSED_SHARE = 0.2
"""Further windows in which an action stops part-way, for up to `PAUSE_S`, or resumes from there."""
PAUSE_S = 1.2
RESUMED_SHARE = 0.65


def stream_windows(
    streams: Sequence[Take],
    actions: Sequence[str],
    window_s: float,
    frames: int,
    count: int,
    rng: np.random.Generator,
) -> Windows:
    """About `count` windows, at the labels' decisive moments or anywhere, and some with pauses."""
    cutter = _Cutter(actions, window_s, frames, rng)
    folded = list(zip(streams, label_folds(streams), strict=True))
    versions = folded + [(hurried(stream, rng), folds) for stream, folds in folded if stream.labels]
    per_label = POSITIVE_SHARE * count / max(sum(len(each.labels) for each, _ in versions), 1)
    per_s = (1 - POSITIVE_SHARE) * count / sum(each.recording.duration_s for each, _ in versions)
    windows = joined(*(cutter.sampled(*version, per_label, per_s) for version in versions))
    posed = held(windows.movements, windows.targets, windows.idle)
    # Last poses are kept for a whole window: idle ones as rest, and held ones as their action.
    still = windows[rng.random(len(windows)) < STILL_SHARE * windows.idle + 0.5 * posed]
    still.movements[:], still.plain[:] = still.movements[:, -1:].copy(), False
    poses = windows.targets[posed].max(axis=0, initial=0) >= 1
    pauses = max(round(PAUSED_SHARE * count / max(sum(len(each.labels) for each in streams), 1)), 1)
    paused = [cutter.paused(*each, pauses, poses) for each in folded if each[0].labels]
    return joined(windows, still, *paused)


@dataclass(frozen=True)
class _Cutter:
    actions: Sequence[str]
    window_s: float
    frames: int
    rng: np.random.Generator

    def sampled(self, stream: Take, folds: Ints, per_label: float, per_s: float) -> Windows:
        time_s, spans_s, rng = stream.recording.time_s, _spans_s(stream), self.rng
        starts_s, stops_s = np.repeat(spans_s, max(round(per_label), 1), axis=0).T
        anywhere = max(round(per_s * stream.recording.duration_s), 1)
        ends_s = np.concatenate([
            rng.uniform(_decisive_s(starts_s, stops_s, self.window_s), stops_s + HOLD_S),
            np.linspace(time_s[0], time_s[-1], anywhere + 1)[1:],
        ])  # fmt: skip
        plain = rng.random(len(ends_s)) < PLAIN_SHARE
        lengths_s = self.window_s * np.exp(TEMPO * ~plain * rng.uniform(-1, 1, len(ends_s)))
        targets = np.zeros((len(ends_s), len(self.actions)), np.float32)
        idle = np.ones(len(ends_s), bool)
        for label in stream.labels:
            idle &= (ends_s < label.start_s) | (label.end_s < ends_s)
            column = targets[:, self.actions.index(label.action)]
            np.maximum(column, _target(label.start_s, label.end_s, ends_s, lengths_s), out=column)
        if stream.labels:
            folds = folds[_nearest(spans_s, ends_s)]
        else:
            folds = (ends_s // (4 * self.window_s)).astype(int) % FOLDS
        idle &= ~targets.any(axis=1)
        movements = self._movements(stream, ends_s, lengths_s)
        return Windows(movements, targets, folds, lengths_s, plain, idle)[_seen(movements)]

    def paused(self, stream: Take, folds: Ints, per_label: int, poses: Bools) -> Windows:
        """An action that stops part-way is named as it stops, and not again as it ends.

        `poses` marks the actions that instead last for as long as they are held.
        """
        rng, picks = self.rng, np.repeat(np.arange(len(folds)), per_label)
        columns = np.array([self.actions.index(label.action) for label in stream.labels])[picks]
        (starts_s, stops_s), count = _spans_s(stream)[picks].T, len(picks)
        pauses_s = pause_times_s(stream.recording, starts_s, stops_s, rng)
        lengths_s = self.window_s * np.exp(TEMPO / 2 * rng.uniform(-1, 1, count))
        lasting = poses[columns]
        resumed = ~lasting & (rng.random(count) < RESUMED_SHARE)
        rest_s = np.minimum(stops_s + FADE_S - pauses_s, 0.7 * lengths_s)
        since_s = np.select([resumed, lasting], [rest_s, lengths_s], PAUSE_S) * rng.random(count)
        ends_s = pauses_s + since_s
        movements = self._movements(stream, ends_s, lengths_s)
        movements = stopped(movements, 1 - since_s / lengths_s, before=resumed)
        targets = np.zeros((count, len(self.actions)), np.float32)
        judged_s = np.where(lasting, np.minimum(ends_s, stops_s), ends_s)
        targets[range(count), columns] = ~resumed * _target(starts_s, stops_s, judged_s, lengths_s)
        never = np.zeros(count, bool)
        kept = _seen(movements) & (~resumed | is_direct(movements))
        return Windows(movements, targets, folds[picks], lengths_s, never, never)[kept]

    def _movements(self, stream: Take, ends_s: Floats, lengths_s: Floats) -> Floats:
        time_s, body_m = stream.recording.time_s, stream.recording.body_m
        return resample(time_s, body_m, ends_s - lengths_s, ends_s, self.frames)


def _spans_s(stream: Take) -> Floats:
    return np.array([(label.start_s, label.end_s) for label in stream.labels]).reshape(-1, 2)


def _seen(movements: Floats) -> Bools:
    return np.asarray(np.isfinite(movements[:, 0]).any(axis=(1, 2)))


def _decisive_s(start_s: Floats | float, end_s: Floats | float, length_s: Floats | float) -> Floats:
    return start_s + np.minimum(DECIDE_AT * (end_s - start_s), 0.9 * length_s)


def _target(
    start_s: Floats | float, end_s: Floats | float, ends_s: Floats, lengths_s: Floats
) -> Floats:
    """1 from when enough of an action has been seen until it ends, with a slope on either side."""
    rise_s = RISE * np.minimum(end_s - start_s, lengths_s) + 1e-3
    rising = 1 + (ends_s - _decisive_s(start_s, end_s, lengths_s)) / rise_s
    fading = 1 - (ends_s - end_s - HOLD_S) / FADE_S
    return np.minimum(rising, fading).clip(0, 1)


def _nearest(spans_s: Floats, times_s: Floats) -> Ints:
    order = np.argsort(spans_s[:, 1])
    moments_s = spans_s[order] @ [0.2, 0.8]
    return order[np.searchsorted((moments_s[:-1] + moments_s[1:]) / 2, times_s)]
