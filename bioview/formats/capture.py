"""What a reader found in a file, and the one way in which that becomes a `Recording`."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.body import JOINT_NAMES, mirrored
from bioview.core.events import Label
from bioview.core.recording import Recording
from bioview.formats import timing
from bioview.formats.layouts import RATES_HZ
from bioview.formats.options import BadFile, ReadOptions
from bioview.formats.people import performer
from bioview.formats.placing import OWN_TABLE, UNKNOWN, Space, find_placing
from bioview.formats.rigs import Rig, find_rigs
from bioview.formats.text import MAX_FRAMES, MAX_JOINTS, check_count

_LARGEST = 1e9
"""Beyond this a coordinate is a recorder's mark for "lost", in any unit."""
_GROUPS = {
    "hips": ("Hip",),
    "arms": ("Elbow", "Wrist", "Hand"),
    "hands": ("Hand",),
    "legs": ("Knee", "Ankle", "Foot"),
    "feet": ("Foot",),
}


@dataclass(frozen=True, eq=False)
class Capture:
    points: Floats
    """Frames x people x points x 3, or without the axis of people, as the file has them."""
    names: tuple[str, ...]
    space: Space
    stamps_s: Floats | None = None
    counter: Floats | None = None
    """Frame numbers, which show dropped frames where there are no stamps."""
    rate_hz: float | None = None
    """The rate that the format or the file's header gives."""
    spans: tuple[tuple[str, int, int], ...] = ()
    """Actions with their first and last frames."""
    notes: tuple[str, ...] = ()


def to_recording(capture: Capture, path: Path, options: ReadOptions) -> Recording:
    people = _people(capture)
    is_trusted = capture.space not in (UNKNOWN, OWN_TABLE)
    rigs = find_rigs(capture.names, people[0], options.joints, is_trusted)
    bodies = [rig.body(points) for points in people for rig in rigs]
    if not (bodies := [body for body in bodies if np.isfinite(body).any()]):
        raise _nobody()
    chosen = performer(bodies, options.person)
    notes = [*capture.notes, *_rig_notes(rigs[0], bodies, chosen, options)]
    placing = find_placing(bodies[chosen], rigs[0], capture.space, options, notes)
    bodies_m = [(body.reshape(-1, 3) @ placing).reshape(body.shape) for body in bodies]
    bodies_m = [(mirrored(b) if options.mirror else b).astype(np.float32) for b in bodies_m]
    time_s = _times(capture, rigs[0], options, notes)
    return Recording(
        time_s,
        bodies_m.pop(chosen),
        np.stack(bodies_m, axis=1) if bodies_m else None,
        labels=tuple(Label(a, float(time_s[i]), float(time_s[j])) for a, i, j in capture.spans),
        path=path,
        notes=tuple(notes),
    )


def _people(capture: Capture) -> list[Floats]:
    """The points of each person who is ever there, with NaN for whatever is lost."""
    if not capture.points.size:
        raise BadFile("holds no frames. Record or export it again.")
    check_count(len(capture.points), MAX_FRAMES, "frames")
    check_count(len(capture.names), MAX_JOINTS, "joints")
    points = capture.points if capture.points.ndim == 4 else capture.points[:, None]
    people = [without_lost(person, capture.space.is_rig) for person in points.swapaxes(0, 1)]
    if not (people := [person for person in people if np.isfinite(person).any()]):
        raise _nobody()
    return people


def _nobody() -> BadFile:
    return BadFile(
        "holds no body: in every frame the joints are empty, zero or all in one place. "
        "Nobody was tracked, so record it again."
    )


def without_lost(points: Floats, is_rig: bool = False) -> Floats:
    """Recorders mark a lost joint with zeros, or with one number such as -1 or 9999 on every axis,
    and a lost body with all joints in one place."""
    x, y, z = np.moveaxis(points, -1, 0)
    lost = ~((np.abs(x) < _LARGEST) & (np.abs(y) < _LARGEST) & (np.abs(z) < _LARGEST))
    points = np.where(lost[..., None], np.nan, points)
    if not is_rig:
        points[(x == y) & (y == z) & ((x == -1) | (np.abs(x) >= 99))] = np.nan
        zero = (x == 0) & (y == 0) & (z == 0)
        points[zero] = np.nan
        frames = np.flatnonzero(zero.sum(axis=1) == 1)
        frames = frames[_surrounds_origin(points[frames])]
        points[frames, zero[frames].argmax(axis=1)] = 0
    spread = np.fmax.reduce(points, axis=1) - np.fmin.reduce(points, axis=1)
    points[~(spread > 0).any(axis=1)] = np.nan
    return points


def without_unseen(points: Floats, visibility: Floats) -> Floats:
    """MediaPipe invents the joints that it cannot see, and says so by a low visibility."""
    return np.where(visibility[..., None] < 0.5, np.nan, points)


def _surrounds_origin(points: Floats) -> np.ndarray:
    """Such frames are measured from one of their own joints, whose zeros are true."""
    low, high = np.fmin.reduce(points, axis=1), np.fmax.reduce(points, axis=1)
    margin = 0.1 * (high - low).max(axis=1, keepdims=True)
    return ((low < margin) & (high > -margin)).all(axis=1)


def _rig_notes(rig: Rig, bodies: list[Floats], chosen: int, options: ReadOptions) -> list[str]:
    notes = []
    if rig.layout and not options.joints:
        notes.append(f"By the body's shape, its joints are in {rig.layout} order (see --joints).")
    if absent := _absent(bodies[chosen]):
        notes.append(f"It has no {', '.join(absent)}.")
    if len(bodies) > 1 and not options.person:
        notes.append(f"Of {len(bodies)} people, number {chosen + 1} moves most (see --person).")
    return notes


def _absent(body: Floats) -> list[str]:
    """The joints that are never seen, with whole groups of them under one word."""
    absent = [JOINT_NAMES[joint] for joint in np.flatnonzero(np.isnan(body[..., 0]).all(axis=0))]
    for word, starts in _GROUPS.items():
        group = [name for name in JOINT_NAMES if name.startswith(starts)]
        if set(group) <= set(absent):
            absent = [name for name in absent if name not in group] + [word]
    return absent


def _times(capture: Capture, rig: Rig, options: ReadOptions, notes: list[str]) -> Floats:
    if capture.stamps_s is not None and not options.rate_hz:
        stamps_s = capture.stamps_s
    else:
        rate_hz = options.rate_hz or capture.rate_hz or _sensor_rate_hz(rig, notes)
        if capture.counter is None:
            return np.arange(len(capture.points)) / rate_hz
        stamps_s = capture.counter / rate_hz
    time_s, unusable = timing.mended(stamps_s)
    if unusable:
        notes.append(
            f"{unusable} of {len(time_s)} timestamps repeat, jump or are missing. "
            "Those frames were spaced evenly."
        )
    return time_s


def _sensor_rate_hz(rig: Rig, notes: list[str]) -> float:
    if not rig.is_kinect:
        raise timing.ask_rate("has no usable timestamps")
    rate_hz = RATES_HZ.get(rig.layout or "", timing.KINECT_RATE_HZ)
    notes.append(f"It has no usable timestamps, so {rate_hz:g} Hz is assumed (see --rate).")
    return rate_hz
