"""Skeletons in JSON, as Kinectron, the kinect2 package and Azure's body tracker write them."""

import json
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from bioview.formats import timing
from bioview.formats.capture import Capture, without_unseen
from bioview.formats.joint_names import words
from bioview.formats.layouts import numbered
from bioview.formats.options import BadFile
from bioview.formats.people import by_person
from bioview.formats.placing import UNKNOWN
from bioview.formats.text import MAX_FRAMES, check_count

MAX_JSON_BYTES = 300_000_000

_AXES = (("cameraX", "cameraY", "cameraZ"), ("x", "y", "z"), ("X", "Y", "Z"))
_FRAMES = ("frames", "data", "recording")
_BODIES = ("bodies", "skeletons", "people", "persons")
_JOINTS = ("joints", "joint_positions", "skeleton", "pose_landmarks", "landmarks", "keypoints3d")
_IDS = ("trackingid", "body_id", "bodyid", "id", "bodyindex")
_TIMES = ("record_timestamp", "timestamp_usec", "timestamp_ms", "timestamp", "time", "relativetime")
_NAMES = ("name", "jointType", "JointType", "joint")


class _Point(NamedTuple):
    x: float
    y: float
    z: float
    visibility: float = 1.0
    name: object = None


def is_json(text: str) -> bool:
    start = "".join(text[:200].split())
    return start.startswith(('{"', "[{", "[[", "[]", "{}"))


def read_json_bodies(text: str) -> Capture:
    check_count(len(text), MAX_JSON_BYTES, "characters")
    frames = _frames(_parse(text))
    check_count(len(frames), MAX_FRAMES, "frames")
    found = [(index, *body) for index, frame in enumerate(frames) for body in _bodies(frame)]
    if not found:
        raise BadFile(
            "is JSON, but holds no tracked body with 3D joints. "
            "Save Kinectron's skeleton or body frames, or a joint table."
        )
    indices, ids, joints = zip(*found, strict=True)
    try:
        values = np.array([[point[:4] for point in body] for body in joints], float)
    except (ValueError, TypeError, OverflowError) as error:
        raise BadFile("has bodies with differing or damaged joints. Record it again.") from error
    points = without_unseen(values[..., :3], values[..., 3])
    points = by_person(points, np.array(indices), ids, len(frames))
    names = tuple(point.name for point in joints[0] if isinstance(point.name, str))
    names = names if len(names) == len(joints[0]) else numbered(len(joints[0]))
    return Capture(points, names, UNKNOWN, _stamps_s(frames))


def _parse(text: str) -> Any:
    """One JSON value, or a list of them where each line holds its own."""
    try:
        try:
            return json.loads(text, object_hook=_shrunk)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
        lines = (line.strip().rstrip(",") for line in text.split("\n"))
        return [json.loads(line, object_hook=_shrunk) for line in lines if line]
    except (ValueError, RecursionError) as error:
        raise BadFile(f"is damaged or cut-off JSON ({error}). Save it again.") from error


def _shrunk(fields: dict[str, Any]) -> Any:
    """Keep only a joint's place, which is a tenth of what these files hold."""
    name = next((fields[key] for key in _NAMES if key in fields), None)
    for x, y, z in _AXES:
        if x in fields and y in fields and z in fields:
            return _Point(fields[x], fields[y], fields[z], fields.get("visibility", 1.0), name)
    fields = {key.lower(): value for key, value in fields.items()}
    if isinstance(place := fields.get("position"), _Point) and _first(fields, _JOINTS) is None:
        return place._replace(name=name)
    return fields


def _first(value: Any, keys: tuple[str, ...]) -> Any:
    return next((value[key] for key in keys if key in value), None) if type(value) is dict else None


def _frames(document: Any) -> list[Any]:
    document = _first(document, _FRAMES) or document
    if isinstance(document, dict) and all(map(str.isdecimal, document)):
        return list(document.values())
    return document if isinstance(document, list) else [document]


def _bodies(frame: Any) -> Iterator[tuple[str, list[_Point]]]:
    """The id and joints of each tracked body."""
    bodies = _first(frame, _BODIES) or frame
    if not isinstance(bodies, list) or _points(bodies):
        bodies = [bodies]
    for place, body in enumerate(bodies):
        if _first(body, ("tracked", "istracked")) is not False and (points := _points(body)):
            track_id = _first(body, _IDS)
            yield str(place if track_id is None else track_id), points


def _points(body: Any) -> list[_Point]:
    while (inner := _first(body, _JOINTS)) is not None:
        body = inner
    if isinstance(body, dict):
        named = ((name, _point(value)) for name, value in body.items())
        return [point._replace(name=name) for name, point in named if point]
    points = list(map(_point, body)) if isinstance(body, list) else []
    return [point for point in points if point] if all(points) else []


def _point(value: Any) -> _Point | None:
    if isinstance(value, list) and len(value) == 3 and isinstance(value[0], int | float):
        return _Point(*value)
    return value if isinstance(value, _Point) else None


def _stamps_s(frames: list[Any]) -> np.ndarray | None:
    key = next((key for key in _TIMES if _first(frames[0], (key,)) is not None), None)
    if key is None:
        return None
    stamps = np.array([_stamp(_first(frame, (key,))) for frame in frames])
    if (step := timing.typical_step(stamps)) is None:
        return None
    return stamps * (timing.named_tick_s(words(key)) or timing.guessed_tick_s(step))


def _stamp(value: Any) -> float:
    try:
        return float(value) if abs(float(value)) < 1e20 else math.nan
    except (ValueError, TypeError, OverflowError):
        seconds = timing.clock_seconds(str(value))
        return math.nan if seconds is None else seconds
