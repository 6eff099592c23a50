"""From a file's units and axes to metres, y up and right-handed."""

from dataclasses import dataclass

import numpy as np

from bioview.core.arrays import Floats
from bioview.formats import anatomy, landmarks
from bioview.formats.options import HANDS, UNITS, Ambiguous, Choice, ReadOptions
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


UNKNOWN = Space()
SENSOR = Space(1.0, is_sensor=True)


def find_placing(
    body: Floats, rig: Rig, space: Space, options: ReadOptions, notes: list[str]
) -> Floats:
    """The 3 x 3 matrix that rows of points are multiplied by. Each guess adds to `notes`."""
    if space.is_sensor and not (options.units or options.up or options.handed):
        return np.eye(3)
    body = anatomy.sample(body)
    in_picture = rig.is_mediapipe and landmarks.is_in_picture(body)
    is_jumble = not (space.is_rig or rig.is_mediapipe) and JUMBLE < anatomy.misfit(body) < np.inf
    placing = landmarks.unsquashing(body, notes) if in_picture else np.eye(3)
    if options.units:
        placing *= UNITS[options.units]
    else:
        placing *= space.unit_m or _unit_m(body @ placing, in_picture, notes)
    if is_jumble:
        notes.append("Its body is not shaped like a person's, so check its columns (see --joints).")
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
    if (options.handed or _handed(body @ placing, rig, space, notes)) == "left":
        placing, keeps_heading = placing @ _REFLECTION, False
    turns = not keeps_heading and anatomy.faces_away(body @ placing)
    return placing @ _HALF_TURN if turns else placing


def _up_axis(body_m: Floats, rig: Rig) -> str:
    """MediaPipe has y down, also for someone who lies on the floor, unless a recorder turned it."""
    if rig.is_mediapipe and landmarks.is_from_hips(body_m):
        share = anatomy.shares_upright(body_m)
        return "y" if share["y"] > share["-y"] else "-y"
    return anatomy.up_axis(body_m, expects_y=rig.is_kinect and not rig.is_azure)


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


def _handed(body_m: Floats, rig: Rig, space: Space, notes: list[str]) -> str:
    """Noise and hands behind the back can take `handedness` down to -0.1, so the more reason a
    file has to be right-handed, the more it takes to doubt it."""
    is_camera = rig.is_kinect or rig.is_mediapipe
    if space.is_rig or rig.is_own or (is_camera and not anatomy.faces_away(body_m)):
        left_below_m = right_above_m = -0.11
    elif rig.is_kinect and not rig.is_azure:  # These sensors take everyone to face them.
        left_below_m = right_above_m = 0.0
    else:
        left_below_m, right_above_m = -0.04, -0.01
    if (lead_m := anatomy.handedness(body_m)) >= right_above_m:
        return "right"
    if lead_m < left_below_m:
        notes.append("Its axes are left-handed, so one was reversed (see --handed).")
        return "left"
    raise Ambiguous(
        "holds a body whose front cannot be told from its back. Add --handed left if its axes "
        "are left-handed, as Unity's are, or else --handed right.",
        "Which way round has the toes and hands in front?",
        "handed",
        [Choice(f"{hand.title()}-handed", hand) for hand in HANDS],
    )
