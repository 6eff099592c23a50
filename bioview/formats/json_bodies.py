"""Skeletons in JSON, as Kinectron, Azure's body tracker, MediaPipe and home-made recorders write
them: a list of frames, each with its bodies somewhere inside."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from bioview.formats import timing
from bioview.formats.capture import Capture, without_unseen
from bioview.formats.joint_names import squashed
from bioview.formats.layouts import numbered
from bioview.formats.options import BadFile
from bioview.formats.people import by_person, frames_of
from bioview.formats.placing import UNKNOWN
from bioview.formats.subjects import usual_spellings
from bioview.formats.table_clock import Clock, clock_of
from bioview.formats.text import MAX_FRAMES, MAX_JOINTS, check_count

# Keys are compared as bare lower-case letters and digits.
_AXES = (("camerax", "cameray", "cameraz"), ("x", "y", "z"))
_PLACES = ("position", "pos", "position3d", "cameraspacepoint", "real")
_NAMES = ("name", "jointname", "jointtype", "joint", "type")
_IDS = ("trackingid", "bodyid", "id", "bodyindex")
_RATES = ("fps", "framerate", "rate")
_TIMES = {
    **dict.fromkeys(("recordtimestamp", "timestamp", "time", "relativetime", "t"), ""),
    **dict.fromkeys(("elapsed", "elapsedtime", "frametime", "ts"), ""),
    **{key + unit: unit for key in ("timestamp", "time") for unit in ("usec", "us", "ms", "s")},
}
"""With the unit that each key names."""
_NOT_A_BODY = re.compile("face|hand|orient|rot|color|depth|2d")
_VALUE_START = re.compile(r"[^\s,]")
_FEWEST_POINTS = 6
_DEEPEST = 6


class _Point(NamedTuple):
    x: float
    y: float
    z: float
    visibility: float = 1.0
    name: object = None


_Body = dict[str, _Point]


def is_json(text: str) -> bool:
    start = "".join(text[:200].split())
    return start.startswith(('{"', "[{", "[[", "[]", "{}"))


def read_json_bodies(text: str) -> Capture:
    document = _parse(text)
    frames = _frames(document)
    check_count(len(frames), MAX_FRAMES, "frames")
    found = [
        (index, str(place if track_id is None else track_id), body)
        for index, frame in enumerate(frames)
        for place, (track_id, body) in enumerate(_bodies(frame))
    ]
    if not found:
        raise BadFile(
            "is JSON, but holds no tracked body with 3D joints. "
            "Save Kinectron's skeleton or body frames, or a joint table."
        )
    indices: Any
    bodies: Sequence[_Body]
    indices, ids, bodies = zip(*found, strict=True)
    bodies = _spelled_alike(bodies)
    names = tuple(dict.fromkeys(name for body in bodies for name in body))
    check_count(len(names), MAX_JOINTS, "joints")
    lost = _Point(math.nan, math.nan, math.nan)
    try:
        values = np.array([[body.get(name, lost)[:4] for name in names] for body in bodies], float)
    except (ValueError, TypeError, OverflowError) as error:
        raise BadFile("has joints whose places are not numbers. Record it again.") from error
    points = without_unseen(values[..., :3], values[..., 3])
    if indices == tuple(range(len(frames))) and len(set(ids)) > 1:
        # Kinectron lists tracked bodies one by one, so two people take turns.
        indices = frames_of(ids, None)
        frames = [frames[first] for first in np.unique(indices, return_index=True)[1]]
    points = by_person(points, np.array(indices), ids, len(frames))
    stamps_s, counter, notes = _clock(frames)
    return Capture(points, names, UNKNOWN, stamps_s, counter, _rate_hz(document), notes=notes)


def _spelled_alike(bodies: Sequence[_Body]) -> list[_Body]:
    usual = usual_spellings(name.strip() for body in bodies for name in body)
    return [{usual[name.strip()]: point for name, point in body.items()} for body in bodies]


def _parse(text: str) -> Any:
    """One JSON value, or a list of those that were written one after another."""
    decoder, values, end = json.JSONDecoder(object_hook=_shrunk), [], 0
    try:
        while start := _VALUE_START.search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
    except (ValueError, RecursionError) as error:
        raise BadFile(
            f"is damaged or cut-off JSON ({error}). Mend it, or save it again."
        ) from error
    return values[0] if len(values) == 1 else values


def _shrunk(written: dict[str, Any]) -> Any:
    """Keep only a joint's place and name, which are a tenth of what these files hold."""
    fields = dict(zip(map(squashed, written), written.values(), strict=True))
    place = _point(_first(fields, _PLACES))
    for axes in _AXES:
        if axes[2] in fields and axes[0] in fields and axes[1] in fields and "w" not in fields:
            place = _Point(*map(fields.__getitem__, axes))
            break
    if place is None or any(
        _body(value) for value in fields.values() if type(value) in (list, dict)
    ):
        return fields | {"": written}
    return _Point(*place[:3], fields.get("visibility", 1.0), _first(fields, _NAMES))


