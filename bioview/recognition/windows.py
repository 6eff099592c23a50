"""The stretches of labelled recordings that the skeleton pathway learns from."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from bioview.core.arrays import Bools, Floats, Ints
from bioview.core.takes import Take
from bioview.skeleton.movements import resample, without_rest

FOLDS = 5
DECIDE_AT = 0.6
"""The share of an action after which a live window should name it."""
RISE = 0.25
HOLD_S = 0.1
FADE_S = 0.4
TEMPO = 0.3
"""The spread of the log of the tempo at which windows are replayed."""
POSITIVE_SHARE = 0.35


@dataclass(frozen=True, eq=False)
class Windows:
    movements: Floats
    targets: Floats
    """Windows x actions, from 0 to 1."""
    folds: Ints
    owners: Ints
    """The number of the nearest label, counted through all takes; -1 where a take has none."""
    plain: Bools
    """Whether a window is as a live run would cut it, and not replayed at another tempo."""


def clip_windows(takes: Sequence[Take], actions: Sequence[str], frames: int) -> Windows:
    """Each label as one movement, without the rest at its ends."""
    movements, indices = [], []
    for take in takes:
        for label in take.labels:
            clip = take.cut(label)
            span_s = np.array([without_rest(clip.time_s, clip.body_m)])
            movements.append(resample(clip.time_s, clip.body_m, *span_s.T, frames)[0])
            indices.append(actions.index(label.action))
    count = len(indices)
    targets = np.eye(len(actions), dtype=np.float32)[indices]
    folds = np.concatenate(_label_folds(takes))
    return Windows(np.array(movements), targets, folds, np.arange(count), np.ones(count, bool))


def stream_windows(
    streams: Sequence[Take],
    actions: Sequence[str],
    window_s: float,
    frames: int,
    count: int,
    rng: np.random.Generator,
) -> Windows:
    """About `count` windows: some at each label's decisive moments, the others anywhere."""
    per_label = POSITIVE_SHARE * count / sum(len(stream.labels) for stream in streams)
    per_second = (1 - POSITIVE_SHARE) * count / sum(s.recording.duration_s for s in streams)
    pieces, first_label = [], 0
    for stream, folds in zip(streams, _label_folds(streams), strict=True):
        time_s = stream.recording.time_s
        spans_s = np.array([(label.start_s, label.end_s) for label in stream.labels]).reshape(-1, 2)
        decisive = np.repeat(spans_s, max(round(per_label), 1), axis=0)
        anywhere = max(round(per_second * stream.recording.duration_s), 1)
        ends_s = np.concatenate([
            rng.uniform(_decisive_s(*decisive.T, window_s), decisive[:, 1] + HOLD_S),
            np.linspace(time_s[0], time_s[-1], anywhere + 1)[1:],
        ])  # fmt: skip
        plain = rng.random(len(ends_s)) < 0.4
        lengths_s = window_s * np.exp(TEMPO * ~plain * rng.uniform(-2, 2, len(ends_s)))
        movements = resample(time_s, stream.recording.body_m, ends_s - lengths_s, ends_s, frames)
        targets = np.zeros((len(ends_s), len(actions)), np.float32)
        for label in stream.labels:
            column = targets[:, actions.index(label.action)]
            np.maximum(column, _target(label.start_s, label.end_s, ends_s, lengths_s), out=column)
        if stream.labels:
            nearest = _nearest(spans_s, ends_s)
            window_folds, owners = folds[nearest], first_label + nearest
        else:
            window_folds, owners = (
                (ends_s // (4 * window_s)).astype(int) % FOLDS,
                -np.ones_like(plain, int),
            )
        pieces.append(Windows(movements, targets, window_folds, owners, plain))
        first_label += len(stream.labels)
    columns = [
        np.concatenate([getattr(p, field.name) for p in pieces]) for field in fields(Windows)
    ]
    seen = np.isfinite(columns[0][:, 0]).any(axis=(1, 2))
    return Windows(*(column[seen] for column in columns))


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
