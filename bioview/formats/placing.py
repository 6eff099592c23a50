"""From a file's units and axes to metres, y up and right-handed."""

from dataclasses import dataclass

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.body import Joint as J
from bioview.formats import anatomy
from bioview.formats.options import UNITS, Ambiguous, Choice, ReadOptions
from bioview.formats.rigs import JUMBLE, Rig

_HALF_TURN = np.diag([-1.0, 1, -1])
_REFLECTION = np.diag([-1.0, 1, 1])
_PICTURE_SHAPES = {"9:16": 9 / 16, "3:4": 3 / 4, "1:1": 1, "4:3": 4 / 3, "16:9": 16 / 9}
_SHOULDERS_TO_BACK = 0.65
"""The width of the shoulders over their height above the hips, in MediaPipe's landmarks."""


@dataclass(frozen=True)
class Space:
    """What a format promises about its coordinates."""

    unit_m: float | None = None
    is_sensor: bool = False
    """Kinect's own axes, which need no looking into."""
    is_rig: bool = False
    """An animation: right-handed, facing +z at rest, and with no lost joints."""


UNKNOWN = Space()
SENSOR = Space(1.0, is_sensor=True)


def find_placing(
    body: Floats, rig: Rig, space: Space, options: ReadOptions, notes: list[str]
) -> Floats:
    """The 3 x 3 matrix that rows of points are multiplied by. Each guess adds to `notes`."""
    if space.is_sensor and not (options.units or options.up):
        return np.eye(3)
    body = anatomy.sample(body)
    in_picture = rig.is_mediapipe and _is_in_picture(body)
    is_jumble = not (space.is_rig or rig.is_mediapipe) and JUMBLE < anatomy.misfit(body) < np.inf
    placing = _picture_shape(body, notes) if in_picture else np.eye(3)
    if options.units:
        placing *= UNITS[options.units]
    else:
        placing *= space.unit_m or _unit_m(body @ placing, in_picture, notes)
    if is_jumble:
        notes.append("Its body is not shaped like a person's, so check its columns (see --joints).")
        return placing @ anatomy.TURNS[options.up or "y"].T
    up = options.up or ("-y" if in_picture else anatomy.up_axis(body @ placing, rig.is_kinect))
    if up != "y" and not options.up:
        notes.append(f"Its {up} axis is taken to point up (see --up).")
    placing = placing @ anatomy.TURNS[up].T
    if space.is_sensor:
        return placing
    if space.is_rig:
        return placing @ _HALF_TURN
    return placing @ _facing(body @ placing, rig.is_kinect and up == "y", options, notes)


def _unit_m(body: Floats, in_picture: bool, notes: list[str]) -> float:
    height = anatomy.stature(body)
    if not height > 1e-9:
        raise Ambiguous(
            "has too few joints to tell its units from the body's size. Add --units m, cm or mm.",
            "What are the units of length?",
            "units",
            [Choice(name, name) for name in UNITS],
        )
    if not in_picture and (unit_m := anatomy.unit_m(height)):
        return unit_m
    notes.append(
        f"Its lengths are in no known unit, so the body was made {anatomy.ADULT_M} m tall."
    )
    return anatomy.ADULT_M / height


def _facing(body_m: Floats, is_kinect: bool, options: ReadOptions, notes: list[str]) -> Floats:
    """Undo left-handed axes, such as Unity's, and turn the body towards the viewer."""
    # Noise alone takes Kinect data down to -0.05, so where it looks untouched it is believed.
    doubt_m = 0.09 if is_kinect and not anatomy.faces_away(body_m) else 0.035
    if options.mirror is not False and anatomy.handedness(body_m) < -doubt_m:
        notes.append("Its axes are left-handed, so one was reversed (see --no-mirror).")
        return _REFLECTION @ _HALF_TURN if anatomy.faces_away(body_m @ _REFLECTION) else _REFLECTION
    return _HALF_TURN if not is_kinect and anatomy.faces_away(body_m) else np.eye(3)


def _is_in_picture(body: Floats) -> bool:
    """MediaPipe's other output is in metres from the hips, so its shoulders are at negative y."""
    x, y = (anatomy.median(body[:, J.ShoulderCenter, axis]) for axis in (0, 1))
    return 0 < x < 1 and 0 < y < 1.2 and not anatomy.median(body[:, J.Head, 1]) > y + 0.1


def _picture_shape(body: Floats, notes: list[str]) -> Floats:
    """x and z are fractions of the picture's width and y of its height, which the file omits."""
    across = body[:, J.ShoulderRight] - body[:, J.ShoulderLeft]
    back = body[:, J.ShoulderCenter] - body[:, J.HipCenter]
    ratio = anatomy.median(np.abs(back[:, 1])) / anatomy.median(np.abs(across[:, 0]) + 1e-9)
    wanted = _SHOULDERS_TO_BACK * ratio if 0 < ratio < 4 else _PICTURE_SHAPES["4:3"]
    name = min(_PICTURE_SHAPES, key=lambda name: abs(np.log(_PICTURE_SHAPES[name] / wanted)))
    notes.append(f"It is measured in a picture, taken to be {name}, and its depth is rough.")
    return np.diag([_PICTURE_SHAPES[name], 1.0, _PICTURE_SHAPES[name]])
