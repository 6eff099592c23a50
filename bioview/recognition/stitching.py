"""Streams made of trimmed clips, so that a model can learn from clips how actions begin and end."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.body import PARENTS
from bioview.core.events import Label
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.skeleton.movements import STILL_M, reach_m, resample, without_rest
from bioview.skeleton.postures import LIMBS

REPEATED_SHARE = 0.6

_RATE_HZ = 30
_CHANGE_S = 0.4
_HELD_S = 0.8


def as_streams(takes: Sequence[Take], rng: np.random.Generator) -> list[Take]:
    """The streams as they are, and each subject's clips joined in random order."""
    clips = defaultdict(list)
    for take in takes:
        if not take.is_stream:
            clips[take.subject].append(take)
    return [take for take in takes if take.is_stream] + [
        _stitch(_shuffled(own, rng), rng) for own in clips.values()
    ]


def _shuffled(clips: Sequence[Take], rng: np.random.Generator) -> list[Take]:
    """In random order, but with some of each action's clips in a row, as repeats."""
    names, actions = np.unique([clip.labels[0].action for clip in clips], return_inverse=True)
    in_a_row = rng.random(len(clips)) < REPEATED_SHARE
    places = np.where(in_a_row, rng.random(len(names))[actions], rng.random(len(clips)))
    return [clips[index] for index in np.argsort(places, kind="stable")]


def _stitch(clips: Sequence[Take], rng: np.random.Generator) -> Take:
    pieces: list[Floats] = []
    labels, frames = [], 0
    for index, clip in enumerate(clips):
        time_s, joints_m = clip.recording.time_s, clip.recording.body_m
        count = max(round(clip.recording.duration_s * _RATE_HZ), 1) + 1
        movement = resample(time_s, joints_m, time_s[:1], time_s[-1:], count)[0]
        if pieces:
            movement += _shift_m(movement[0], pieces[-1][-1])
        rest_s = rng.uniform(0.3, 2.5, 2) * (rng.random(2) < 0.6)
        rest_s[[index == 0, index == len(clips) - 1]] = 2.5
        before, after = _rest(movement, rest_s[0])[::-1], _rest(movement[::-1], rest_s[1])
        if pieces:
            before = np.concatenate([_change(pieces[-1][-1], before[0]), before])
        offset_s = (frames + len(before)) / _RATE_HZ - time_s[0]
        start_s, end_s = without_rest(time_s, joints_m)
        labels.append(Label(clip.labels[0].action, start_s + offset_s, end_s + offset_s))
        pieces.append(np.concatenate([before, movement, after]))
        frames += len(pieces[-1])
    recording = Recording(np.arange(frames) / _RATE_HZ, np.concatenate(pieces))
    return Take(recording, tuple(labels), clips[0].subject, is_stream=True)


def _shift_m(pose: Floats, onto: Floats) -> Floats:
    shared = np.flatnonzero(np.isfinite(pose + onto).all(axis=1))
    return onto[shared[0]] - pose[shared[0]] if len(shared) else np.zeros(3, np.float32)


def _change(pose: Floats, into: Floats) -> Floats:
    shares = np.linspace(0, 1, round(_CHANGE_S * _RATE_HZ), dtype=np.float32)[:, None, None]
    return pose + shares * (into - pose)


def _rest(movement: Floats, duration_s: float) -> Floats:
    """From a movement's first pose into rest. A held pose is the action, so the limbs let go."""
    pose, lead = movement[0], movement[:1]
    opening = movement[None, : round(_HELD_S * _RATE_HZ)]
    if opening.shape[1] > 2 and reach_m(opening.copy())[0] < STILL_M:
        lead = _change(pose, _arms_down(pose))
    return np.concatenate([lead, np.repeat(lead[-1:], round(duration_s * _RATE_HZ), axis=0)])


def _arms_down(pose: Floats) -> Floats:
    hanging = pose.copy()
    for bone in (*LIMBS[0], *LIMBS[1]):
        length_m = np.linalg.norm(pose[bone] - pose[PARENTS[bone]])
        hanging[bone] = hanging[PARENTS[bone]] - [0, length_m, 0]
    # Arms that already hang keep their own bend, which sensors report in their own ways.
    return hanging if np.nansum(np.abs(hanging - pose)[:, 1]) > 1 else pose
