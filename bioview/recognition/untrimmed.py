"""Clips as people record them: with rest or repeats, endless, or with a walk to the keyboard."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.body import Joint as J
from bioview.core.body import mirrored
from bioview.core.events import Label
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.recognition.take_cuts import LONGEST_TAKE_S, cut_takes
from bioview.skeleton.movements import STILL_M, resample, stir_m, without_rest
from bioview.skeleton.postures import BONE_LENGTHS_M, postures

LONG_S = 6.0
"""In a shorter clip the count may be the point, as in a double clap."""
WALK_M = 0.6
PIECE_S = 2.5
MOST_PIECES = 8
ALIKE = 0.8
"""How far repeats may typically lie from each other, as a share of how far each moves."""
COVERED = 0.5
"""The share of a clip's movement, walks aside, that its performances must hold."""

_CUTTING_HZ = 15
_MOST_COMPARED = 30
_NONE: Floats = np.empty((0, 2))


def as_performances(take: Take) -> Take:
    """A clip of repeats as a stream with a label for each, and a single one without its walks."""
    if take.is_stream or not len(spans_s := performances_s(take.recording)):
        return take
    labels = tuple(Label(take.labels[0].action, *span_s) for span_s in spans_s.tolist())
    if len(labels) == 1:
        return Take.clip(take.cut(labels[0]), labels[0].action, take.subject)
    return Take(take.recording, labels, take.subject, is_stream=True)


def labelled_closely(take: Take) -> Take:
    """A clip as a stream whose label leaves out the rest at its ends."""
    if take.is_stream:
        return take
    span_s = without_rest(take.recording.time_s, take.recording.body_m)
    return replace(take, labels=(Label(take.labels[0].action, *span_s),), is_stream=True)


def performances_s(clip: Recording) -> Floats:
    """The start and end of each time that the body leaves rest and returns to it.

    There are none where the clip is best read whole: one performance on the spot, a routine of
    unlike moves, or a movement that never rests.
    """
    is_long = clip.duration_s >= LONG_S
    if not is_long and np.ptp(_places_m(clip, clip.time_s), axis=0).max() < WALK_M:
        return _NONE
    spans_s = _takes_s(clip)
    times_s, stirs_m = stir_m(clip.time_s, clip.body_m)
    inside = np.searchsorted(spans_s[:, 0], times_s) > np.searchsorted(spans_s[:, 1], times_s)
    if not inside.any():
        return _NONE
    places_m = _places_m(clip, times_s)
    away_m = np.linalg.norm(places_m - np.median(places_m[inside], axis=0), axis=1)
    walks = away_m[inside].max() < WALK_M < away_m.max()
    moved_m = (stirs_m - STILL_M).clip(0)
    if walks:
        moved_m[~inside & (away_m > WALK_M / 2)] = 0
    worth_cutting = walks if len(spans_s) == 1 else is_long and _alike(clip, spans_s)
    return spans_s if worth_cutting and moved_m[inside].sum() >= COVERED * moved_m.sum() else _NONE


def pieces_s(clip: Recording, start_s: float, end_s: float) -> Floats:
    """Short stretches of an action that goes on and on in the same way, as jogging does."""
    if end_s - start_s < LONG_S:
        return _NONE
    edges_s = np.linspace(start_s, end_s, round((end_s - start_s) / PIECE_S) + 1)
    spans_s = _spread(np.array(list(pairwise(edges_s))), MOST_PIECES)
    return spans_s if _alike(clip, spans_s) else _NONE


def _takes_s(clip: Recording) -> Floats:
    """As teaching cuts them, but for those that never came back to rest."""
    step = max(round(clip.rate_hz / _CUTTING_HZ), 1)
    spans_s = np.reshape(cut_takes(Recording(clip.time_s[::step], clip.body_m[::step])), (-1, 2))
    return spans_s[np.diff(spans_s)[:, 0] < LONGEST_TAKE_S].clip(clip.time_s[0], clip.time_s[-1])


def _places_m(clip: Recording, times_s: Floats) -> Floats:
    """Where on the floor the shoulders are."""
    places_m = clip.body_m[:, J.ShoulderCenter, ::2]
    if not (seen := np.isfinite(places_m[:, 0])).any():
        return np.zeros((len(times_s), 2))
    return np.column_stack([np.interp(times_s, clip.time_s[seen], x) for x in places_m[seen].T])


def _spread(spans_s: Floats, most: int) -> Floats:
    return spans_s[np.unique(np.linspace(0, len(spans_s) - 1, most).round().astype(int))]


def _alike(clip: Recording, spans_s: Floats) -> bool:
    """By each bone's mean and spread, so that neither the beat nor the side matters."""
    starts_s, ends_s = _spread(spans_s, _MOST_COMPARED).T
    movements = resample(clip.time_s, clip.body_m, starts_s, ends_s, 32)
    bones_m = np.nan_to_num(np.array([postures(movements), postures(mirrored(movements))]))
    bones_m *= BONE_LENGTHS_M[:, None]
    spreads_m = bones_m.std(axis=2).reshape(2, len(movements), -1)
    outlines_m = np.dstack([bones_m.mean(axis=2).reshape(spreads_m.shape), spreads_m])
    gaps_m = np.linalg.norm(outlines_m[0, :, None] - outlines_m[:, None], axis=3).min(axis=0)
    typical_m = np.median(gaps_m[np.triu_indices(len(movements), 1)])
    return bool(typical_m < ALIKE * np.median(np.linalg.norm(spreads_m[0], axis=1)))
