"""The stretches of labelled recordings that the skeleton pathway learns from."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bioview.core.arrays import Bools, Floats, Ints
from bioview.core.takes import Take
from bioview.recognition.holds import held
from bioview.skeleton.movements import resample, without_rest

FOLDS = 5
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


@dataclass(frozen=True, eq=False)
class Windows:
    movements: Floats
    targets: Floats
    """Windows x actions, from 0 to 1."""
    folds: Ints
    lengths_s: Floats
    plain: Bools
    """Whether a window is as a live run would cut it, and not replayed at another tempo."""
    idle: Bools
    """Whether it ends well outside every label."""

    def __len__(self) -> int:
        return len(self.targets)

    def __getitem__(self, rows: Bools | Ints) -> "Windows":
        return Windows(*(column[rows] for column in vars(self).values()))


def joined(*pieces: Windows) -> Windows:
    columns = zip(*(vars(piece).values() for piece in pieces), strict=True)
    return Windows(*map(np.concatenate, columns))


def clip_windows(takes: Sequence[Take], actions: Sequence[str], frames: int) -> Windows:
    """Each label as one movement, without the rest at its ends."""
    movements, indices, lengths_s = [], [], []
    for take in takes:
        for label in take.labels:
            clip = take.cut(label)
            span_s = np.array(without_rest(clip.time_s, clip.body_m))
            movements.append(resample(clip.time_s, clip.body_m, span_s[:1], span_s[1:], frames)[0])
            lengths_s.append(np.ptp(span_s))
            indices.append(actions.index(label.action))
    targets = np.eye(len(actions), dtype=np.float32)[indices]
    folds = np.concatenate(_label_folds(takes))
    plain = np.ones(len(indices), bool)
    return Windows(np.array(movements), targets, folds, np.array(lengths_s), plain, ~plain)


def stream_windows(
    streams: Sequence[Take],
    actions: Sequence[str],
    window_s: float,
    frames: int,
    count: int,
    rng: np.random.Generator,
) -> Windows:
    """About `count` windows: some at each label's decisive moments, the others anywhere."""
    per_label = POSITIVE_SHARE * count / max(sum(len(stream.labels) for stream in streams), 1)
    per_second = (1 - POSITIVE_SHARE) * count / sum(s.recording.duration_s for s in streams)
    pieces = []
    for stream, folds in zip(streams, _label_folds(streams), strict=True):
        time_s = stream.recording.time_s
        spans_s = np.array([(label.start_s, label.end_s) for label in stream.labels]).reshape(-1, 2)
        starts_s, stops_s = np.repeat(spans_s, max(round(per_label), 1), axis=0).T
        anywhere = max(round(per_second * stream.recording.duration_s), 1)
        ends_s = np.concatenate([
            rng.uniform(_decisive_s(starts_s, stops_s, window_s), stops_s + HOLD_S),
            np.linspace(time_s[0], time_s[-1], anywhere + 1)[1:],
        ])  # fmt: skip
        plain = rng.random(len(ends_s)) < PLAIN_SHARE
        lengths_s = window_s * np.exp(TEMPO * ~plain * rng.uniform(-1, 1, len(ends_s)))
        movements = resample(time_s, stream.recording.body_m, ends_s - lengths_s, ends_s, frames)
        targets = np.zeros((len(ends_s), len(actions)), np.float32)
        idle = np.ones(len(ends_s), bool)
        for label in stream.labels:
            idle &= (ends_s < label.start_s) | (label.end_s < ends_s)
            column = targets[:, actions.index(label.action)]
            np.maximum(column, _target(label.start_s, label.end_s, ends_s, lengths_s), out=column)
        if stream.labels:
            window_folds = folds[_nearest(spans_s, ends_s)]
        else:
            window_folds = (ends_s // (4 * window_s)).astype(int) % FOLDS
        seen = np.flatnonzero(np.isfinite(movements[:, 0]).any(axis=(1, 2)))
        idle &= ~targets.any(axis=1)
        pieces.append(Windows(movements, targets, window_folds, lengths_s, plain, idle)[seen])
    return _with_stillness(joined(*pieces), rng)


def _with_stillness(windows: Windows, rng: np.random.Generator) -> Windows:
    """Add last poses kept for a whole window: idle ones as rest, and held ones as their action."""
    posed = held(windows.movements, windows.targets, windows.idle)
    chances = STILL_SHARE * windows.idle + 0.5 * posed
    still = windows[rng.random(len(windows)) < chances]
    still.movements[:], still.plain[:] = still.movements[:, -1:].copy(), False
    return joined(windows, still)


def _decisive_s(start_s: Floats | float, end_s: Floats | float, length_s: Floats | float) -> Floats:
    return start_s + np.minimum(DECIDE_AT * (end_s - start_s), 0.9 * length_s)


def _target(start_s: float, end_s: float, ends_s: Floats, lengths_s: Floats) -> Floats:
    """1 from when enough of an action has been seen until it ends, with a slope on either side."""
    rise_s = RISE * np.minimum(end_s - start_s, lengths_s) + 1e-3
    rising = 1 + (ends_s - _decisive_s(start_s, end_s, lengths_s)) / rise_s
    fading = 1 - (ends_s - end_s - HOLD_S) / FADE_S
    return np.minimum(rising, fading).clip(0, 1)


def _nearest(spans_s: Floats, times_s: Floats) -> Ints:
    order = np.argsort(spans_s[:, 1])
    moments_s = spans_s[order] @ [0.2, 0.8]
    return order[np.searchsorted((moments_s[:-1] + moments_s[1:]) / 2, times_s)]


def _label_folds(takes: Sequence[Take]) -> list[Ints]:
    """For each take, its labels' folds: by person where an action has several, else by turn."""
    people = {
        subject: index for index, subject in enumerate(dict.fromkeys(t.subject for t in takes))
    }
    folds_of: dict[str, set[int]] = defaultdict(set)
    for take in takes:
        for label in take.labels:
            folds_of[label.action].add(people[take.subject] % FOLDS)
    turns: Counter[str] = Counter()

    def fold(take: Take, action: str) -> int:
        turns[action] += 1
        return (people[take.subject] if len(folds_of[action]) > 1 else turns[action]) % FOLDS

    return [np.array([fold(take, label.action) for label in take.labels], int) for take in takes]