def _first(value: Any, keys: tuple[str, ...]) -> Any:
    return next((value[key] for key in keys if key in value), None) if type(value) is dict else None


def _frames(document: Any) -> list[Any]:
    """The document's list, or the longest list in it, or its values if they are numbered."""
    while isinstance(document, dict):
        values = list(document[""].values())
        if all(map(str.isdecimal, document[""])):
            return values
        inner = [value for value in values if type(value) in (list, dict) and any(_bodies(value))]
        if not inner or _first(document, ("bodies", "joints")) or _body(document):
            return [document]
        document = max(inner, key=len)
    return document if isinstance(document, list) and not _body(document) else [document]


def _bodies(value: Any, track_id: object = None, depth: int = 0) -> Iterator[tuple[object, _Body]]:
    """The tracked bodies in a frame, each with its id if it has one."""
    if depth > _DEEPEST or _first(value, ("tracked", "istracked")) is False:
        return
    if (own_id := _first(value, _IDS)) is not None and (depth or "trackingid" in value):
        track_id = own_id
    if body := _body(value):
        yield track_id, body
    elif type(value) is list:
        for inner in value:
            yield from _bodies(inner, track_id, depth + 1)
    elif type(value) is dict:
        keys = [key for key in value if key and not _NOT_A_BODY.search(key)]
        for key in [key for key in keys if "world" in key and value[key]] or keys:
            yield from _bodies(value[key], track_id, depth + 1)


def _body(value: Any) -> _Body:
    """A list of points, or a mapping from names to points."""
    if type(value) is dict:
        body = {name: point for name, inner in value[""].items() if (point := _point(inner))}
    elif type(value) is list and len(value) >= _FEWEST_POINTS:
        placed = zip(numbered(len(value)), map(_point, value), strict=True)
        body = {p.name if isinstance(p.name, str) else at: p for at, p in placed if p}
    else:
        return {}
    return body if len(body) >= _FEWEST_POINTS else {}


def _point(value: Any) -> _Point | None:
    if type(value) is list and len(value) == 3 and isinstance(value[0], int | float):
        return _Point(*value)
    return value if isinstance(value, _Point) else None


def _rate_hz(document: Any) -> float | None:
    rate_hz = _first(document, _RATES)
    return float(rate_hz) if isinstance(rate_hz, int | float) and 0.1 <= rate_hz <= 1e4 else None


def _clock(frames: list[Any]) -> Clock:
    key = next((key for key in _TIMES for f in frames[:100] if _first(f, (key,)) is not None), None)
    if key is None:
        return Clock()
    stamps = np.array([_stamp(_first(frame, (key,))) for frame in frames])
    return clock_of(stamps, f"time {_TIMES[key]}")


def _stamp(value: Any) -> float:
    try:
        return float(value) if abs(float(value)) < 1e20 else math.nan
    except (ValueError, TypeError, OverflowError):
        seconds = timing.clock_seconds(str(value))
        return math.nan if seconds is None else seconds
