"""Files that hold several bodies: who is who, and who performs."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise

import numpy as np

from bioview.core.arrays import Floats, Ints
from bioview.formats import anatomy
from bioview.formats.options import BadFile
from bioview.formats.text import MAX_PEOPLE, check_count


def frames_of(ids: Sequence[str], stamps: Floats | None) -> Ints:
    """The frame of each row of a table that has a row for each body."""
    if stamps is not None and np.isfinite(stamps).all():
        moments, frames = np.unique(stamps, return_inverse=True)
        if len(moments) < len(ids) == len(set(zip(ids, frames.tolist(), strict=True))):
            return frames
    if sum(first != second for first, second in pairwise(ids)) < len(ids) / 10:
        return np.arange(len(ids))  # One person at a time.
    return rounds(ids)


def rounds(keys: Iterable[Hashable]) -> Ints:
    """The round of each key, from 0. A key that comes again begins a new one."""
    seen: set[Hashable] = set()
    begins = []
    for key in keys:
        begins.append(key in seen)
        if begins[-1]:
            seen.clear()
        seen.add(key)
    return np.cumsum(begins)


def by_person(points: Floats, frames: Ints, ids: Sequence[Hashable], count: int) -> Floats:
    """Sort bodies, each with its frame and tracking id, into `count` frames x people x points.

    A sensor gives a new id to someone whom it loses and finds again, so a track continues the
    nearest one that has ended.
    """
    tracks: dict[Hashable, list[int]] = {}
    for row, track_id in enumerate(ids):
        tracks.setdefault(track_id, []).append(row)
    last_rows: list[int] = []
    people = np.zeros(len(points), int)
    for rows in tracks.values():
        ended = [p for p, last in enumerate(last_rows) if frames[last] < frames[rows[0]]]
        gaps = {p: np.nansum(np.abs(points[last_rows[p]] - points[rows[0]])) for p in ended}
        people[rows] = person = min(gaps, key=gaps.__getitem__, default=len(last_rows))
        last_rows[person : person + 1] = rows[-1:]
        check_count(len(last_rows), MAX_PEOPLE, "or more people at once")
    placed = np.full((count, max(len(last_rows), 1), *points.shape[1:]), np.nan)
    placed[frames, people] = points
    return placed


def performer(bodies: Sequence[Floats], person: int | None) -> int:
    """The one asked for, or of those who are there most of the time, the one who moves most."""
    if person is not None:
        if person > len(bodies):
            raise BadFile(f"has no person {person}, only {len(bodies)}. Give a lower --person.")
        return person - 1
    if len(bodies) == 1:
        return 0
    seen = [np.isfinite(body[..., 0]).any(axis=1).sum() for body in bodies]
    present = [index for index, frames in enumerate(seen) if frames >= 0.8 * max(seen)]
    return max(present, key=lambda index: _liveliness(anatomy.sample(bodies[index])))


def _liveliness(body: Floats) -> float:
    # Furniture that is taken for a person twitches widely, but has no human proportions.
    spread = np.ma.masked_invalid(body).std(axis=0).filled(0).sum()
    return float(spread * (0.1 if anatomy.misfit(body) > 0.4 else 1))
