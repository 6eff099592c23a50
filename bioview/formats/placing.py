"""From a file's units and axes to metres, y up and right-handed."""

from dataclasses import dataclass

import numpy as np

from bioview.core.arrays import Floats
from bioview.formats import anatomy, front, landmarks
from bioview.formats.options import UNITS, Ambiguous, Choice, ReadOptions
from bioview.formats.rigs import JUMBLE, Rig

_HALF_TURN = np.diag([-1.0, 1, -1])
_REFLECTION = np.diag([-1.0, 1, 1])


@dataclass(frozen=True)
class Space:
    """What a format promises about its coordinates."""

    unit_m: float | None = None
    is_sensor: bool = False
    """Kinect's own axes, which need no looking into."""
    is_rig: bool = False
    """An animation: right-handed, facing +z at rest, and with no lost joints."""
    is_own: bool = False
    """Headed as bioview's own joint table, which promises y up and right-handed axes."""


UNKNOWN = Space()
SENSOR = Space(1.0, is_sensor=True)
OWN_TABLE = Space(is_own=True)

_TALLEST_M = 3.5


def find_placing(
    body: Floats, rig: Rig, space: Space, options: ReadOptions, notes: list[str]
) -> Floats:
    """The 3 x 3 matrix that rows of points are multiplied by. Each guess adds to `notes`."""
    if space.is_sensor and not (options.units or options.up or options.handed):
        return np.eye(3)
    body = anatomy.sample(body)
    in_picture = rig.is_mediapipe and landmarks.is_in_picture(body)
    is_jumble = not (space.is_rig or rig.is_mediapipe) and JUMBLE < anatomy.misfit(body) < np.inf
    if is_jumble:
        notes.append("Its body is not shaped like a person's, so check its columns (see --joints).")
    if space.is_own and _is_in_metres(body, options):
        return _as_promised(body, options, notes)
    placing = landmarks.unsquashing(body, notes) if in_picture else np.eye(3)
    if options.units:
        placing *= UNITS[options.units]
    else:
        placing *= space.unit_m or _unit_m(body @ placing, in_picture, notes)
    if is_jumble:
        return placing @ anatomy.TURNS[options.up or "y"].T
    up = options.up or ("-y" if in_picture else _up_axis(body @ placing, rig))
    if up != "y" and not (options.up or in_picture):
        notes.append(f"Its {up} axis is taken to point up (see --up).")
    placing = placing @ anatomy.TURNS[up].T
    if space.is_sensor and not options.handed:
        return placing
    if space.is_rig:
        placing = placing @ _HALF_TURN
    keeps_heading = space.is_rig or (rig.is_kinect and up == "y")
    is_expected_right = space.is_rig or space.is_own or _is_as_tracked(body @ placing, rig, up)
    if (options.handed or front.handed(body @ placing, is_expected_right, notes)) == "left":
        placing, keeps_heading = placing @ _REFLECTION, False
    turns = not keeps_heading and front.faces_away(body @ placing)
    return placing @ _HALF_TURN if turns else placing


def _is_in_metres(body: Floats, options: ReadOptions) -> bool:
    """Down to an infant's size, and also where too few joints show any size."""
    if options.units:
        return options.units == "m"
    height = anatomy.stature(body)
    return not (height < 0.25 or height > _TALLEST_M)


def _as_promised(body_m: Floats, options: ReadOptions, notes: list[str]) -> Floats:
    """Whatever the posture, only the user's word turns or mirrors bioview's own table."""
    if not options.up:
        share = anatomy.shares_upright(body_m)
        if share["z"] > 0.9 and anatomy.stands_on_z(body_m):
            raise anatomy.ask_up("z")
        along = max(share, key=share.__getitem__)
        if share[along] > 0.5 and share["y"] < 0.1:
            notes.append(f"Its body points along {along}, and y is taken to be up (see --up).")
    placing = anatomy.TURNS[options.up or "y"].T
    if not options.handed and front.Limbs(body_m).handedness < -1:
        notes.append("Its toes and hands point backwards, and were left so (see --handed).")
    return placing @ _REFLECTION if options.handed == "left" else placing


def _up_axis(body_m: Floats, rig: Rig) -> str:
    """MediaPipe has y down, also for someone who lies on the floor, unless a recorder turned it."""
    if rig.is_mediapipe and landmarks.is_from_hips(body_m):
        share = anatomy.shares_upright(body_m)
        if share["z"] > 0.5:
            raise anatomy.ask_up("z")
        return "y" if share["y"] > share["-y"] else "-y"
    return anatomy.up_axis(body_m, is_kinect=rig.is_kinect and not rig.is_azure)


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
    notes.append(f"It is in no known unit, so the body was made {anatomy.ADULT_M} m tall.")
    return anatomy.ADULT_M / height


def _is_as_tracked(body_m: Floats, rig: Rig, up: str) -> bool:
    """It stands as its tracker would have put it. Centred on its hips, a body shows no such thing:
    a reversed z leaves its shoulders as they were."""
    if rig.is_mediapipe:
        return up == "-y" and not front.faces_away(body_m)
    return rig.is_kinect and front.faces_sensor(body_m)
